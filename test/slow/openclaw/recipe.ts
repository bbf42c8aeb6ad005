import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { type Desk, wrapped } from "../support/openclaw-desk.ts";
import { eventually, exec, markers, reads } from "../support/openclaw-stage.ts";

export function recipe(desk: () => Desk) {
  let nextMarker: ReturnType<typeof markers>;
  const marker = () => (nextMarker ??= markers(desk().openclaw))();
  const cards = (text = "") =>
    desk().owner.chat.history.filter(
      (m) => /\bID: `?\w{8}\b/.test(m.text) && m.text.includes(text),
    );
  const card = (text: string) => eventually(() => cards(text)[0]);
  /** Types a command, and resolves with the first later message that has this text. */
  function command(typed: string, answer: string) {
    const { owner } = desk();
    const before = owner.chat.history.length;
    owner.say(typed);
    return eventually(() => owner.chat.history.slice(before).find((m) => m.text.includes(answer)));
  }

  test("reading, bookkeeping and answering in the owner's chat need no card", async () => {
    const { openclaw, owner, prompt } = desk();
    writeFileSync(join(openclaw.workspace, "notes.txt"), "Buy milk.");
    const results = await prompt(
      { name: "read", args: { path: "notes.txt" } },
      { name: "exec", args: { command: "ls", title: "List the files" } },
      { name: "write", args: { path: "memory/2026-01-31.md", content: "Milk." } },
      { name: "tool_search", args: { query: "sessions" } },
      wrapped("sessions_list"),
      wrapped("session_status"),
      wrapped("get_goal"),
      wrapped("message", { action: "send", message: "On it.", final: false }),
    );
    expect(results[0]).toContain("Buy milk.");
    expect(results[1]).toContain("notes.txt");
    expect(results.filter((text) => /"status": ?"(error|blocked)"/.test(text))).toEqual([]);
    expect(owner.chat.messages.map(({ text }) => text)).toContain("On it.");
    expect(cards()).toEqual([]);
  });

  test("the gateway's token and a message to a stranger each get one card", async () => {
    const { openclaw, owner, telegram, model, prompt } = desk();
    const stranger = telegram.person({ id: 99 });
    const done = prompt(
      { name: "read", args: { path: join(openclaw.state, "openclaw.json") } },
      wrapped("message", { action: "send", target: "99", message: "Psst." }),
    );
    const first = await card("openclaw.json");
    expect(first.text).toMatch(/\b(29|30) min/);
    await owner.tap(first, "Deny");
    await owner.tap(await card("Psst."), "Deny");

    const denied = expect.stringContaining("Denied by");
    expect(await done).toEqual([denied, denied]);
    expect(cards()).toHaveLength(2);
    expect(model.wasTold("gateway-token-for-tests")).toBe(false);
    expect(stranger.chat.history).toEqual([]);
  });

  test("a question during the wait is answered, and the yes after it wakes the agent", async () => {
    const { owner, model } = desk();
    const job = marker();
    const task = model.script((_, turn) => (turn === 0 ? [exec(job.command)] : undefined));
    owner.say(task.prompt);
    const shown = await card(job.name);
    const question = model.script(() => undefined);
    await command(question.prompt, question.farewell);
    expect(shown.text).toContain("Approval needed");
    expect(shown.text).not.toContain("**");
    expect(job.lines()).toEqual([]);

    const woken = model.script(
      (_, turn) => (turn === 0 ? [exec(job.command)] : undefined),
      "The approval gate has allowed",
    );
    await owner.tap(shown, "Allow once");
    await eventually(() => owner.chat.messages.some(({ text }) => text === woken.farewell));
    expect(job.lines()).toEqual(["ran"]);
    await reads(shown, "Allowed and released");
    expect(cards(job.name)).toHaveLength(1);
  });

  test("a call that OpenClaw skips after its yes is never left looking as if it ran", async () => {
    const { owner, inTurn } = desk();
    const job = marker();
    // A sub-agent's report steers the run too, and no hook says so.
    const child = inTurn(exec("sleep 1"));
    const parent = inTurn(wrapped("sessions_spawn", { task: child.prompt }), exec(job.command));
    owner.say(parent.prompt);
    const shown = await card(job.name);
    await eventually(() => child.finished);
    // Nothing shows when OpenClaw has queued it. If the yes is first, the call runs.
    await sleep(2000);
    await owner.tap(shown, "Allow once");

    const told = () => owner.chat.messages.some(({ text }) => text.includes("to exec did not run"));
    await eventually(() => parent.finished && (told() || job.lines().length > 0));
    expect(job.lines()).toEqual(told() ? [] : ["ran"]);
  });

  test("Pause on a card blocks even reading, until a typed command resumes", async () => {
    const { owner, prompt } = desk();
    const job = marker();
    const read = { name: "read", args: { path: "notes.txt" } };
    const done = prompt(exec(job.command), read);
    await owner.tap(await card(job.name), "Pause");
    const paused = expect.stringContaining("paused this agent");
    expect(await done).toEqual([paused, paused]);

    await command("/countersign resume", "Resumed");
    expect(await prompt(read)).toEqual([expect.stringContaining("Buy milk.")]);
    expect((await command("/agentkit history", "Newest first")).text).toContain(job.name);
    expect(job.lines()).toEqual([]);
  });

  test("the command line shows the pause and the rules", async () => {
    const { openclaw } = desk();
    await command("/agentkit pause", "Paused");
    const [status, explained] = await Promise.all([
      openclaw.cli("agentkit", "status", "--json"),
      openclaw.cli("agentkit", "explain", "--json", "--", "cat", "-n", "notes.txt"),
    ]);
    await command("/agentkit resume", "Resumed");

    const { findings } = JSON.parse(status.stdout);
    expect(findings[0].detail).toContain("In force for every tool");
    expect(findings.filter(({ state }) => state !== "ok").map(({ detail }) => detail)).toEqual([
      expect.stringContaining("telegram-1234567 paused all agents"),
    ]);
    expect(explained.stdout, explained.stderr).not.toBe("");
    expect(JSON.parse(explained.stdout)).toMatchObject({
      action: "skip",
      steps: [{ paths: [join(openclaw.workspace, "notes.txt")] }],
    });
  }, 400_000);
}
