import { expect, test } from "vitest";
import { askAll, many, MEBIBYTE, smallGate } from "./limits.ts";

/** Just under the limit once it is an ask. Its card spells out the gap, and so needs a copy of it. */
const largest = (n) => ({
  text: `${n}${" ".repeat(40)}`.padEnd(MEBIBYTE - 200, "a line of text "),
});

test(
  "a host holds 64 MiB, and all of it can be listed and denied",
  { timeout: 300_000 },
  async () => {
    const { gate } = await smallGate();
    const cards = await gate.watchCards();
    const { pending } = await askAll(
      gate,
      many(64, (n) => ({ args: largest(n) })),
    );
    expect(pending).toHaveLength(64);
    const { refusals } = await askAll(gate, [{ args: largest(64) }]);
    expect(refusals).toEqual([expect.stringContaining("limits.pending_bytes_per_host")]);

    await expect.poll(() => cards.size, { timeout: 100_000 }).toBe(64);
    expect(await gate.get("/v1/approvals")).toHaveLength(64);
    expect(await gate.history()).toHaveLength(65);
    await gate.say("/agentkit deny all");
    expect(await gate.get("/v1/approvals")).toEqual([]);
  },
);

test.for([
  ["countless tiny values", 16, { list: many(340_000, () => ({})) }],
  ["unseen characters", 16, { text: "a\x7f".repeat(500_000) }],
  ["wide text", 40, { text: `李${largest(0).text}` }],
])(
  "asks made of %s count for the memory that they take",
  { timeout: 300_000 },
  async ([, count, args]) => {
    const { gate } = await smallGate();
    const cards = await gate.watchCards();
    const { pending, refusals } = await askAll(
      gate,
      many(count, () => ({ args })),
    );
    expect(new Set(refusals)).toEqual(new Set([expect.stringContaining("limits.pending_bytes")]));
    await expect.poll(() => cards.size, { timeout: 100_000 }).toBe(pending.length);
    expect(await gate.history()).toHaveLength(count);
    expect(await gate.health()).toBe("active");
  },
);
