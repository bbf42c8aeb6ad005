import { compileRules, DEFAULT_LIMITS, Gate, openSqlite, Store } from "@countersign/gate";
import { expect, onTestFinished, test } from "vitest";
import { parseEvent } from "../hosts/hooks/src/event.ts";
import { toAsk } from "../hosts/hooks/src/to-ask.ts";

const patch = "*** Begin Patch\n*** Add File: a\n+hi\n*** End Patch";
const first = {
  tool_name: "Bash",
  tool_input: { command: `apply_patch <<'EOF'\n${patch}\nEOF` },
  tool_use_id: "call_1",
};
const second = {
  tool_name: "apply_patch",
  tool_input: { command: patch },
  tool_use_id: "inner",
  parent_tool_use_id: "call_1",
};

/** A real gate. Each report resolves with its outcome, or with "card" after the owner has answered. */
async function setUp(shellAction: string, patchAction: string, approvers?: string[]) {
  const store = await Store.open(openSqlite(":memory:"));
  const rules = [
    ["Bash", shellAction, undefined],
    ["apply_patch", patchAction, approvers],
    // oxlint-disable-next-line unicorn/no-thenable
  ].map(([tool, then, names]) => ({ tool: [tool], then, approvers: names }));
  const gate = await Gate.open({
    ledger: await store.takeOver({ practice: false }),
    policy: {
      rules: compileRules(rules as never),
      approvers: ["owner", "ops"],
      timeoutSeconds: 600,
      trustMinutes: 30,
      limits: DEFAULT_LIMITS,
    },
    // No proof is ever started: a card that needs one is denied.
    verifiers: { person: { id: "unused" } as never },
    practice: false,
    log: console,
  });
  onTestFinished(() => gate.close());

  async function report(fields: object, answer: "allow" | "deny" = "deny") {
    const shared = { hook_event_name: "PreToolUse", session_id: "s", cwd: "/work" };
    const event = parseEvent(Buffer.from(JSON.stringify({ ...shared, ...fields })));
    let carded = false;
    const verdict = await gate.ask("laptop", await toAsk("codex", event as never), {
      onPending: ({ id }) => {
        carded = true;
        void gate[answer]({ id, approver: "owner", decision: "allow-once" });
      },
    });
    return carded ? "card" : verdict.outcome;
  }
  return { gate, report };
}

test("a patch that was allowed as a shell command passes once more, and only once", async () => {
  const { report } = await setUp("tap", "tap");
  expect(await report(first, "allow")).toBe("card");
  expect(await report(second)).toBe("skipped");
  expect(await report(second)).toBe("card");
});

test.for([
  { parent_tool_use_id: "call_2" },
  { parent_tool_use_id: undefined },
  { tool_input: { command: patch.replace("hi", "ho") } },
  { cwd: "/elsewhere" },
  { session_id: "other" },
])("a second report with %j gets its own card", async (difference) => {
  const { report } = await setUp("tap", "tap");
  await report(first, "allow");
  expect(await report({ ...second, ...difference })).toBe("card");
});

test.for([
  ["tap", "deny", undefined, "denied"],
  ["tap", "verify", undefined, "card"],
  ["tap", "tap", ["ops"], "card"],
  ["skip", "tap", undefined, "card"],
] as const)("after %s, a patch's own %s rule (%j) holds", async ([shell, own, names, result]) => {
  const { report } = await setUp(shell, own, names && [...names]);
  await report(first, "allow");
  expect(await report(second)).toBe(result);
});

test("a denied first report leaves no pass", async () => {
  const { report } = await setUp("tap", "tap");
  await report(first, "deny");
  expect(await report(second)).toBe("card");
});

test("a pass ends with its session", async () => {
  const { gate, report } = await setUp("tap", "tap");
  await report(first, "allow");
  await gate.endSession("laptop", "s");
  expect(await report(second)).toBe("card");
});
