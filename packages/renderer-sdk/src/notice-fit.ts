import { line, quietMessage } from "./blocks.ts";
import { clip } from "./cut.ts";
import type { FitOptions } from "./fit.ts";
import type { Block, Message } from "./message.ts";
import { type Draft, draftOf } from "./notice-draft.ts";
import type { Notice } from "./notice.ts";
import { plainText, sizeOf } from "./plain.ts";
import { wording } from "./wording/index.ts";

/** Each row has several marked-up spans, and Telegram takes 100 in a message. */
const MAX_ROWS = 15;
const MAX_BUTTONS = 5;
const MAX_TOAST_LENGTH = 200;

/** These ask the person to act, and may come when they are not looking. */
const ALERTING: ReadonlySet<Notice["kind"]> = new Set([
  "backlog",
  "card-refused",
  "open-private-chat",
]);

/**
 * The messages that say these notices, in order: one wherever possible, since a platform may ration
 * replies. A list that does not fit says how many rows it leaves out.
 */
export function fitNotices(notices: readonly Notice[], options: FitOptions): Message[] {
  const { capabilities } = options;
  const drafts = notices.map((notice) => draftOf(notice, options));
  const fits = (blocks: readonly Block[]): boolean =>
    sizeOf(blocks, capabilities) <= capabilities.text.maxLength;
  const blocksWith = (rows: number): Block[] =>
    drafts.flatMap((draft) => blocksOf(draft, rows, options));

  let rows = MAX_ROWS;
  while (rows > 1 && !fits(blocksWith(rows))) rows -= 1;

  const pages: Block[][] = [];
  for (const block of blocksWith(rows)) {
    const page = pages.at(-1);
    if (page && fits([...page, block])) page.push(block);
    else pages.push([block]);
  }

  const actions = drafts.flatMap(({ list }) => list?.rows.slice(0, rows) ?? []);
  const buttons = actions.flatMap(({ action }) => (action ? [[action]] : [])).slice(0, MAX_BUTTONS);
  return pages.map((blocks, index) => ({
    ...quietMessage(blocks),
    buttons: index === pages.length - 1 ? buttons : [],
    alerts: index === 0 && notices.some(({ kind }) => ALERTING.has(kind)),
  }));
}

/** A notice's first line, for a platform that acknowledges a tap with one. */
export function toastOf(notice: Notice, options: FitOptions): string {
  return clip(plainText({ blocks: draftOf(notice, options).head.slice(0, 1) }), MAX_TOAST_LENGTH);
}

function blocksOf({ head, list, tail = [] }: Draft, rows: number, { locale }: FitOptions): Block[] {
  const shown = list?.rows.slice(0, rows) ?? [];
  const leftOut = (list?.count ?? 0) - shown.length;
  const more = leftOut > 0 ? [line(wording(locale).notices.more(leftOut))] : [];
  return [...head, ...shown.flatMap(({ blocks }) => blocks), ...more, ...tail];
}
