// All that the ledger derives from a call's content. It is pure and its result is plain data, so a
// large call's can be made on another thread.
import type { Effect } from "@countersign/effects";
import type { CallRecord } from "../approval.ts";
import { hashOfText } from "./audit-append.ts";
import { cutCall } from "./cut-call.ts";
import { indexedWords, textOfCall } from "./words.ts";

export interface StoredForm {
  /** The call's JSON, as the history holds it. */
  readonly text: string;
  readonly hash: string;
  /** For the index. Null where there are too many. */
  readonly words: string | null;
  /** Of the whole call. */
  readonly effects: readonly Effect[];
}

/**
 * @param call Masked for the record already, since half a secret would not be recognised.
 * @param seen Whether it is put to a person. Any other call is cut, if it is long.
 */
export function storedFormOf(
  call: CallRecord,
  effects: readonly Effect[],
  { seen }: { readonly seen: boolean },
): StoredForm {
  const kept = seen ? call : cutCall(call, effects);
  const text = JSON.stringify(kept);
  const words = indexedWords(textOfCall({ ...kept, agentReason: kept.reason }));
  return { text, hash: hashOfText(text), words, effects };
}
