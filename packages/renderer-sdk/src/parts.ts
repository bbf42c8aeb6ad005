import type { Capabilities } from "./capabilities.ts";
import { cutToFit } from "./cut.ts";
import type { Block } from "./message.ts";
import { sizeOf } from "./plain.ts";

/** More than anyone reads before an approval expires. */
const MAX_PARTS = 8;
/** Ends a part where one line of the call goes on in the next part. */
const CONTINUES = "↩";

/** How many parts may come before a card, which must itself still arrive within a minute. */
export function partsAllowed({ replyBudget = Infinity, rates }: Capabilities): number {
  const perMinute = Object.values(rates).map((rate) =>
    rate ? Math.max(rate.count, Math.floor((rate.count * 60_000) / rate.perMs)) : Infinity,
  );
  return Math.min(MAX_PARTS + 1, replyBudget, ...perMinute) - 1;
}

/** Deals blocks into parts of at most `room`. `undefined`: it would take more than `maxParts`. */
export function splitIntoParts(
  blocks: readonly Block[],
  room: number,
  maxParts: number,
  capabilities: Capabilities,
): Block[][] | undefined {
  const parts: Block[][] = [];
  let part: Block[] = [];
  let left = room;

  for (const block of blocks) {
    let rest: Block | undefined = block;
    while (rest) {
      if (parts.length >= maxParts) return undefined;
      const [head, tail] = take(rest, left, capabilities);
      if (head) {
        part.push(head);
        left -= sizeOf([head], capabilities) + 1;
      }
      if (tail) {
        if (part.length === 0) return undefined;
        parts.push(part);
        part = [];
        left = room;
      }
      rest = tail;
    }
  }
  return [...parts, part];
}

/** As much of a block as fits, and what is left of it. */
function take(
  block: Block,
  room: number,
  capabilities: Capabilities,
): [head: Block | undefined, tail: Block | undefined] {
  const fits = (candidate: Block): boolean => sizeOf([candidate], capabilities) <= room;
  if (block.kind === "line") return fits(block) ? [block, undefined] : [undefined, block];
  if (block.text.length <= room && fits(block)) return [block, undefined];

  // The gutter adds to each line, so the length that fits is found by shrinking.
  for (let length = room; length > 0; length = Math.floor(length * 0.9) - 4) {
    const start = cutToFit(block.text, length, capabilities.text.unit);
    const lineEnd = start.lastIndexOf("\n");
    const atLineEnd = lineEnd > start.length / 2 && lineEnd < block.text.length - 1;
    const head = { ...block, text: atLineEnd ? start.slice(0, lineEnd) : start + CONTINUES };
    if (start !== "" && start !== block.text && fits(head)) {
      return [head, { ...block, text: block.text.slice(atLineEnd ? lineEnd + 1 : start.length) }];
    }
  }
  return [undefined, block];
}
