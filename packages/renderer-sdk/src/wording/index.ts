import type { Locale } from "../capabilities.ts";
import { cards as enCards } from "./en/cards.ts";
import { notices as enNotices } from "./en/notices.ts";
import { page as enPage } from "./en/page.ts";
import { terminal as enTerminal } from "./en/terminal.ts";
import { cards as zhCards } from "./zh/cards.ts";
import { notices as zhNotices } from "./zh/notices.ts";
import { page as zhPage } from "./zh/page.ts";
import { terminal as zhTerminal } from "./zh/terminal.ts";

const english = {
  cards: enCards,
  notices: enNotices,
  page: enPage,
  terminal: enTerminal,
};

export type Wording = typeof english;

const chinese: Wording = {
  cards: zhCards,
  notices: zhNotices,
  page: zhPage,
  terminal: zhTerminal,
};

/** Everything that a person reads, in their language. */
export function wording(locale: Locale): Wording {
  return locale === "zh-CN" ? chinese : english;
}
