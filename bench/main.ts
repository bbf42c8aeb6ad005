// Usage: npm run bench -- [--quick] [NAME...]
//        npm run bench -- [--quick] effects [FOLDER]
//        npm run bench -- [--quick] matrix --homeserver ADDRESS
// With BENCH_PROFILE set to a folder, each measured server leaves a CPU profile there.
import { cpus, totalmem } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { asks } from "./asks.ts";
import { audit } from "./audit.ts";
import { effects } from "./effects.ts";
import { floods } from "./floods.ts";
import { search } from "./history.ts";
import { hook } from "./hook.ts";
import { matrix } from "./matrix.ts";
import { flat, idle } from "./memory.ts";
import { proof } from "./proof.ts";
import { render } from "./render.ts";
import { history, pending } from "./scale.ts";
import { type Benchmark, HEADER, rowOf } from "./support/figures.ts";
import { stalls } from "./stalls.ts";
import { openclaw, telegram } from "./telegram.ts";

const BENCHMARKS = new Map<string, Benchmark>(
  Object.entries({
    hook,
    asks,
    audit,
    telegram,
    openclaw,
    proof,
    floods,
    stalls,
    pending,
    history,
    search,
    render,
    idle,
    flat,
  }),
);

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { quick: { type: "boolean" }, homeserver: { type: "string" } },
});
if (values.homeserver) BENCHMARKS.set("matrix", matrix(values.homeserver));
const count = (full: number): number => (values.quick ? Math.ceil(full / 50) : full);

// It has tables of its own, and a folder in place of more names. npm has left the folder it was run in.
if (positionals[0]?.toLowerCase() === "effects") {
  const folder = positionals[1] && resolve(process.env["INIT_CWD"] ?? "", positionals[1]);
  process.exit((await effects(folder, count)) ? 0 : 1);
}

const chosen = (positionals.length > 0 ? positionals : [...BENCHMARKS.keys()]).map((name) => {
  const benchmark = BENCHMARKS.get(name.toLowerCase());
  if (benchmark) return benchmark;
  console.error(
    `There is no benchmark ${name}. Choose from: ${[...BENCHMARKS.keys()].join(", ")}; matrix, with --homeserver ADDRESS; or effects by itself.`,
  );
  return process.exit(1);
});

const machine = `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(`${machine}, Node ${process.versions.node}\n\n${HEADER}`);
for (const benchmark of chosen) {
  for (const figure of await benchmark(count)) console.log(rowOf(figure));
}
if (positionals.length === 0) {
  console.log();
  await effects(undefined, count);
}
