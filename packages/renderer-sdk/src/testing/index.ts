import { cardCases } from "./card-cases.ts";
import { challengeCases } from "./challenge-cases.ts";
import { faultCases } from "./fault-cases.ts";
import type { AdapterHarness, ContractCase } from "./harness.ts";
import { inputCases } from "./input-cases.ts";
import { NotApplicable, Stage } from "./stage.ts";

export type * from "./harness.ts";

/**
 * What every adapter must do, as cases for any test runner. A case about something that the
 * platform lacks is skipped, with the reason. One that the capabilities call for fails without the
 * harness's means to try it.
 *
 * ```ts
 * for (const { name, run } of adapterContract(makeHarness)) {
 *   test(name, (context) => run(context));
 * }
 * ```
 */
export function adapterContract(
  makeHarness: () => AdapterHarness | Promise<AdapterHarness>,
  { timeoutMs = 20_000 }: { readonly timeoutMs?: number } = {},
): ContractCase[] {
  const cases = { ...cardCases, ...challengeCases, ...inputCases, ...faultCases };
  return Object.entries(cases).map(([name, check]) => ({
    name,
    run: async (test) => {
      const harness = await makeHarness();
      let stage: Stage | undefined;
      try {
        stage = new Stage(harness, await harness.createAdapter(), timeoutMs);
        await stage.start();
        await check(stage);
      } catch (error) {
        if (!(error instanceof NotApplicable)) throw error;
        if (test) test.skip(error.message);
        else process.emitWarning(`Skipped "${name}". ${error.message}`);
      } finally {
        await Promise.resolve(stage?.adapter.stop()).finally(() => harness.close());
      }
    },
  }));
}
