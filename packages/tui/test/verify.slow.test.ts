import { qrForTerminal } from "../../call/src/qr.ts";
import { expect, test } from "vitest";
import { QrLayout } from "../src/qr-layout.ts";
import { startGate } from "../../../test/support/gate.ts";
import { KEYS, openTui } from "../../../test/support/terminal.ts";

const { enter, left } = KEYS;
const LARGE = { columns: 120, rows: 36 };

/** The link in the QR code, once there is one other than `old`. */
async function scanned(tui, old) {
  await expect.poll(() => tui.scan("dark") ?? old).not.toBe(old);
  return tui.scan("dark");
}

test("the QR code scans on a light and on a dark terminal, and its proof releases the call", async () => {
  const gate = await startGate({ config: 'trust = "tool"' });
  const tui = await openTui(gate, LARGE);
  const { verdict } = gate.ask({ session: "s" });
  await tui.shows("[ Deny ]");
  tui.press(left, left, enter, enter);
  const link = await scanned(tui);
  expect(tui.scan("light")).toBe(link);
  await tui.shows(/If the app shows a number, it must be: \d{4}/);
  expect((await gate.pending())[0].attempts).toHaveLength(1);

  await gate.scan(link);
  expect(await verdict).toMatchObject({ allowed: true, outcome: "allow-once" });
  await tui.shows("Allowed once by owner");
  expect(tui.text()).not.toMatch(/█|http/);
  expect(await gate.get("/v1/grants")).toEqual([]);
});

test("a failed attempt gives its cause, and Enter tries again with a new code", async () => {
  const gate = await startGate();
  const tui = await openTui(gate, LARGE);
  const { verdict } = gate.ask();
  await tui.shows("[ Deny ]");
  tui.press(left, enter);
  const first = await scanned(tui);
  await gate.scan(first, { answer: "reject" });
  await tui.shows(/declined on the phone[^]*Verify again to retry[^]*\[ Verify once \]/);
  expect(tui.scan("dark")).toBeUndefined();

  tui.press(enter);
  await gate.scan(await scanned(tui));
  expect(await verdict).toMatchObject({ outcome: "allow-once" });
});

test("Verify and trust, with a simulated scan, lets the next such call through", async () => {
  const gate = await startGate({ config: 'trust = "tool"' });
  const tui = await openTui(gate);
  const { verdict } = gate.ask({ session: "s" });
  await tui.shows("[ Deny ]");
  tui.press(left, enter);
  await tui.shows("Simulate scan");
  tui.press(left, left, enter);
  expect(await verdict).toMatchObject({ outcome: "allow-always" });
  expect(await gate.ask({ session: "s" }).verdict).toMatchObject({ outcome: "granted" });
});

test("a window too small for the code names a size at which it scans, and quitting leaves none", async () => {
  const gate = await startGate();
  const tui = await openTui(gate, { columns: 70, rows: 20 });
  gate.ask();
  await tui.shows("[ Deny ]");
  tui.press(left, enter);
  await tui.shows("The QR code needs a window of");
  expect(tui.text()).not.toContain("█");

  const [, columns, rows] = /(\d+) × (\d+)/.exec(tui.text()).map(Number);
  tui.resize(columns, rows);
  const link = await scanned(tui);
  expect(tui.scan("light")).toBe(link);
  await tui.shows(/If the app shows[^]*\[ Verify once \][^]*Deny/);
  tui.resize(58, 50);
  await expect
    .poll(() => tui.lines().findIndex((line) => line.startsWith("Countersign")))
    .toBeGreaterThan(20);
  expect(tui.scan("dark")).toBe(link);

  tui.press("q");
  expect(await tui.exited).toBe(0);
  expect(tui.text().trim()).toBe("");
});

test("the code for World's own link fits a standard window", () => {
  const key = encodeURIComponent(`${"k+y/".repeat(5)}${"Key".repeat(7)}ey=`);
  const link = `https://world.org/verify?t=wld&i=54eb639e-b011-40f7-b733-8f9c66e8b63e&k=${key}`;
  const panel = (_, height, warning = "") => Array.from({ length: height }, () => warning);
  const rows = new QrLayout(qrForTerminal).rows(link, { columns: 80, rows: 24 }, panel, "en");
  expect(rows.map((row) => row.trimEnd())).toEqual(qrForTerminal(link, 1));
});

test("a line after many blank ones keeps its number", async () => {
  const gate = await startGate();
  const tui = await openTui(gate);
  gate.ask({ args: { command: "echo a\n\n\n\n\nrm -rf ~/x" } });
  await tui.shows("6│ rm -rf ~/x");
  expect(tui.text()).toContain("1│ echo a⟨U+000A ×4⟩");
});

test("a usual practice card fits 80 × 24, with its lines numbered and its tabs marked", async () => {
  const gate = await startGate();
  const tui = await openTui(gate);
  const args = { command: "python repro.py \\\n\t--fast", cwd: "/home/u/shop" };
  gate.ask({
    args,
    agent: "main",
    session: "s",
    reason: "To see the crash",
    project: args.cwd,
    home: "/home/u",
  });
  await tui.shows("[ Deny ]");
  expect(tui.text()).toMatch(/1│ python repro.py \\\n2│ ⇥ +--fast\n[^]*in this project/);
  expect(tui.text()).not.toContain("more line");
  expect(tui.text().match(/practice/gi)).toHaveLength(1);
});
