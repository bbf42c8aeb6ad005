import { expect, test, vi } from "vitest";
import {
  expectAllClosed,
  expectConverged,
  expectHistoryAgrees,
  expectLogVerifies,
} from "./ending.ts";
import { World } from "./world.ts";

const STEPS_PER_SEED = 500;
const SEEDS = Math.ceil(Number(process.env.SIMULATION_STEPS ?? 10_000) / STEPS_PER_SEED);
const FIRST_SEED = Number(process.env.SIMULATION_SEED ?? 1);

/** A batch that met none of one of these has shown nothing about it. */
const MUST_HAPPEN = `
  skipped granted allow-once allow-always denied expired cancelled refused
  input-lost input-doubled input-reordered send-temporary send-rate-limited send-unreachable
  send-reply-lost commit-failed commit-unconfirmed read-failed killed killed-in-commit stopped
  cards-checked cards-closed-by-tap held-yes-spent echo-passed asked-after-denial
  rules-changed revoked paused tap-trust-used trust-crossed-sessions several-yeses-used
  commit-stalled read-stalled store-busy denied-unstored clock-ahead clock-corrected
  two-taps two-proofs two-kinds-of-proof`;

async function simulate(seed, counts) {
  vi.useFakeTimers({ now: Date.UTC(2030, 0) });
  const world = await World.create(seed, counts);
  const { referee } = world;
  const escaped = (error) => referee.fail(`Unhandled: ${error.stack}`);
  process.on("unhandledRejection", escaped);
  try {
    for (let step = 0; step < STEPS_PER_SEED && referee.failures.length === 0; step++) {
      await world.step();
    }
    expect(referee.failures).toEqual([]);
    await world.calm();
    await expectConverged(world);
    await expectAllClosed(world);
    await expectHistoryAgrees(world);
    await expectLogVerifies(world);
    expect(referee.failures).toEqual([]);
    return world.platforms.map(({ posted }) => posted.map(({ text }) => text));
  } catch (error) {
    const again = `SIMULATION_SEED=${seed} SIMULATION_STEPS=${STEPS_PER_SEED}`;
    error.message = `Seed ${seed} failed. Repeat it with ${again}.\n${error.message}`;
    throw error;
  } finally {
    process.off("unhandledRejection", escaped);
    vi.useRealTimers();
    vi.restoreAllMocks();
    await world.db.close();
  }
}

test(
  "under faults, only a stored yes releases a call, and every card ends up true",
  { timeout: 60_000 + SEEDS * 10_000 },
  async () => {
    const counts = {};
    for (let n = 0; n < SEEDS; n++) await simulate(FIRST_SEED + n, counts);
    if (process.env.SIMULATION_STEPS) console.log({ steps: SEEDS * STEPS_PER_SEED, ...counts });
    if (SEEDS >= 20) expect(MUST_HAPPEN.match(/\S+/g).filter((what) => !counts[what])).toEqual([]);
  },
);

test("a seed repeats its run exactly", async () => {
  expect(await simulate(FIRST_SEED, {})).toEqual(await simulate(FIRST_SEED, {}));
});
