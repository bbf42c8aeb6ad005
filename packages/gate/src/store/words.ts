// What a search looks for, and what it looks in. Both are folded here, so the databases agree.
import type { Json } from "@countersign/call";
import type { CallRecord } from "../approval.ts";
import type { AskEntry, NoteEntry } from "../history.ts";

/** A word of the search lies within one word of the text, so order and repeats do not matter. */
export function searchWords(text: string): string[] {
  return [...new Set(fold(text).split(/[\s\p{Cc}]+/u))].filter((word) => word !== "");
}

/** These bound the work of a write and of a scan. A longer call is searched in the history itself. */
const MAX_LENGTH = { text: 128 * 1024, words: 16 * 1024 };

/** What the index holds of a text. Null where that would be too much. */
export function indexedWords(text: string): string | null {
  if (text.length > MAX_LENGTH.text) return null;
  const words = searchWords(text).join(" ");
  return words.length > MAX_LENGTH.words ? null : words;
}

/** Only what the history shows, so a search cannot tell what a mask hides. */
export function searchableText(entry: AskEntry | NoteEntry): string {
  return entry.kind === "note" ? entry.text : `${textOfCall(entry)} ${textOfDecision(entry)}`;
}

export function textOfDecision(entry: AskEntry): string {
  const { id, grantId, denyReason, decidedBy, confirmations } = entry;
  const approvers = confirmations.map(({ approver }) => approver);
  return [id, grantId, denyReason, ...decidedBy, ...approvers].join(" ");
}

export function textOfCall(call: CallRecord & Pick<AskEntry, "agentReason">): string {
  const { tool, host, agent, session, requester, project, agentReason } = call;
  const texts = [tool, host, agent, session, requester, project, agentReason];
  function collect(value: Json): void {
    if (typeof value !== "object" || value === null) return void texts.push(String(value));
    if (!Array.isArray(value)) texts.push(Object.keys(value).join(" "));
    Object.values(value).forEach(collect);
  }
  // The arguments' own names, such as `command`, would match nearly every call.
  Object.values(call.args).forEach(collect);
  return texts.join(" ");
}

/** Makes one of every case and width. The trip through upper case joins ß with ss. */
export function fold(text: string): string {
  const lower = text.toWellFormed().normalize("NFKC").toLowerCase().toUpperCase().toLowerCase();
  return lower.replaceAll("ς", "σ").replaceAll("i\u0307", "i");
}
