// A call's arguments, as the fields of a card.
import { isJsonObject, type Json, type JsonObject } from "@countersign/call";
import type { Field } from "./card.ts";
import { diffOf } from "./edits.ts";
import { reveal, revealLine } from "./text.ts";
import type { Wording } from "./wording/index.ts";

const DIFF = /^(?:@@ -\d|\*\*\* Begin Patch|diff --git |--- .*\n\+\+\+ )/m;
/** A string that would be taken for another type, or whose ends could not be seen. */
const NEEDS_QUOTES = /^(?:-?\d[\d.e+-]*|true|false|null|\[\]|\{\}|\s*|[ \t].*|.*[ \t])$/;
/** Unfolding repeats the path for each member, so it is kept to short paths and few members. */
const MAX_UNFOLDED = { pathLength: 60, members: 50 };
const MAX_INDENTED_DEPTH = 6;
/** Past this, the arguments are one text: each field costs every channel and page a block of its own. */
const MAX_FIELDS = 1000;
/** What runs comes first, then the file and what changes in it. Where it runs comes last. */
const RANKS: ReadonlyMap<string, number> = new Map([
  ["command", -3],
  ...["path", "file_path", "notebook_path"].map((key) => [key, -2] as const),
  ...["diff", "patch", "edits", "content", "new_source", "oldText", "old_string"].map(
    (key) => [key, -1] as const,
  ),
  ["cwd", 1],
]);

/** Every argument, whole. */
export function argumentFields(tool: string, args: JsonObject, words: Wording["cards"]): Field[] {
  const diff = diffOf(tool, args, words.diff);
  const fields = inReadingOrder(args).flatMap(([key, value]): Field[] => {
    if (!diff?.keys.includes(key)) return fieldsAt(argumentLabel(key), value);
    return key === diff.keys[0]
      ? [{ label: diff.label, value: reveal(diff.text), format: "diff" }]
      : [];
  });
  if (fields.length <= MAX_FIELDS) return fields;
  // No argument has this label, which would be quoted.
  return [
    { label: "{…}", value: reveal(JSON.stringify(Object.fromEntries(inReadingOrder(args)))) },
  ];
}

export function inReadingOrder(args: JsonObject): [string, Json][] {
  const rank = (key: string): number => RANKS.get(key) ?? 0;
  return Object.entries(args).toSorted(([a], [b]) => rank(a) - rank(b));
}

/** Quoted unless plain, so that a key can pass for neither a path nor a sentence. */
function argumentLabel(key: string): string {
  return revealLine(/^[\p{L}\p{N}_-]+$/u.test(key) ? key : JSON.stringify(key));
}

function fieldsAt(label: string, value: Json): Field[] {
  if (typeof value === "string") {
    // A shell command is no diff just because it holds one.
    const start = value.search(DIFF);
    if (label === "command" ? start === 0 : start >= 0)
      return [{ label, value: reveal(value), format: "diff" }];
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
      fieldsAt(isJsonObject(value) ? `${label}.${argumentLabel(key)}` : `${label}[${key}]`, member),
    );
  }
  const indented = compact.length > 60 && !isDeeperThan(MAX_INDENTED_DEPTH, value);
  return [{ label, value: reveal(indented ? JSON.stringify(value, undefined, 2) : compact) }];
}

function isDeeperThan(depth: number, value: Json): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((member) => isDeeperThan(depth - 1, member));
}
