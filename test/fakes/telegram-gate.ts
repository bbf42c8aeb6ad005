import { inspect } from "node:util";
import { compileRules, DEFAULT_LIMITS, Gate, openSqlite, Store } from "@countersign/gate";
import { startPractice } from "@countersign/practice";
import { Relay } from "@countersign/relay";
import { createTelegram } from "@countersign/telegram";
import { createWorldVerifier } from "@countersign/world";
import { onTestFinished } from "vitest";
import { credentials } from "./telegram-port.ts";
import type { Chat, FakeTelegram, Person } from "./telegram.ts";

/** The real gate, store, relay, adapter and World ID verifier, between two stand-ins. */
export async function gateOnTelegram(telegram: FakeTelegram, owner: Person, chats: Chat[]) {
  const logged: string[] = [];
  const write = (...entry: unknown[]) => void logged.push(inspect(entry, { depth: null }));
  const log = { debug: write, info: write, warn: write, error: write };

  const world = await startPractice();
  const store = await Store.open(openSqlite(":memory:"));
  const ledger = await store.takeOver({ practice: true });
  if (!ledger) throw new Error("Another gate holds the store.");
  const memory = store.memory(world.settings.id, { practice: true });
  const gate = await Gate.open({
    ledger,
    policy: {
      rules: compileRules([]),
      approvers: ["owner"],
      timeoutSeconds: 600,
      trustMinutes: 30,
      limits: DEFAULT_LIMITS,
    },
    verifiers: { person: createWorldVerifier(world.settings, memory) },
    practice: true,
    log,
  });
  const relay = await Relay.start({
    gate,
    adapters: [createTelegram({ ...credentials(telegram), chats: chats.map(({ id }) => id) })],
    approvers: () => ({ owner: { telegram: [String(owner.id)] } }),
    shelf: (name) => ledger.shelf(name),
    simulateScan: (link, person) => world.scan({ link, person }),
    log,
  });
  onTestFinished(async () => {
    await gate.close();
    await relay.stop();
    await Promise.all([store.close(), world.close()]);
  });

  return {
    logged,
    scan: world.scan,
    ask: (command: string) =>
      gate.ask("host", {
        tool: "exec",
        args: { command },
        agent: "main",
        session: "one",
        practice: true,
      }),
  };
}
