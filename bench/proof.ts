import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { type Practice, startPractice } from "@countersign/practice";
import { serve } from "@hono/node-server";
import { openRequest } from "../packages/world/src/id/proof.ts";
import { signWithKey } from "../packages/world/src/id/signing.ts";
import type { Benchmark } from "./support/figures.ts";
import { startGate } from "./support/gate.ts";
import { worldSetup } from "./support/world.ts";

const BEFORE_SCAN_MS = 1100;

interface SlowPhone extends Disposable {
  readonly bridgeUrl: string;
  /** The shortest time between two polls, by the status that the first was given. */
  readonly shortestGapMs: Record<string, number>;
  /** Opens the request, thinks, and answers. Resolves with when the proof reached the bridge. */
  answer(link: string, thinkMs: number): Promise<number>;
}

/** Stands before the bridge and holds each answer back, as a person's phone would. */
async function slowPhone(world: Practice): Promise<SlowPhone> {
  const held = new Map<string, string | undefined>();
  const lastPolls = new Map<string, { at: number; status: string }>();
  const shortestGapMs: Record<string, number> = {};

  async function bridge(request: Request): Promise<Response> {
    const { pathname } = new URL(request.url);
    const id = /^\/response\/(.+)/.exec(pathname)?.[1];
    if (id === undefined) {
      return fetch(world.settings.bridgeUrl + pathname, {
        method: "POST",
        body: await request.text(),
      });
    }
    const [at, last] = [performance.now(), lastPolls.get(id)];
    if (last)
      shortestGapMs[last.status] = Math.min(shortestGapMs[last.status] ?? Infinity, at - last.at);
    const status = held.has(id) ? held.get(id) : "initialized";
    if (status === undefined) return fetch(world.settings.bridgeUrl + pathname);
    lastPolls.set(id, { at, status });
    return Response.json({ status, response: null });
  }

  const server = serve({
    fetch: bridge,
    hostname: "127.0.0.1",
    port: 0,
    overrideGlobalObjects: false,
  });
  await once(server, "listening");
  return {
    bridgeUrl: `http://127.0.0.1:${(server.address() as { port: number }).port}`,
    shortestGapMs,
    async answer(link, thinkMs) {
      const id = new URL(link).searchParams.get("i") ?? "";
      await Promise.all([sleep(BEFORE_SCAN_MS), world.scan({ link })]);
      held.set(id, "retrieved");
      await sleep(thinkMs);
      held.set(id, undefined);
      return performance.now();
    },
    [Symbol.dispose]: () => void server.close(),
  };
}

export const proof: Benchmark = async (count) => {
  const world = await startPractice();
  using ourPhone = await slowPhone(world);
  using theirPhone = await slowPhone(world);
  await using gate = await startGate(...worldSetup(world, ourPhone.bridgeUrl));

  async function throughGate(thinkMs: number): Promise<number> {
    const asked = gate.ask("allow-once");
    const replies = await gate.say(`/approve ${await asked.id} external allow-once`);
    const provedAt = await ourPhone.answer(replies.find(({ link }) => link)?.link ?? "", thinkMs);
    return (await asked.verdictAt) - provedAt;
  }

  async function throughIdkit(thinkMs: number): Promise<number> {
    const settings = { ...world.settings, bridgeUrl: theirPhone.bridgeUrl, connectUrl: undefined };
    // A person can prove an action only once.
    const purpose = { kind: "any-human", action: crypto.randomUUID() } as const;
    const request = await openRequest(
      settings,
      signWithKey(settings, purpose.action, 60),
      purpose,
      "Bench",
    );
    const completion = request.pollUntilCompletion();
    const provedAt = await theirPhone.answer(request.connectorURI, thinkMs);
    if (!(await completion).success) throw new Error("IDKit got no proof.");
    return performance.now() - provedAt;
  }

  const [ours, theirs, rounds] = [[] as number[], [] as number[], count(41)];
  for (let round = 0; round < rounds; round++) {
    // Spread evenly over one second, so that proofs land at every point of each poll's cycle.
    const thinkMs = 600 + (1000 * round) / rounds;
    const [our, their] = await Promise.all([throughGate(thinkMs), throughIdkit(thinkMs)]);
    ours.push(our);
    theirs.push(their);
  }
  await world.close();

  const { initialized = 0, retrieved = 0 } = ourPhone.shortestGapMs;
  console.error(
    `Polls were at least ${initialized.toFixed()} ms apart before the scan, and ${retrieved.toFixed()} ms after.`,
  );
  const baseline = "IDKit's `pollUntilCompletion`";
  return [
    { work: "Proof on the bridge to verdict", baseline, unit: "ms", ours, theirs, atMost: 1 / 3 },
  ];
};
