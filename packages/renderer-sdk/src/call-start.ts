import type { JsonObject } from "@countersign/call";
import { clip } from "./cut.ts";
import { inReadingOrder } from "./fields.ts";
import type { Block } from "./message.ts";
import { revealLine } from "./reveal.ts";

const MAX_LENGTH = 80;
/** So that a file's content leaves room for its path. */
const MAX_ARGUMENT_LENGTH = 40;
/** A call can be a megabyte long, and a list has many. */
const MAX_READ = { length: 1000, arguments: 20 };

/** One boxed line that tells a call from others in a list, or none without arguments. Cuts are marked. */
export function callStart(args: JsonObject = {}): Block[] {
  const parts = inReadingOrder(args)
    .slice(0, MAX_READ.arguments)
    .map(([name, value]) => {
      const shown = typeof value === "string" ? value : JSON.stringify(value);
      return name === "command"
        ? startOf(shown, MAX_LENGTH)
        : startOf(`${name}: ${shown}`, MAX_ARGUMENT_LENGTH);
    });
  const text = clip(parts.join(" · "), MAX_LENGTH);
  // A platform may refuse an empty box.
  return text.trim() ? [{ kind: "pre", text }] : [];
}

function startOf(text: string, maxLength: number): string {
  return clip(revealLine(clip(text, MAX_READ.length)), maxLength);
}
