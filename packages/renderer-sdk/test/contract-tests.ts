import { expect, test } from "vitest";
import { type AdapterHarness, adapterContract } from "../src/testing/index.ts";

/**
 * One test for each case of the contract. `lacks` has a part of the name of each case that the
 * platform gives no occasion for, so that no other can stop applying unnoticed.
 */
export function testContract(
  makeHarness: () => AdapterHarness | Promise<AdapterHarness>,
  lacks: readonly string[],
) {
  for (const { name, run } of adapterContract(makeHarness)) {
    const applies = !lacks.some((part) => name.includes(part));
    test(applies ? name : `has no occasion for: ${name}`, async () => {
      const reasons = [];
      await run({ skip: (reason) => reasons.push(reason) });
      expect(reasons).toEqual(applies ? [] : [expect.any(String)]);
    });
  }
}
