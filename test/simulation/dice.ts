import { hash } from "node:crypto";

/** Every choice of one run comes from here, so its seed repeats it exactly. */
export class Dice {
  readonly #seed: number;
  #blocks = 0;
  #words: number[] = [];

  constructor(seed: number) {
    this.#seed = seed;
  }

  below(bound: number): number {
    if (this.#words.length === 0) {
      const bytes = hash("sha512", `${this.#seed}/${this.#blocks++}`, "buffer");
      this.#words = Array.from({ length: 16 }, (_, n) => bytes.readUInt32BE(4 * n));
    }
    return Math.floor((this.#words.pop() / 2 ** 32) * bound);
  }

  percent(chance: number): boolean {
    return chance > 0 && this.below(100) < chance;
  }

  pick(choices) {
    return choices[this.below(choices.length)];
  }

  /** A key of the table, as often as its number says. */
  weighted(table: Record<string, number>): string {
    const entries = Object.entries(table);
    let left = this.below(entries.reduce((sum, [, weight]) => sum + weight, 0));
    return entries.find(([, weight]) => (left -= weight) < 0)[0];
  }
}
