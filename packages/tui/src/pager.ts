import type { Wording } from "@countersign/renderer-sdk";
import { paint, rule } from "./text.ts";

/** Shows part of some rows between two rules, which say how much lies beyond them. */
export class Pager {
  /** Whether the last row is on the screen. */
  atEnd = false;
  #top = 0;
  #height = 1;

  /** Says whether the key was one of its own. */
  press(key: string | undefined): boolean {
    const page = Math.max(1, this.#height - 1);
    const steps: Record<string, number> = {
      up: -1,
      down: 1,
      pageUp: -page,
      pageDown: page,
      space: page,
      home: -Number.MAX_SAFE_INTEGER,
      end: Number.MAX_SAFE_INTEGER,
    };
    const step = steps[key ?? ""];
    if (step !== undefined) this.#top = Math.max(0, this.#top + step);
    return step !== undefined;
  }

  rewind(): void {
    this.#top = 0;
  }

  /** Takes no more than `maxHeight` rows, rules included, and no more than it needs. */
  rows(all: readonly string[], width: number, maxHeight: number, words: Wording): string[] {
    this.#height = Math.min(all.length, Math.max(1, maxHeight - 2));
    this.#top = Math.min(this.#top, all.length - this.#height);
    const below = all.length - this.#top - this.#height;
    this.atEnd = below === 0;
    return [
      rule(width, this.#top > 0 ? paint(words.terminal.above(this.#top), "bold") : ""),
      ...all.slice(this.#top, this.#top + this.#height),
      rule(width, below > 0 ? paint(words.terminal.below(below), "bold") : ""),
    ];
  }
}
