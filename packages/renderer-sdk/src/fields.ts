import { isJsonObject, type Json, type JsonObject } from "@countersign/call";
import type { Field } from "./card.ts";
import { reveal, revealLine } from "./reveal.ts";

const DIFF = /^(?:@@ -\d|\*\*\* Begin Patch|diff --git |--- .*\n\+\+\+ )/m;
/** A string that would be taken for another type, or whose ends could not be seen. */
const NEEDS_QUOTES = /^(?:-?\d[\d.e+-]*|true|false|null|\[\]|\{\}|\s*|[ \t].*|.*[ \t])$/;
/** Unfolding repeats the path for each member, so it is kept to short paths and few members. */
const MAX_UNFOLDED = { pathLength: 60, members: 50 };
const MAX_INDENTED_DEPTH = 6;

/** Every argument, whole. What runs comes first, and where it runs comes last. */
export function argumentFields(args: JsonObject): Field[] {
  return inReadingOrder(args).flatMap(([key, value]) => fieldsAt(nameOf(key), value));
}

export function inReadingOrder(args: JsonObject): [string, Json][] {
  const rank = (key: string): number => (key === "command" ? -1 : key === "cwd" ? 1 : 0);
  return Object.entries(args).toSorted(([a], [b]) => rank(a) - rank(b));
}

/** Quoted unless plain, so that a key can pass for neither a path nor a sentence. */
function nameOf(key: string): string {
  return revealLine(/^[\p{L}\p{N}_-]+$/u.test(key) ? key : JSON.stringify(key));
}

function fieldsAt(label: string, value: Json): Field[] {
  if (typeof value === "string") {
    if (DIFF.test(value)) return [{ label, value: reveal(value), format: "diff" }];
    return [{ label, value: reveal(NEEDS_QUOTES.test(value) ? JSON.stringify(value) : value) }];
  }
  const compact = JSON.stringify(value);
  const members = typeof value === "object" && value !== null ? Object.entries(value) : [];
  // Text of many lines is unreadable as a JSON string, so it gets a field of its own.
  if (
    compact.includes("\\n") &&
    label.length <= MAX_UNFOLDED.pathLength &&
    members.length <= MAX_UNFOLDED.members
  ) {
    return members.flatMap(([key, member]) =>
      fieldsAt(isJsonObject(value) ? `${label}.${nameOf(key)}` : `${label}[${key}]`, member),
    );
  }
  const indented = compact.length > 60 && !isDeeperThan(MAX_INDENTED_DEPTH, value);
  return [{ label, value: reveal(indented ? JSON.stringify(value, undefined, 2) : compact) }];
}

function isDeeperThan(depth: number, value: Json): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((member) => isDeeperThan(depth - 1, member));
}
