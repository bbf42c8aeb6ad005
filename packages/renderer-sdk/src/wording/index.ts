import type { Locale } from "../capabilities.ts";
import { cards as enCards } from "./en/cards.ts";
import { cards as zhCards } from "./zh/cards.ts";

const english = {
  cards: enCards,
};

export type Wording = typeof english;

const chinese: Wording = {
  cards: zhCards,
};

/** Everything that a person reads, in their language. */
export function wording(locale: Locale): Wording {
  return locale === "zh-CN" ? chinese : english;
}
