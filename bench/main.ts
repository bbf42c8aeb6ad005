// Usage: npm run bench -- [--quick] [NAME...]
// With BENCH_PROFILE set to a folder, each measured server leaves a CPU profile there.
import { cpus, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { asks } from "./asks.ts";
import { hook } from "./hook.ts";
import { flat, idle } from "./memory.ts";
import { proof } from "./proof.ts";
import { render } from "./render.ts";
import { history, pending } from "./scale.ts";
import { type Benchmark, HEADER, rowOf } from "./support/figures.ts";
import { openclaw, telegram } from "./telegram.ts";

const BENCHMARKS = new Map<string, Benchmark>(
  Object.entries({ hook, asks, telegram, openclaw, proof, pending, history, render, idle, flat }),
);

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { quick: { type: "boolean" } },
});
const chosen = (positionals.length > 0 ? positionals : [...BENCHMARKS.keys()]).map((name) => {
  const benchmark = BENCHMARKS.get(name.toLowerCase());
  if (benchmark) return benchmark;
  console.error(
    `There is no benchmark ${name}. Choose from: ${[...BENCHMARKS.keys()].join(", ")}.`,
  );
  return process.exit(1);
});
const count = (full: number): number => (values.quick ? Math.ceil(full / 50) : full);

const machine = `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(`${machine}, Node ${process.versions.node}\n\n${HEADER}`);
for (const benchmark of chosen) {
  for (const figure of await benchmark(count)) console.log(rowOf(figure));
}
