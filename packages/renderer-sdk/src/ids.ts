import { hash } from "node:crypto";
import { DECISION_WORDS, keyword } from "./words.ts";

const GATE_ID = /^(?:plugin:)?([\da-hjkmnp-tv-z]{8})$/;
const TYPABLE = /^\w(?:[\w:.+=/-]{0,126}[\w=])?$/;

/** Stands for an id that is too long for a button, or that nobody could type. */
export function aliasOf(id: string): string {
  return `ref-${hash("sha256", id).slice(0, 24)}`;
}

/** The id as cards and commands show it. */
export function typedId(id: string): string {
  const word = keyword(id);
  const reserved = DECISION_WORDS.has(word) || word === "all" || word === "external";
  return TYPABLE.test(id) && !reserved ? id : aliasOf(id);
}

/** Undoes what a phone does to one of the gate's ids. Any other id keeps its case. */
export function readId(word: string): string {
  const plain = word.normalize("NFKC");
  const tail = plain.replace(/^plugin:/i, "").slice(1);
  const mixedCase = /[a-z]/.test(tail) && /[A-Z]/.test(tail);
  return (mixedCase ? undefined : GATE_ID.exec(keyword(word))?.[1]) ?? plain;
}

/** Tells an id from the first word of a reason. */
export function looksLikeId(word: string): boolean {
  const plain = keyword(word);
  return GATE_ID.test(plain) || (/^[\w:.-]{6,}$/.test(plain) && /[\d:]/.test(plain));
}

/** Whether the id in an intent means this approval: as it is, as a phone types it, or by alias. */
export function refersTo(given: string, id: string): boolean {
  return given === id || given === readId(id) || given.toLowerCase() === aliasOf(id);
}
