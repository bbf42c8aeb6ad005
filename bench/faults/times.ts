// Usage: npx vitest run --config bench/faults/vitest.config.ts
import { expect, test } from "vitest";
import { onEachStore, pairOn, rigOn } from "../../test/crash/rig.ts";
import { cableTo, usePostgres } from "../../test/support/postgres.ts";
import { percentile, timed } from "../support/figures.ts";

const ROUNDS = 10;
const SMALL_HEAP = { nodeArgs: ["--max-old-space-size=256"] };

/** Prints the median and the longest of the samples, and fails if that is past the target. */
async function report(sample: () => Promise<number>, targetMs = Infinity): Promise<void> {
  const samples = [];
  for (let round = 0; round < ROUNDS; round++) samples.push(await sample());
  const [median, longest] = [0.5, 1].map((share) => Math.round(percentile(samples, share)));
  console.log(`median ${median} ms, longest ${longest} ms`);
  expect(longest).toBeLessThan(targetMs);
}

const postgres = usePostgres();

test.for(["killed", "paused", "cut off"])("takeover from a gate that was %s", (fault) =>
  report(async () => {
    const url = await postgres.newDatabase();
    const { first, second, cable } = await pairOn(url);
    await first.ask({ tool: "write" }).id;

    if (fault === "cut off") cable.cut();
    else first.server.child.kill(fault === "killed" ? "SIGKILL" : "SIGSTOP");
    const outcome = async (): Promise<string> =>
      (await second.ask({ tool: "read" }).verdict).outcome;
    const ms = await timed(() => expect.poll(outcome).toBe("skipped"));
    await Promise.all([first.stop("SIGKILL"), second.stop("SIGKILL")]);
    return ms;
  }, 10_000),
);

async function timeStop(config: object, beforeStop?: () => void): Promise<number> {
  const gate = await (await rigOn(config)).serve();
  await gate.watchCards();
  await Promise.all(Array.from({ length: 100 }, () => gate.ask({ tool: "exec" }).id));
  beforeStop?.();
  return timed(async () => expect(await gate.stop()).toMatchObject({ status: 0 }));
}

test("SIGTERM with 100 pending, and a database that has gone silent", () =>
  report(async () => {
    const cable = await cableTo(await postgres.newDatabase());
    return timeStop({ database_url: cable.url }, cable.cut);
  }, 5000));

onEachStore((newStore) => {
  test("SIGTERM with 100 pending", () => report(async () => timeStop(await newStore()), 5000));

  test("a Deny sent behind 300 asks", async () => {
    const gate = await (await rigOn(await newStore())).serve(SMALL_HEAP);
    await report(async () => {
      const { id, verdict } = gate.ask({ tool: "write" });
      const deny = `/approve ${await id} deny`;
      const flood = Array.from({ length: 300 }, () => gate.ask({ tool: "read" }).verdict);
      const ms = await timed(() => Promise.all([gate.say(deny), verdict]));
      await Promise.all(flood);
      return ms;
    });
  });
});

test.for([
  ["ask_bytes", { args: { text: "x".repeat(2 ** 20) } }],
  ["ask_depth", { args: JSON.parse(`${'{"a":'.repeat(1000)}1${"}".repeat(1000)}`) }],
  ["wait_seconds", { timeoutSeconds: 86_401 }],
  ["pending_per_session", { session: "full" }],
] as const)("the refusal past %s", async ([limit, call]) => {
  const gate = await (await rigOn()).serve(SMALL_HEAP);
  for (let n = 0; n < 50; n++) await gate.ask({ tool: "write", session: "full" }).id;
  const refusal = async (): Promise<string> =>
    JSON.stringify(await gate.ask({ tool: "write", ...call }).verdict);
  await report(() => timed(async () => expect(await refusal()).toContain(limit)));
});
