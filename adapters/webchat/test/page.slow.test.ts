import { createParking } from "../../../packages/client/src/index.ts";
import { expect, onTestFinished, test } from "vitest";
import {
  accessibilityFaults,
  press,
  scanScreen,
  useBrowser,
} from "../../../test/support/browser.ts";
import { embedWebchat } from "./embedded.ts";

const newPage = useBrowser();
const DIFF = "--- a/app.ts\n+++ b/app.ts\n@@ -1 +1 @@\n-const retries = 1;\n+const retries = 3;\n";

async function opened({ locale, otherwise, ...options } = {}) {
  const page = await newPage(options);
  const chat = await embedWebchat({ locale, otherwise });
  onTestFinished(() => chat.close());
  await chat.open(page);
  const button = (name) => page.getByRole("button", { name, exact: true });
  const cards = page.getByRole("article");
  /** What a screen reader calls each card. */
  const names = async () =>
    [...(await page.locator("body").ariaSnapshot()).matchAll(/- '?article "(.*)"/g)].map(
      ([, name]) => name,
    );
  return { ...chat, page, button, cards, names };
}

test("scanning the QR on the screen releases the call, and the card says so", async () => {
  const { page, ask, button, cards, practice } = await opened();
  const verdict = ask();
  await press(button("Verify once"));
  const link = await page.getByRole("link", { name: "practice phone" }).getAttribute("href");
  await expect.poll(() => scanScreen(page)).toBe(link);
  await practice.scan({ link });
  expect(await verdict).toMatchObject({ allowed: true, outcome: "allow-once" });
  await cards.getByText("Allowed once by owner").waitFor();
  expect(await cards.locator("button, img, a").count()).toBe(0);
});

test("a rejection on the practice phone leaves a retry, which Simulate scan completes", async () => {
  const { page, ask, button, cards } = await opened();
  const verdict = ask();
  await press(button("Verify once"));
  const [phone] = await Promise.all([
    page.context().waitForEvent("page"),
    page.getByRole("link", { name: "practice phone" }).click(),
  ]);
  await phone.getByRole("button", { name: "Reject" }).click();
  await cards.getByText("Not verified, still waiting").waitFor();
  await expect.poll(() => cards.getByRole("img").count()).toBe(0);
  await press(button("Verify once"));
  await press(button("Simulate scan"));
  expect((await verdict).allowed).toBe(true);
});

test("by keyboard alone, a linked card is denied with a reason that the agent is told", async () => {
  const { page, ask, cards, gate } = await opened();
  void ask({ tool: "first" });
  const verdict = ask({ tool: "second" });
  await cards.nth(1).waitFor();
  await page.goto(`${page.url()}#approval=${gate.pending()[1].id}`);
  await page.locator("article:focus", { hasText: "second" }).waitFor();
  for (const key of ["Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await page.keyboard.type("use staging\n");
  expect(await verdict).toMatchObject({
    outcome: "denied",
    reason: expect.stringContaining("use staging"),
  });
  await page.locator("article[data-state=denied]:focus-within").waitFor();
});

test("markup stays text, unseen characters show, and a long call is whole", async () => {
  const { page, ask, cards } = await opened({ viewport: { width: 320, height: 640 } });
  const markup = '<img src=x onerror="alert(1)"><a href="/x">x</a>';
  const long = `${"0123456789".repeat(20_000)}; the end`;
  void ask({ agent: markup, reason: markup, args: { [markup]: `${markup}\u202E`, long } });
  const text = await cards.textContent();
  expect(text).toContain(`${markup}⟨U+202E⟩`);
  expect(text).toContain(long);
  expect(await cards.locator("img, a").count()).toBe(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(320);
});

test("a button that has just moved takes no click until it has stood still", async () => {
  const { page, ask, cards, gate } = await opened({ viewport: { width: 1280, height: 1200 } });
  const host = new AbortController();
  void ask({ tool: "first" }, { signal: host.signal });
  const verdict = ask({ tool: "second" });
  const deny = cards
    .filter({ hasText: "second" })
    .getByRole("button", { name: "Deny", exact: true });
  await deny.click({ trial: true });
  const sent = [];
  page.on("request", (request) => request.method() === "POST" && sent.push(request.url()));
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 20_000);
  host.abort();
  await cards.getByText("Cancelled, did not run").waitFor();
  await page.getByRole("button", { name: "Next call" }).click();
  const { x, y } = await deny.boundingBox();
  await page.mouse.click(x + 10, y + 10);
  await page.clock.resume();
  await deny.click({ trial: true });
  expect([sent, gate.pending().length]).toEqual([[], 1]);
  await deny.click();
  expect((await verdict).outcome).toBe("denied");
});

test("the page says when it is offline, then reconnects and catches up", async () => {
  const { page, ask, cards, names, gate, goDown, comeBack } = await opened();
  void ask({ tool: "first" });
  await cards.waitFor();
  goDown();
  await page.getByRole("alert").getByText("out of reach").waitFor();
  await gate.deny({ id: gate.pending()[0].id, approver: "owner" });
  void ask({ tool: "second" });
  comeBack();
  await expect
    .poll(names)
    .toEqual(["Denied, did not run Calls first", "Approval needed Calls second"]);
  expect(await page.getByRole("alert").count()).toBe(0);
  expect(await page.title()).toBe("(1) Countersign");
});

test("the command box answers a command, and a casual yes allows nothing", async () => {
  const { page, ask, cards, gate } = await opened();
  void ask();
  await cards.waitFor();
  const box = page.getByRole("textbox", { name: "Command" });
  await box.fill("yes");
  await box.press("Enter");
  await expect.poll(() => page.getByRole("log").textContent()).toMatch(/^yes.*\/agentkit/s);
  await box.fill("/agentkit approvals");
  await box.press("Enter");
  await expect.poll(() => page.getByRole("log").textContent()).toContain(gate.pending()[0].id);
});

test.for([
  { colorScheme: "light", locale: "en", viewport: { width: 1280, height: 800 } },
  { colorScheme: "dark", locale: "zh-CN", viewport: { width: 375, height: 700 } },
])("axe finds no fault in $colorScheme, in $locale", async (options) => {
  const { page, ask, cards } = await opened(options);
  void ask({ tool: "apply_patch", args: { patch: DIFF }, session: "s1", reason: "Flaky network" });
  await cards.getByRole("button").first().click();
  await cards.getByRole("link").waitFor();
  await cards.getByRole("button").last().click();
  expect(await cards.locator(".added").allTextContents()).toContain("+const retries = 3;\n");
  expect(await accessibilityFaults(page)).toEqual([]);
});

test("a card that arrives in the background raises a notification of what it does, with no secret", async () => {
  const { page, ask, cards } = await opened();
  await page.evaluate(() => {
    // A headless browser always has the focus, and has no desktop to notify.
    document.hasFocus = () => false;
    window.raised = [];
    window.Notification = class extends EventTarget {
      static permission = "granted";
      constructor(title, { body }) {
        super();
        window.raised.push([title, body]);
      }
      close() {}
    };
  });
  void ask({ tool: "exec", args: { command: "mysql -phunter2pw shop" } });
  await cards.waitFor();
  void ask({ tool: "exec", args: { command: "./login --password swordfish" } });
  await cards.getByRole("heading", { name: "swordfish" }).waitFor();
  expect(await page.evaluate(() => window.raised)).toEqual([
    ["Runs “mysql -p[masked] shop”", "Approval needed"],
    ["Runs “./login --password [masked]”", "Approval needed"],
  ]);
});

test("mounted by itself, the page says which lists it lacks, and shows no fault", async () => {
  const { page } = await opened();
  const lacking = page.getByText("This gate does not show this here.").filter({ visible: true });
  await expect.poll(() => lacking.count()).toBe(2);
  await page.getByRole("link", { name: "Settings" }).click();
  await expect.poll(() => lacking.count()).toBe(3);
  expect(await page.getByText("could not be loaded").count()).toBe(0);
});

test("a yes that waits for the agent outlasts Clear and a reload, and then says what came of it", async () => {
  const { page, ask, cards, names, button, gate } = await opened({ otherwise: "tap" });
  const parking = createParking(ask);
  const parked = (tool) => parking.ask({ tool, args: {}, session: "s" }, { waitMs: 10 });
  for (const tool of ["first", "second"]) expect((await parked(tool)).outcome).toBe("parked");
  void ask({ tool: "third" });
  await cards.nth(2).waitFor();
  for (const at of [0, 1, 2]) await press(cards.nth(at).getByText("Allow once"));

  const held = ["first", "second"].map((tool) => `Allowed, waiting for the agent Calls ${tool}`);
  await expect.poll(names).toEqual([...held, "Allowed Calls third"]);
  await button("Clear").click();
  expect(await names()).toEqual(held);
  await page.reload();
  await expect.poll(names).toEqual(held);

  expect((await parked("first")).allowed).toBe(true);
  await press(cards.nth(1).getByRole("button", { name: "Take back" }));
  await expect
    .poll(names)
    .toEqual(["Allowed and released Calls first", "Denied, did not run Calls second"]);
  expect([gate.held(), await cards.getByRole("button").count()]).toEqual([[], 0]);
});

test("on a phone, a card lists what trust covers, and each of its five choices is whole", async () => {
  const { page, ask, button, cards } = await opened({ viewport: { width: 360, height: 740 } });
  const project = "/home/u/shop";
  const command = "npm test && python '<b>repro</b>.py'";
  const verdict = ask({ args: { command, cwd: project }, session: "s", project, home: "/home/u" });
  const trust = cards.locator(".trust");
  await trust.getByText("can run anything").waitFor();
  expect(await trust.locator("pre").allTextContents()).toEqual([
    expect.stringContaining("<b>repro</b>.py"),
  ]);
  const cut = await cards
    .locator(".choices > .decides")
    .evaluateAll((all) => all.map((each) => each.scrollWidth > each.clientWidth));
  expect(cut).toEqual([false, false, false, false, false]);
  expect(await accessibilityFaults(page)).toEqual([]);

  await press(button("Verify and trust all 2 listed in this project · 30 days"));
  await press(button("Simulate scan"));
  expect(await verdict).toMatchObject({ outcome: "allow-always" });
  await cards.getByText("trusted for the project by owner").waitFor();
});

test("a line after many blank ones keeps its number", async () => {
  const { ask, cards } = await opened();
  void ask({ args: { command: "echo a\n\n\n\n\nrm -rf ~/x" } });
  const numbers = await cards
    .locator(".call > .args pre")
    .evaluate((pre) => [...pre.children].map((line) => getComputedStyle(line, "::before").content));
  expect(numbers).toEqual(['"1"', '"6"']);
});

test("on a phone, only a new line has a number, and a copy of the box is the command", async () => {
  const { ask, cards } = await opened({ viewport: { width: 360, height: 740 } });
  const start = "# this is what we would never, ever run:";
  for (const [at, command] of [`${start} rm -rf /srv`, `${start}\n\n\trm -rf /srv`].entries()) {
    void ask({ args: { command } });
    const drawn = await cards
      .nth(at)
      .locator(".call > .args pre")
      .evaluate((pre) => {
        getSelection().selectAllChildren(pre);
        const lines = [...pre.children];
        const numbers = lines.filter(
          (line) => getComputedStyle(line, "::before").content !== "none",
        );
        const wrapMark = Number.parseFloat(getComputedStyle(lines[0], "::after").height) > 0;
        return { copied: getSelection().toString(), numbers: numbers.length, wrapMark };
      });
    expect(drawn).toEqual({ copied: command, numbers: at * 3, wrapMark: true });
  }
});
