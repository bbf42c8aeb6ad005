#!/usr/bin/env node
// Built as CommonJS, which Node starts sooner, so there is no `await` at the top.
const args = process.argv.slice(2);

// A hook runs before every tool call, so it does not wait for the flag parser to load.
const command =
  args[0] === "hook"
    ? import("@countersign/hooks/hook").then(({ runHook }) => runHook(args.slice(1)))
    : import("./program.ts").then(({ runProgram }) => runProgram(args));

// Node exits with 0 once nothing is left to wait for, and a caller would take that for a yes.
// Status 2 is the one on which Codex and Claude Code block.
function exitUnfinished(): never {
  console.error("countersign: the command stopped before it had finished.");
  process.exit(2);
}
process.once("beforeExit", exitUnfinished);
void command.then(() => process.off("beforeExit", exitUnfinished));
