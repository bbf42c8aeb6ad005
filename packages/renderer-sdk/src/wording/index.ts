import type { Locale } from "../capabilities.ts";
import { cards as enCards } from "./en/cards.ts";
import { notices as enNotices } from "./en/notices.ts";
import { cards as zhCards } from "./zh/cards.ts";
import { notices as zhNotices } from "./zh/notices.ts";

const english = {
  cards: enCards,
  notices: enNotices,
};

export type Wording = typeof english;

const chinese: Wording = {
  cards: zhCards,
  notices: zhNotices,
};

/** Everything that a person reads, in their language. */
export function wording(locale: Locale): Wording {
  return locale === "zh-CN" ? chinese : english;
}
