import { createWriteStream, writeFileSync } from "node:fs";
import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { KeyFile } from "@countersign/audit";
import { NO_HASH } from "@countersign/gate";
import { alternate, type Benchmark, timed } from "./support/figures.ts";
import { startGate } from "./support/gate.ts";

const CONFIG = 'otherwise = "tap"\n[[rules]]\ntool = "read"\nthen = "skip"';
const MAIN = join(import.meta.dirname, "../dist/main.cjs");
/** Each process prints its highest use of memory, in KB, as it ends. */
const PEAK =
  "--import=data:text/javascript,process.on('exit',()=>console.log(process.resourceUsage().maxRSS))";
const ONLY_HASHING = `const sum = crypto.createHash("sha256");
  fs.createReadStream(process.argv[1], { highWaterMark: 2 ** 20 }).on("data", (chunk) => sum.update(chunk)).on("end", () => sum.digest());`;

export const audit: Benchmark = async (count) => {
  await using logging = await startGate(CONFIG);
  const preload = join(import.meta.dirname, "support/without-log.js");
  await using silent = await startGate(CONFIG, { NODE_OPTIONS: `--import=${preload}` });
  const asks = await alternate(count(5000), {
    logging: () => timed(() => logging.ask("skipped", { tool: "read" }).verdictAt),
    silent: () => timed(() => silent.ask("skipped", { tool: "read" }).verdictAt),
  });

  const [large, larger] = [join(logging.home, "large"), join(logging.home, "larger")];
  const keyFile = new KeyFile(join(logging.home, "keys"));
  await keyFile.createIfMissing();
  writeFileSync(`${keyFile.path}.public`, JSON.stringify((await keyFile.keys()).publicKeys));
  await pipeline(exportOf(count(1_000_000), keyFile), createWriteStream(large));
  // A smaller run is no baseline: it ends before the collector has reached its stride.
  await pipeline(exportOf(count(3_000_000), keyFile), createWriteStream(larger));
  const peakOf = (...args: string[]): number =>
    Number(
      execFileSync(process.execPath, [PEAK, ...args], { stdio: ["ignore", "pipe", "ignore"] })
        .toString()
        .trim()
        .split("\n")
        .at(-1),
    ) / 1024;
  const verify = (file: string): number =>
    peakOf(MAIN, "audit", "verify", file, "--key", `${keyFile.path}.public`);
  const times = await alternate(3, {
    verifying: () => timed(() => verify(large)),
    hashing: () => timed(() => peakOf("-e", ONLY_HASHING, large)),
  });

  return [
    {
      work: "A skipped ask, with its event",
      unit: "ms",
      ours: asks.logging,
      baseline: "the same with no append",
      theirs: asks.silent,
      atMost: 1.15,
    },
    {
      work: "`audit verify` on a million events",
      unit: "ms",
      ours: times.verifying,
      baseline: "one SHA-256 of the export",
      theirs: times.hashing,
      atMost: 3,
    },
    {
      work: "Its peak memory, on three million",
      unit: "MB",
      ours: [verify(larger)],
      baseline: "on one million",
      theirs: [verify(large)],
      atMost: 1.25,
    },
  ];
};

/** Events like a skipped ask's, which are most of a log. */
async function* exportOf(events: number, keyFile: KeyFile): AsyncGenerator<string> {
  let prev = NO_HASH;
  let page = "";
  for (let seq = 1; seq <= events; seq++) {
    const call = {
      host: "laptop",
      agent: "coder",
      tool: "exec",
      digest: prev,
      outcome: "skipped",
      stored: prev,
      state: prev,
    };
    const event = JSON.stringify({
      seq,
      prev,
      entry: seq,
      id: `mjt3k2xq-${prev.slice(0, 18)}`,
      at: Date.now(),
      type: "verdict",
      ...call,
    });
    prev = hash("sha256", event);
    page += `{"hash":"${prev}",${event.slice(1)}\n`;
    if (seq % 1000 > 0) continue;
    yield page;
    page = "";
  }
  const { sign, publicKeys } = await keyFile.keys();
  const head = { seq: events, hash: prev };
  yield `${page}${JSON.stringify({ checkpoint: await sign("checkpoint", head), ...head, key: publicKeys[0] })}\n`;
}
