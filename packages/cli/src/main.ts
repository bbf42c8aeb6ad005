#!/usr/bin/env node
const args = process.argv.slice(2);

// A hook runs before every tool call, so it does not wait for the flag parser to load.
if (args[0] === "hook") {
  await (await import("@countersign/hooks/hook")).runHook(args.slice(1));
} else {
  await (await import("./program.ts")).runProgram(args);
}
