import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { alternate, type Benchmark, type Figure, timed } from "./support/figures.ts";
import { type Asked, type BenchGate, startGate } from "./support/gate.ts";

const CONFIG = `otherwise = "tap"
  rules = [{ tool = "read", then = "skip" }]`;
const PER_SESSION = 10;
/** Longer than a block waits for the store. */
const STUCK_MS = 150;

const timeSkip = (gate: BenchGate): Promise<number> =>
  timed(() => gate.ask("skipped", { tool: "read" }).verdictAt);

const timeHealth = (gate: BenchGate): Promise<number> =>
  timed(async () => (await fetch(`${gate.url}/healthz`)).text());

async function pendMany(gate: BenchGate, count: number): Promise<Asked[]> {
  const all = [];
  for (let each = 0; each < count; each++) {
    const session = String(Math.floor(each / PER_SESSION));
    const asked = gate.ask("denied", { session });
    asked.verdictAt.catch(() => {});
    if (!(await asked.id)) throw new Error("An ask was refused.");
    all.push(asked);
  }
  return all;
}

/** From sending the Deny until both its host and its approver have heard. */
async function timeDenyOf(gate: BenchGate, asked: Asked | undefined): Promise<number> {
  const id = await asked?.id;
  return timed(() => Promise.all([asked?.verdictAt, gate.say(`/approve ${id} deny`)]));
}

async function underLock(rounds: number): Promise<Figure[]> {
  await using locked = await startGate(CONFIG);
  await using idle = await startGate(CONFIG);
  const [ours, theirs] = [await pendMany(locked, 2 * rounds + 1), await pendMany(idle, 2 * rounds)];
  const first = ours.pop();
  using other = new DatabaseSync(join(locked.home, "ledger.sqlite"), { timeout: 5000 });
  other.exec("BEGIN IMMEDIATE");
  locked.ask("refused", { tool: "read" }).verdictAt.catch(() => {});
  const firstMs = await timeDenyOf(locked, first);
  await sleep(STUCK_MS);

  const denies = await alternate(rounds, {
    ours: () => timeDenyOf(locked, ours.pop()),
    theirs: () => timeDenyOf(idle, theirs.pop()),
  });
  const probes = await alternate(rounds, {
    ours: () => timeHealth(locked),
    theirs: () => timeHealth(idle),
  });
  const idleGate = { baseline: "an idle gate", unit: "ms" } as const;
  return [
    { work: "Deny, while another process locks the ledger", ...idleGate, ...denies, atMost: 10 },
    { work: "The first, as the lock begins", ...idleGate, ours: [firstMs], theirs: denies.theirs },
    { work: "`/healthz`, under that lock", ...idleGate, ...probes, atMost: 10 },
  ];
}

async function duringDenyAll(calls: number): Promise<Figure[]> {
  await using busy = await startGate(CONFIG);
  await using idle = await startGate(CONFIG);
  const warm = await alternate(calls / 4, {
    busy: () => timeSkip(busy),
    idle: () => timeSkip(idle),
  });
  const waiting = await pendMany(busy, calls);
  await busy.watch();

  const sweep = { isOver: false };
  const denied = Promise.all([
    busy.say("/agentkit deny all"),
    ...waiting.map(({ verdictAt }) => verdictAt),
  ]).finally(() => (sweep.isOver = true));
  const ours = [];
  do ours.push(await timeSkip(busy));
  while (!sweep.isOver);
  await denied;
  const figure = { baseline: "an idle gate", unit: "ms", theirs: warm.idle } as const;
  return [
    { work: "Skipped ask, during `deny all` on 1,000 calls", ...figure, ours, atMost: 10 },
    { work: "The slowest of them", ...figure, ours: [Math.max(...ours)] },
  ];
}

export const stalls: Benchmark = async (count) => [
  ...(await underLock(count(200))),
  ...(await duringDenyAll(count(1000))),
];
