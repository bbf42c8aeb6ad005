import { spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { scriptedGate } from "../../../packages/client/test/scripted-gate.ts";
import { MAIN, sandbox, startGate } from "../../../test/support/gate.ts";
import {
  ALLOWED,
  blocked,
  install,
  runLine,
  startHook,
  toolEvent,
} from "../../../test/support/hooks.ts";

/** A sandbox whose hooks ask a gate that answers as scripted. By default it allows everything. */
async function facing(script = ({ verdict }) => verdict()) {
  const gate = await scriptedGate(script);
  return { gate, box: sandbox({ env: { COUNTERSIGN_URL: gate.url, COUNTERSIGN_TOKEN: "t" } }) };
}

describe("a fault blocks the call and says why", () => {
  test.for([
    ["answers with a web page", ({ response }) => response.end("<html>"), /cannot be understood/],
    ["allows another call", ({ verdict }) => verdict({ digest: "0" }), /another call/],
    ["hangs up", ({ response }) => response.destroy(), /may be repeated once the gate is back/],
  ])("a gate that %s", async ([, script, reason]) => {
    const { box } = await facing(script);
    expect(await startHook(box).done).toMatchObject(blocked(reason));
  });

  const event = JSON.stringify(toolEvent());
  test.for([
    ["nothing", "", /is empty/],
    ["half an event", event.slice(0, 40), /not valid JSON/],
    ["no tool", JSON.stringify(toolEvent({ tool_name: undefined })), /has no tool_name/],
    ["an unknown event", JSON.stringify(toolEvent({ hook_event_name: "X" })), /hook_event_name/],
    ["a rounded number", event.replace('"touch marker"', "9007199254740993"), /would be rounded/],
  ])("input with %s", async ([, input, reason]) => {
    const { box, gate } = await facing();
    expect(await startHook(box, {}, { input }).done).toMatchObject(blocked(reason));
    expect(gate.exchanges).toEqual([]);
  });

  test.for([
    [["hook"], /Name one agent/],
    [["hook", "codex", "--timout", "5"], /--timout/],
    [["--state", "elsewhere", "hook", "cursor"], /Name one agent/],
  ])("the command %j", async ([args, reason]) => {
    const { box } = await facing();
    expect(await box.cli(args, { input: event })).toMatchObject(blocked(reason));
  });

  test("a saved connection that is missing or damaged", async () => {
    const box = sandbox();
    expect(await startHook(box).done).toMatchObject(blocked(/no usable host token/));
    mkdirSync(box.state, { recursive: true });
    writeFileSync(join(box.state, "connection.json"), "{");
    expect(await startHook(box).done).toMatchObject(blocked(/connection\.json cannot be used/));
  });

  test("a crash while it waits", async () => {
    const { box } = await facing(() => hook.child.kill("SIGUSR2"));
    const bug = 'process.on("SIGUSR2",()=>{throw Error("a bug")})';
    const hook = startHook(box, toolEvent(), {
      nodeArgs: [`--import=data:text/javascript,${bug}`],
    });
    expect(await hook.done).toMatchObject(blocked(/hook failed.*a bug/));
  });

  test("a wait that nothing can end any more", async () => {
    const { box } = await facing();
    const stall = "process.stdin.on=function(){return this}";
    const nodeArgs = [`--import=data:text/javascript,${stall}`];
    const { status, stderr } = await startHook(box, toolEvent(), { nodeArgs }).done;
    expect({ status, stderr }).toEqual(blocked(/before it had finished/));
  });

  test("an installed hook whose Node or script is gone, or that dies without a word", async () => {
    const { box } = await facing();
    const { PreToolUse: line } = await install(box, "codex");
    const failed = blocked(/did not run. Run countersign doctor/);
    expect(await runLine(box, line)).toEqual(ALLOWED);
    expect(await runLine(box, line.replace(process.execPath, "/gone"))).toMatchObject(failed);
    expect(await runLine(box, line.replace(basename(MAIN), "gone"))).toMatchObject(failed);
    const env = { NODE_OPTIONS: "--import=data:text/javascript,process.kill(process.pid,9)" };
    expect(await runLine(box, line, toolEvent(), { env })).toMatchObject(failed);
  });

  test("a practice gate that the hook did not ask for, a huge call, and a gate that is down", async () => {
    const gate = await startGate();
    expect(await gate.cli(["hook", "codex"], { input: event })).toMatchObject(blocked(/practice/));
    const huge = toolEvent({ tool_input: { command: "x".repeat(20_000_000) } });
    expect(await startHook(gate, huge).done).toMatchObject(blocked(/limits\.ask_bytes/));

    await gate.stop();
    expect(await startHook(gate).done).toMatchObject(blocked(/cannot be reached/));
  });

  test.for([
    ["the card would have expired", 1000, [], /stopped answering/],
    ["the hook's own time is up", 600_000, ["--timeout", "6"], /no verdict in time/],
  ])("a gate that dies while the call waits, and is not back when %s", async (row) => {
    const [, lastsMs, flags, reason] = row;
    const { box, gate } = await facing(({ line, response }) => {
      line({ event: "pending", id: "card", expiresAt: Date.now() + lastsMs });
      response.write("\n", gate.close);
    });
    expect(await startHook(box, toolEvent(), { flags }).done).toMatchObject(blocked(reason));
  });
});

test("a gate that is killed and comes back costs a new card, and not the call", async () => {
  const first = await startGate({ ownProcess: true, config: 'otherwise = "tap"' });
  const waiting = startHook(first);
  const [lost] = await first.pending();
  await first.stop("SIGKILL");
  const gate = await first.serve({ port: new URL(first.url).port });
  const [card] = await gate.pending();
  expect([card.id === lost.id, card.digest]).toEqual([false, lost.digest]);
  await gate.allow(card.id);
  expect(await waiting.done).toMatchObject(ALLOWED);
});

test("a denial that is longer than a pipe holds arrives whole, on both outputs", async () => {
  const reason = `${"No. ".repeat(200_000)}The end.`;
  const { box } = await facing(({ verdict }) =>
    verdict({ allowed: false, outcome: "denied", reason }),
  );
  // Opening the streams makes their pipes non-blocking.
  const nodeArgs = ["--import=data:text/javascript,process.stdout,process.stderr"];
  const { status, stdout, stderr } = await startHook(box, toolEvent(), { nodeArgs }).done;
  expect([status, stdout.slice(-12), stderr.slice(-9)]).toEqual([2, 'The end."}}\n', "The end.\n"]);
});

test("input with a byte order mark and CRLF is read like any other", async () => {
  const { box } = await facing();
  const input = `\uFEFF${JSON.stringify(toolEvent(), undefined, 2).replaceAll("\n", "\r\n")}\r\n`;
  expect(await startHook(box, {}, { input, host: "Codex" }).done).toMatchObject(ALLOWED);
});

test("the hook blocks by itself where the gate, or its own input, outlasts its time-out", async () => {
  const { box } = await facing(() => {});
  const flags = ["--timeout", "4"];
  const [slowGate, openInput] = await Promise.all([
    startHook(box, toolEvent(), { flags }).done,
    startHook(box, {}, { flags, input: null }).done,
  ]);
  expect(slowGate).toMatchObject(blocked(/no verdict in time|did not end/));
  expect(openInput).toMatchObject(blocked(/did not end/));
});

test("an end that the gate did not hear of never exits with 2, which would keep the agent going", async () => {
  const { box } = await facing(({ response }) => response.destroy());
  const end = (hook_event_name) => startHook(box, toolEvent({ hook_event_name })).done;
  expect(await end("Stop")).toMatchObject({ status: 0, stdout: "" });
  expect(await end("SubagentStop")).toMatchObject(ALLOWED);
  expect(await end("SessionEnd")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/trust lasts until/),
  });
});

test("stopping the hook, the turn or the host withdraws the card, and a late proof allows nothing", async () => {
  const gate = await startGate();
  const { PreToolUse: line, Interrupt } = await install(gate, "codex", "--practice");

  const stopped = startHook(gate);
  await gate.pending();
  stopped.child.kill("SIGTERM");
  expect(await stopped.done).toMatchObject(blocked(/was stopped/));
  await gate.pending(0);

  const interrupted = runLine(gate, line);
  const link = await gate.challenge((await gate.pending())[0].id);
  await runLine(gate, Interrupt, toolEvent({ hook_event_name: "Interrupt" }));
  await gate.post("/practice/scan", { link });
  expect(await interrupted).toMatchObject(blocked(/run ended/));

  const asHost = 'child_process.spawn(process.argv[1], { shell: true, stdio: "inherit" })';
  const host = spawn(process.execPath, ["-e", asHost, line], { env: gate.env });
  onTestFinished(() => void host.kill());
  host.stdin.end(JSON.stringify(toolEvent({ turn_id: "next" })));
  await gate.pending();
  host.kill("SIGKILL");
  await gate.pending(0);
  const history = await gate.get("/v1/history");
  expect(history.map(({ outcome }) => outcome)).toEqual(["cancelled", "cancelled", "cancelled"]);
});
