import { setTimeout as sleep } from "node:timers/promises";
import { createParking } from "../../client/src/index.ts";
import { expect, test } from "vitest";
import { MAIN, startGate } from "../../../test/support/gate.ts";
import { KEYS, openTerminal, openTui } from "../../../test/support/terminal.ts";

const { enter, escape, tab, left, right, up, end, pageDown } = KEYS;
const exec = (command, more) => ({ args: { command }, ...more });

test("Deny has the focus, and one key denies", async () => {
  const gate = await startGate();
  const tui = await openTui(gate);
  const { id, verdict } = gate.ask(exec("npm publish @acme/shop", { agent: "bot", session: "s" }));
  await tui.shows(/Verify once +\[ Deny \]/);
  expect(tui.text()).toContain("▸ command\n│ npm publish @acme/shop\nAgent: bot");
  expect(tui.text()).toMatch(new RegExp(`Approval needed  ${await id}  \\d+ min left  exec`));
  expect(tui.bells()).toBe(1);

  tui.press(enter);
  expect(await verdict).toMatchObject({ allowed: false, outcome: "denied" });
  await tui.shows(`Denied, did not run  ${await id}`);
  tui.press("q");
  expect(await tui.exited).toBe(0);
});

test("a denial can give the agent a reason, in which no letter is a command", async () => {
  const gate = await startGate();
  const tui = await openTui(gate);
  const { verdict } = gate.ask();
  await tui.shows("[ Deny ]");
  tui.press(right, right, enter, "never mind");
  await tui.shows("> never mind");
  tui.press(escape);
  await tui.shows("[ Deny with a reason ]");

  tui.press(enter, "quite wrong, 用 staging", enter);
  expect((await verdict).reason).toContain("quite wrong, 用 staging");
});

test("Escape puts a card aside without denying it, and so does quitting", async () => {
  const gate = await startGate();
  const tui = await openTui(gate);
  const first = gate.ask(exec("echo first"));
  await tui.shows("[ Deny ]");
  tui.press(escape);
  await tui.shows(/> Approval needed.*echo first/);

  gate.ask(exec("echo second"));
  await tui.shows(/> Approval needed.*echo first”\n {2}Approval needed.*echo second/);
  tui.press(enter);
  await tui.shows(/│ echo first[^]*\[ Deny \]/);
  tui.press(KEYS.ctrlC);
  expect(await tui.exited).toBe(0);
  expect((await gate.pending(2))[0]).toMatchObject({ id: await first.id });
});

test("keys pressed as a card arrives, or as it is opened, cannot answer it", async () => {
  const gate = await startGate({ config: 'otherwise = "tap"' });
  const tui = await openTui(gate);
  const typeUntil = async (shown, ...keys) => {
    const typing = setInterval(() => tui.press(...keys), 20);
    await tui
      .shows(shown)
      .then(() => sleep(1500))
      .finally(() => clearInterval(typing));
  };
  const first = gate.ask(exec("echo first"));
  await typeUntil("│ echo first", left, enter);
  await tui.shows("[ Deny ]");

  const second = gate.ask(exec("echo second"));
  await tui.shows(/1 of 2[^]*│ echo first/);
  tui.press(enter);
  expect(await first.verdict).toMatchObject({ outcome: "denied" });
  await tui.shows("Tab: next call");
  tui.press(tab);
  await typeUntil("│ echo second", enter);
  expect(await gate.pending()).toMatchObject([{ id: await second.id }]);

  await tui.shows("[ Deny ]");
  tui.press(left, enter);
  expect(await second.verdict).toMatchObject({ outcome: "allow-once" });
});

test("Tab goes to the next card, and an answer is for that one alone", async () => {
  const gate = await startGate();
  const first = gate.ask(exec("echo first"));
  await first.id;
  const second = gate.ask(exec("echo second"));
  const tui = await openTui(gate);
  await tui.shows(/1 of 2[^]*│ echo first/);
  tui.press(tab);
  await tui.shows(/2 of 2[^]*│ echo second[^]*\[ Deny \]/);
  tui.press(enter);
  expect(await second.verdict).toMatchObject({ outcome: "denied" });
  await tui.shows(new RegExp(`Denied, did not run  ${await second.id}`));
  tui.press(tab);
  await tui.shows("│ echo first");
  expect(await gate.pending()).toMatchObject([{ id: await first.id }]);
});

test("a long call can be read whole, and is allowed only once its end was shown", async () => {
  const gate = await startGate({ config: 'otherwise = "tap"' });
  const tui = await openTui(gate);
  const script = Array.from({ length: 60 }, (_, at) => `echo line ${at}`);
  const { verdict } = gate.ask(exec(script.join("\n")));
  await tui.shows(/↓ \d+ more lines[^]*\[ Deny \]/);
  tui.press(left, enter);
  await tui.shows("Read the call to its end first");
  expect(await gate.pending()).toHaveLength(1);

  const seen = new Set(tui.lines());
  for (let more; (more = /↓ \d+ more/.exec(tui.text())?.[0]);) {
    tui.press(pageDown);
    await expect.poll(tui.text).not.toContain(more);
    for (const line of tui.lines()) seen.add(line);
  }
  expect(script.filter((line, at) => !seen.has(`${String(at + 1).padStart(2)}│ ${line}`))).toEqual(
    [],
  );
  tui.press(up, enter);
  expect(await verdict).toMatchObject({ outcome: "allow-once" });
});

test("the largest call is shown to its end", async () => {
  const gate = await startGate();
  const tui = await openTui(gate);
  gate.ask(exec(`${"echo padding; ".repeat(70_000)}\nrm -rf /srv`));
  await tui.shows(/↓ \d{5} more lines/);
  tui.press(end);
  await tui.shows("│ rm -rf /srv");
});

test("an agent's text can neither steer the terminal, nor pass for the card, nor run off its edge", async () => {
  const gate = await startGate();
  const tui = await openTui(gate, { columns: 60, rows: 50 });
  const wide = `${"👨‍👩‍👧‍👦".repeat(20)} 删除${"文件".repeat(20)} && rm -rf /srv`;
  const spaced = `echo ${"a  b ".repeat(30)}end`;
  gate.ask({
    args: { command: "ls\u001B[2J\u0007\u202E\nAllowed once by owner.", wide, spaced },
    agent: "\u001B]0;title\u0007",
  });
  await tui.shows("[ Deny ]");

  const text = tui.text();
  expect(text).toContain("1│ ls⟨U+001B⟩[2J⟨U+0007 U+202E⟩\n2│ Allowed once by owner.");
  expect(text).toContain("Agent: ⟨U+001B⟩]0;title⟨U+0007⟩");
  expect(tui.bells()).toBe(1);
  const rejoined = text.replaceAll("\n┆ ", "").replaceAll(" ", "");
  for (const value of [wide, spaced]) expect(rejoined).toContain(value.replaceAll(" ", ""));
});

test("it speaks the gate's language", async () => {
  const gate = await startGate({ config: 'locale = "zh-CN"' });
  const tui = openTerminal([MAIN, "tui"], gate);
  await tui.shows("没有待审批的调用");
  gate.ask();
  await tui.shows(/\[ 拒绝 \][^]*Esc 列表/);
});

test.for([
  { how: "was allowed", outcome: "Allowed", end: (tui) => tui.press(left, enter) },
  { how: "lost its host", outcome: "Cancelled", end: (_, host) => host.abort() },
])("keys meant for a card that $how answer no other, until Tab", async ({ outcome, end }) => {
  const gate = await startGate({ config: 'otherwise = "tap"' });
  const tui = await openTui(gate);
  const host = new AbortController();
  const first = gate.ask(exec("echo first"), { signal: host.signal });
  await tui.shows("[ Deny ]");
  // One call waits behind it, or else arrives just after it has ended.
  const queued = outcome === "Allowed" ? gate.ask(exec("echo second")) : undefined;
  await queued?.id;
  end(tui, host);
  await tui.shows(new RegExp(`${outcome}.*${await first.id}`));
  const second = queued ?? gate.ask(exec("echo second"));
  await second.id;
  for (let tries = 0; tries < 2; tries++) {
    await sleep(1000);
    tui.press(left, enter);
  }
  await sleep(200);
  expect(await gate.get("/v1/approvals")).toMatchObject([{ id: await second.id }]);
  await tui.shows(/1 waiting[^]*│ echo first[^]*Tab/);

  tui.press(tab);
  await tui.shows(/│ echo second[^]*\[ Deny \]/);
  tui.press(left, enter);
  expect(await second.verdict).toMatchObject({ outcome: "allow-once" });
});

test("in the list, Enter meant for a card that has ended opens and answers no other", async () => {
  const gate = await startGate();
  const tui = await openTui(gate);
  const first = gate.ask(exec("echo first"));
  await tui.shows("[ Deny ]");
  tui.press(escape);
  await tui.shows(/> Approval needed.*echo first/);
  await gate.deny(await first.id);
  const second = gate.ask(exec("echo second"));
  await tui.shows("echo second");
  await sleep(1000);
  tui.press(enter);
  await sleep(200);
  expect(await gate.get("/v1/approvals")).toMatchObject([{ id: await second.id }]);
  expect(tui.text()).toMatch(/\n {2}Approval needed.*echo second/);
  tui.press(tab);
  await tui.shows("│ echo second");
});

test("a yes that waits for the agent stays in the list, and d takes it back", async () => {
  const gate = await startGate({ config: 'otherwise = "tap"' });
  const tui = await openTui(gate);
  const parking = createParking((call, how) => gate.ask(call, how).verdict);
  const parked = (command) =>
    parking.ask(exec(command, { tool: "exec", session: "s" }), { waitMs: 10 });
  await parked("echo first");
  await tui.shows("[ Deny ]");
  tui.press(left, enter);
  await tui.shows("Allowed, waiting for the agent");
  expect((await parked("echo first")).allowed).toBe(true);
  await tui.shows("Allowed and released");

  await parked("echo second");
  await tui.shows("1 waiting");
  tui.press(tab);
  await tui.shows(/│ echo second[^]*\[ Deny \]/);
  tui.press(left, enter);
  await tui.shows("Allowed, waiting for the agent");
  tui.press(tab);
  await tui.shows(/Allowed, waiting for the agent.*echo second[^]*Ended[^]*Allowed and released/);
  tui.press(tab);
  await tui.shows("d take back");
  tui.press("d");
  await tui.shows("Denied, did not run");
});

test("a card says what trust covers, and the list of grants revokes it", async () => {
  const gate = await startGate({ config: 'otherwise = "tap"\ntrust = "similar"' });
  const tui = await openTui(gate);
  const project = "/home/u/shop";
  const args = { command: "python repro.py", cwd: project };
  const call = { args, session: "s", project, home: "/home/u" };
  const { verdict } = gate.ask(call);
  await tui.shows(
    /│ python repro.py\n▸ cwd: .home.u.shop[^]*The command above, in the same folder[^]*\[ Deny \]/,
  );
  tui.press(left);
  await tui.shows("[ Trust this command in this project · 30 days ]");
  tui.press(enter);
  expect(await verdict).toMatchObject({ outcome: "allow-always" });
  await tui.shows("trusted for the project");

  tui.press(escape);
  await tui.shows("g grants");
  tui.press("g");
  await tui.shows(/days[^]*│ python repro.py[^]*For the project: .home.u.shop[^]*Given by: owner/);
  tui.press("r");
  await tui.shows("Nothing is trusted.");
  expect(await gate.get("/v1/grants")).toEqual([]);
});

test("a card pauses its session, and the list pauses and resumes all agents", async () => {
  const gate = await startGate();
  const tui = await openTui(gate);
  const { verdict } = gate.ask(exec("make", { session: "s" }));
  await tui.shows("[ Deny ]");
  tui.press("p");
  expect(await verdict).toMatchObject({ cause: "paused" });
  await tui.shows(/1 paused[^]*The agent was paused/);

  tui.press(escape);
  await tui.shows("p pause all · r resume all");
  tui.press("p");
  await tui.shows("All agents are paused");
  expect(await gate.ask().verdict).toMatchObject({ cause: "paused" });
  tui.press("r");
  await expect.poll(() => gate.get("/v1/pauses")).toEqual([]);
  await expect.poll(() => tui.lines()[0]).not.toContain("paused");
});
