/** One row of the report: our samples against a baseline's, from the same run. */
export interface Figure {
  readonly work: string;
  readonly baseline: string;
  readonly unit: "ms" | "MB" | "KB";
  readonly ours: readonly number[];
  readonly theirs: readonly number[];
  /** The highest ratio of medians that meets the target. */
  readonly atMost?: number;
}

/** `count` shrinks a size for `--quick`, which checks only that the benchmarks still run. */
export type Benchmark = (count: (full: number) => number) => Promise<Figure[]>;

export function percentile(samples: readonly number[], share: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.ceil(sorted.length * share) - 1] ?? Number.NaN;
}

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Takes turns, so that a change in the machine's load falls on all alike. Each gives one sample. */
export async function alternate<Name extends string>(
  rounds: number,
  contenders: Record<Name, () => Promise<number>>,
): Promise<Record<Name, number[]>> {
  const entries = Object.entries<() => Promise<number>>(contenders);
  const samples = Object.fromEntries(entries.map(([name]) => [name, [] as number[]]));
  const warmUp = Math.ceil(rounds / 5);
  for (let round = -warmUp; round < rounds; round++) {
    for (const [name, measure] of entries) {
      const sample = await measure();
      if (round >= 0) samples[name]?.push(sample);
    }
  }
  return samples as Record<Name, number[]>;
}

const digits = (value: number): string =>
  value.toLocaleString("en", { maximumSignificantDigits: 3 });

export const HEADER = `| Work | Median | p95 | Baseline | Median | p95 | Ratio | At p95 | Target |
|---|--:|--:|---|--:|--:|--:|--:|---|`;

export function rowOf({ work, baseline, unit, ours, theirs, atMost }: Figure): string {
  const amounts = (samples: readonly number[]): string[] => [
    `${digits(percentile(samples, 0.5))} ${unit}`,
    samples.length > 1 ? `${digits(percentile(samples, 0.95))} ${unit}` : "",
  ];
  const ratioAt = (share: number): number => percentile(ours, share) / percentile(theirs, share);
  const ratios = [`${digits(ratioAt(0.5))}×`, ours.length > 1 ? `${digits(ratioAt(0.95))}×` : ""];
  const target = atMost
    ? `${digits(atMost)}×, ${ratioAt(0.5) <= atMost ? "met" : "**missed**"}`
    : "";
  return `| ${[work, ...amounts(ours), baseline, ...amounts(theirs), ...ratios, target].join(" | ")} |`;
}
