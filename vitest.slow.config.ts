import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";
import quick from "./vitest.config.ts";

/** OpenClaw's files take longest, and mostly wait, so the others run beside them. */
class OpenClawFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number =>
      Number(!/openclaw[^/]*$/.test(moduleId));
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}

// The heavy cases, and the real agent hosts, which are too large for the workspace's install.
export default defineConfig({
  test: {
    ...quick.test,
    include: ["test/slow/**/*.test.ts", "**/*.slow.test.ts"],
    exclude: ["**/node_modules/**"],
    globalSetup: "test/slow/support/global-setup.ts",
    maxWorkers: 3,
    sequence: { sequencer: OpenClawFirst },
    isolate: true,
    testTimeout: 180_000,
    // The first run downloads each host.
    hookTimeout: 900_000,
  },
});
