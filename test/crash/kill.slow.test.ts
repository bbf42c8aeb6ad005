import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { onEachStore, rigOn } from "./rig.ts";
import { startTelegram } from "../../adapters/telegram/test/fake.ts";

const ROUNDS = Number(process.env.CRASH_ROUNDS ?? 3);
const SEED = Number(process.env.CRASH_SEED ?? 1);
const AGENTS = 6;
const PLANS = ["read", "tap", "deny", "race", "prove", "trust", "leave"];
const PATIENT = { timeout: 120_000 };

const round = fc.record({
  plans: fc.array(fc.constantFrom(...PLANS), { minLength: 60, maxLength: 60 }),
  killAfterVerdicts: fc.integer({ min: 10, max: 60 }),
  thenMs: fc.nat(30),
  /** Where in its start-up one more gate is killed, as a share of the time that a start takes. */
  killWhileStarting: fc.option(fc.integer({ min: 70, max: 100 }), { freq: 2 }),
});

/** Keeps agents and an approver busy until the gate dies. Each call notes what both were told. */
async function loadUntilKilled(gate, chat, calls, { plans, killAfterVerdicts, thenMs }) {
  const enough = Promise.withResolvers();
  let verdicts = 0;

  function ask(tool, session) {
    const fields = { tool, args: { n: calls.length }, session };
    const asked = gate.ask(fields);
    const call = { fields, yes: tool === "read" };
    calls.push(call);
    const ended = asked.verdict.then((verdict) => {
      call.verdict = verdict;
      if (verdict && ++verdicts >= killAfterVerdicts) enough.resolve();
    });
    return asked.id.then((id) => ({ call: Object.assign(call, { id }), ended, asked }));
  }

  async function answer(call, decision) {
    call.yes ||= decision !== "deny";
    const replies = await gate.say(`/approve ${call.id} ${decision}`);
    if (replies.some(({ text }) => text.includes("not stored yet"))) return;
    const [reply] = replies;
    if (/^\W*(Denied|Allowed)/.test(reply.text)) call.acknowledged = reply.text;
  }

  async function follow(plan) {
    const session = `session-${calls.length}`;
    const tool = { read: "read", prove: "exec", trust: "exec" }[plan] ?? "write";
    const { call, ended, asked } = await ask(tool, session);
    if (call.id && tool === "exec") {
      call.yes = true;
      await gate.prove(call.id, plan === "trust" ? "allow-always" : "allow-once");
    } else if (call.id) {
      const decisions = { tap: ["allow-once"], deny: ["deny"], race: ["deny", "allow-once"] }[plan];
      if (decisions) await Promise.all(decisions.map((decision) => answer(call, decision)));
      else asked.leave();
    }
    await ended;
    if (plan !== "trust" || !call.verdict?.allowed) return;
    const covered = await ask(tool, session);
    covered.call.yes = true;
    await covered.ended;
  }

  // Nobody answers this one, so every kill leaves a live card.
  await chat.waitFor((await ask("write")).call.id);

  let alive = true;
  let turn = 0;
  const agents = Array.from({ length: AGENTS }, async () => {
    while (alive)
      await follow(plans[turn++ % plans.length]).catch((error) => alive && enough.reject(error));
  });
  await enough.promise.finally(() => sleep(thenMs));
  alive = false;
  expect(await gate.stop("SIGKILL")).toMatchObject({ signal: "SIGKILL" });
  await Promise.all(agents);
}

/** The old yeses are given again, while the very calls that they released are asked again. */
async function expectNoSecondRelease(gate, calls) {
  const once = calls.filter(({ verdict }) => verdict?.outcome === "allow-once").slice(-3);
  const cutShort = calls.filter(({ id, verdict }) => id && !verdict).slice(-3);
  for (const { id, fields } of [...once, ...cutShort]) {
    // A new session each time, since a session refuses what it was just denied.
    const again = gate.ask({ ...fields, session: `again-${crypto.randomUUID()}` });
    const newId = await again.id;
    await gate.say(`/approve ${id} allow-once`);
    await gate.say(`/approve ${newId} deny`);
    expect(await again.verdict).toMatchObject({ outcome: "denied" });
  }
}

async function expectTrustKept(gate, calls) {
  const trusting = calls.filter(({ verdict }) => verdict?.outcome === "allow-always");
  for (const { fields } of trusting.slice(-3)) {
    const verdict = await gate.ask({ ...fields, args: { n: "later" } }).verdict;
    expect(verdict).toMatchObject({ outcome: "granted" });
  }
}

/** @param isRemote The store can be slow, and a Deny then reaches its host before it is stored. */
function expectHistoryAgrees(history, calls, isRemote) {
  const rows = Map.groupBy(
    history.filter(({ kind, session }) => kind === "ask" && !session?.startsWith("again-")),
    ({ args }) => args.n,
  );
  for (const call of calls) {
    const { fields, id, yes, verdict, acknowledged } = call;
    const [row, ...more] = rows.get(fields.args.n) ?? [];
    const about = JSON.stringify({ seed: SEED, call, row });
    expect(more, about).toEqual([]);
    expect(row?.outcome, about).not.toBe("pending");
    if (id) expect(row?.id, about).toBe(id);
    const mayBeLost = isRemote && verdict?.outcome === "denied" && !acknowledged;
    if (mayBeLost) expect(row.outcome, about).toMatch(/^(denied|cancelled)$/);
    else if (verdict)
      expect(row, about).toMatchObject({ outcome: verdict.outcome, digest: verdict.digest });
    if (acknowledged)
      expect(row.outcome, about).toBe(/Denied/.test(acknowledged) ? "denied" : "allow-once");
    if (!yes) expect(row?.outcome ?? "cancelled", about).toMatch(/^(denied|cancelled)$/);
    if (id && verdict?.allowed) expect(row.confirmations, about).toHaveLength(1);
  }
}

function countsOf(calls) {
  return {
    calls: calls.length,
    released: calls.filter(({ verdict }) => verdict?.allowed).length,
    acknowledged: calls.filter(({ acknowledged }) => acknowledged).length,
    cutShort: calls.filter(({ verdict }) => !verdict).length,
  };
}

onEachStore((newStore) => {
  test(
    "kill -9 under load releases nothing unstored, loses no decision and leaves no card live",
    { timeout: ROUNDS * 120_000 },
    async () => {
      const telegram = await startTelegram({ rateLimits: false });
      onTestFinished(telegram.close);
      const owner = telegram.person();
      const store = await newStore();
      const rig = await rigOn(
        {
          ...store,
          approvers: { owner: { telegram: owner.id } },
          telegram: { chats: [owner.id], api_root: telegram.apiRoot },
        },
        { TELEGRAM_BOT_TOKEN: telegram.token },
      );
      const isCard = ({ buttons, protected: isChallenge }) => buttons.length > 0 && !isChallenge;
      const storedPlaces = () =>
        rig.inStore(async (opened) => {
          let ledger;
          await expect
            .poll(async () => (ledger = await opened.takeOver({ practice: true })), PATIENT)
            .toBeTruthy();
          return (await ledger.keyValueStore("channel/telegram/cards").entries()).map(
            ([, place]) => JSON.parse(place).messageId,
          );
        });
      const calls = [];
      const cards = { live: 0, unstored: 0 };
      let startKills = 0;

      const plans = await fc.sample(round, { seed: SEED, numRuns: ROUNDS, unbiased: true });
      for (const [index, plan] of plans.entries()) {
        // A gate of its own: the checks on the last one have used up the chat's rate.
        const began = performance.now();
        let gate = await rig.serve();
        const startMs = performance.now() - began;
        await expect.poll(gate.health, PATIENT).toBe("active");
        await gate.watchCards();
        await loadUntilKilled(gate, owner.chat, calls, plan);
        await rig.verifyLog();
        const stored = await storedPlaces();
        const live = owner.chat.messages.filter(isCard);
        expect(live).not.toEqual([]);
        if (plan.killWhileStarting) {
          const { child, done } = rig.launch();
          await sleep((startMs * plan.killWhileStarting) / 100);
          child.kill("SIGKILL");
          await done;
          await rig.verifyLog();
          startKills++;
        }

        gate = await rig.serve();
        await expect.poll(gate.health, PATIENT).toBe("active");
        expect(await gate.get("/v1/approvals")).toEqual([]);
        // Telegram took these in the instant before the kill, so only a tap can reveal them.
        const unstored = live.filter(
          (card) => isCard(card) && !stored.includes(`${owner.id}/${card.id}`),
        );
        expect(unstored.length).toBeLessThanOrEqual(2);
        for (const card of unstored) owner.press(card, card.buttons[0].callback_data);
        await expect.poll(() => live.filter(isCard).map(({ text }) => text), PATIENT).toEqual([]);
        cards.live += live.length;
        cards.unstored += unstored.length;
        await expectNoSecondRelease(gate, calls);

        const rounds = index + 1;
        if (rounds % 20 === 0 || rounds === ROUNDS) {
          expectHistoryAgrees(await gate.history(), calls, "database_url" in store);
          await expectTrustKept(gate, calls);
          const counts = countsOf(calls);
          expect(Math.min(...Object.values(counts))).toBeGreaterThan(0);
          if (process.env.CRASH_ROUNDS)
            console.log(JSON.stringify({ rounds, startKills, ...counts, cards }));
        }
        await gate.stop("SIGKILL");
      }
    },
  );
});
