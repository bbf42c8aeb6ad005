import { BaseSequencer, type TestSpecification } from "vitest/node";

/**
 * Starts the files that match, in this order, before the rest. A fresh clone has no past times to
 * go by, and a long file that starts last leaves a core idle.
 */
export function longestFirst(...patterns: RegExp[]): typeof BaseSequencer {
  const rank = ({ moduleId }: TestSpecification): number =>
    [...patterns, /^/].findIndex((pattern) => pattern.test(moduleId));
  return class extends BaseSequencer {
    override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
      return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
    }
  };
}
