import { expect, test } from "vitest";
import { startGate } from "../../../test/support/gate.ts";
import { ALLOWED, blocked, startHook, toolEvent } from "../../../test/support/hooks.ts";

const patch = "*** Begin Patch\n*** Add File: a\n+hi\n*** End Patch";
const asShell = toolEvent({ tool_input: { command: `apply_patch <<'EOF'\n${patch}\nEOF` } });
const asPatch = toolEvent({
  tool_name: "apply_patch",
  tool_input: { command: patch },
  tool_use_id: "inner",
  parent_tool_use_id: "call_1",
});

/** A gate with one rule for each tool, at which the first report has been allowed on its card. */
async function afterFirstReport(patchRule) {
  const gate = await startGate({
    config: `[[rules]]\ntool = "Bash"\nthen = "tap"\n[[rules]]\ntool = "apply_patch"\nthen = "${patchRule}"`,
  });
  const first = startHook(gate, asShell);
  await gate.allow((await gate.pending())[0].id);
  expect(await first.done).toMatchObject(ALLOWED);
  return gate;
}

test("the second report passes unasked once, for the same parent, patch, folder and session", async () => {
  const gate = await afterFirstReport("tap");
  const differences = [
    { parent_tool_use_id: "call_2" },
    { parent_tool_use_id: undefined },
    { tool_input: { command: patch.replace("hi", "ho") } },
    { cwd: "/elsewhere" },
    { session_id: "other" },
  ];
  for (const [before, difference] of differences.entries()) {
    startHook(gate, { ...asPatch, ...difference });
    await gate.pending(before + 1);
  }
  expect(await startHook(gate, asPatch).done).toMatchObject(ALLOWED);
  startHook(gate, asPatch);
  await gate.pending(differences.length + 1);
});

test("a rule that denies patches holds after the shell command was allowed", async () => {
  const gate = await afterFirstReport("deny");
  expect(await startHook(gate, asPatch).done).toMatchObject(blocked(/rule 2/i));
});

test("a tap on the shell command does not stand in for the proof that a patch needs", async () => {
  const gate = await afterFirstReport("verify");
  const second = startHook(gate, asPatch);
  const [card] = await gate.pending();
  expect(card).toMatchObject({ tool: "apply_patch", args: { command: patch, cwd: "/work" } });
  await gate.verify(card.id);
  expect(await second.done).toMatchObject(ALLOWED);
});
