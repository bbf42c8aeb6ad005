import { cardCases } from "./card-cases.ts";
import { faultCases } from "./fault-cases.ts";
import type { AdapterHarness, ContractCase } from "./harness.ts";
import { inputCases } from "./input-cases.ts";
import { Stage } from "./stage.ts";

export type * from "./harness.ts";

/**
 * What every adapter must do, as cases for any test runner. A case about something that the
 * capabilities or the harness leave out has nothing to check, and passes.
 *
 * ```ts
 * for (const { name, run } of adapterContract(makeHarness)) {
 *   test(name, () => expect(run()).resolves.toBeUndefined());
 * }
 * ```
 */
export function adapterContract(
  makeHarness: () => AdapterHarness | Promise<AdapterHarness>,
  { timeoutMs = 20_000 }: { readonly timeoutMs?: number } = {},
): ContractCase[] {
  return Object.entries({ ...cardCases, ...inputCases, ...faultCases }).map(([name, check]) => ({
    name,
    run: async () => {
      const harness = await makeHarness();
      let stage: Stage | undefined;
      try {
        stage = new Stage(harness, await harness.createAdapter(), timeoutMs);
        await stage.start();
        await check(stage);
      } finally {
        await Promise.resolve(stage?.adapter.stop()).finally(() => harness.close());
      }
    },
  }));
}
