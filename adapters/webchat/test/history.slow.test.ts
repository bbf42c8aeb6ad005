import { parseConfig } from "../../../packages/server/src/operator.ts";
import { parse } from "smol-toml";
import { describe, expect, test } from "vitest";
import { useBrowser } from "../../../test/support/browser.ts";
import { config, IN_SHOP, makeHistory, PHONE, returnTo, signedIn, useGate } from "./rig.ts";

const newPage = useBrowser();
const rowsOf = (page) => page.locator(".history > li");

describe("over 300 past calls", () => {
  let read = 0;
  async function work(gate, calls) {
    for (let left = calls; left > 0; left--) {
      await gate.ask({ args: { command: `cat file-${++read}.txt` }, ...IN_SHOP }).verdict;
    }
  }
  const gate = useGate(config, (started) => work(started, 300));
  const files = async (page) =>
    (await rowsOf(page).allTextContents())
      .flatMap((row) => /file-(\d+)/.exec(row)?.[1] ?? [])
      .map(Number);

  test("paging back keeps its rows, its place and its open row, while an agent works and a call waits", async () => {
    const { page, queue, show, button } = await signedIn(await newPage(PHONE), gate());
    await queue();
    await work(gate(), 15);
    await show("history");
    for (let pages = 1; pages <= 10; pages++) {
      await expect.poll(() => rowsOf(page).count()).toBe(30 * pages);
      await button("Show earlier").click();
    }
    const oldest = rowsOf(page).filter({ hasText: "file-1.txt" });
    await oldest.locator("summary").click();
    await oldest.getByText("cat file-1.txt").waitFor();
    const before = await oldest.boundingBox();

    await work(gate(), 40);
    const refreshed = page.waitForResponse("**/v1/grants");
    await returnTo(page);
    await refreshed;
    expect(await oldest.boundingBox()).toEqual(before);

    await page.evaluate(() => scrollTo(0, 0));
    await expect
      .poll(() => files(page))
      .toEqual(Array.from({ length: read }, (_, at) => read - at));
    expect(await oldest.getByText("cat file-1.txt").isVisible()).toBe(true);
  });

  test("twelve waiting calls hide no history, and one that was just decided is on top", async () => {
    const { page, queue, show } = await signedIn(await newPage(PHONE), gate());
    const calls = [await queue({ args: { command: "./deploy oldest" } })];
    await work(gate(), 35);
    while (calls.length < 13)
      calls.push(await queue({ args: { command: `./deploy ${calls.length}` } }));
    await show("history");
    await expect.poll(() => files(page)).toHaveLength(30);
    await gate().allow(calls[0].id);
    await expect
      .poll(() => rowsOf(page).first().textContent())
      .toMatch(/deploy oldest.*Allowed onceby owner/);
  });

  test("a long call that nobody saw says that it is cut, with its size and digest", async () => {
    const args = { command: "cat notes.txt", description: "Reads. ".repeat(3000) };
    const { digest } = await gate().ask({ args, ...IN_SHOP }).verdict;
    const { page, show } = await signedIn(await newPage(PHONE), gate());
    await show("history");
    const row = rowsOf(page).first();
    // A closed row says so too, since a real gate's history keeps the calls made in practice.
    await row.getByText("Practice", { exact: true }).waitFor();
    await row.getByText("Cut", { exact: true }).click();
    await expect.poll(() => row.textContent()).toMatch(/only the start.*21,044 bytes/);
    expect(await row.textContent()).toContain(digest);
  });
});

describe("after a day's work", () => {
  const gate = useGate(config, makeHistory);

  test("a search answers who decided a call, when and why", async () => {
    const { page, show } = await signedIn(await newPage({ timezoneId: "Asia/Tokyo" }), gate());
    await show("history");
    await page.getByRole("searchbox").fill("  FORCE origin ");
    await expect.poll(() => rowsOf(page).count()).toBe(1);
    const [{ decidedAt }] = await gate().get("/v1/history?outcome=denied");
    expect(await rowsOf(page).locator("time").getAttribute("datetime")).toBe(
      new Date(decidedAt).toISOString(),
    );
    expect(await rowsOf(page).textContent()).toMatch(/Force-pushes to origin main.*Deniedby owner/);
    await rowsOf(page).locator("summary").click();
    for (const text of [
      "The release branch was rebased.",
      "telegram:4711",
      "Open a pull request",
    ]) {
      await rowsOf(page).getByText(text).waitFor();
    }
    await page.reload();
    await expect.poll(() => rowsOf(page).count()).toBe(1);
  });

  test("each filter narrows the list, and an empty result says so", async () => {
    const { page, show, button } = await signedIn(await newPage(), gate());
    await show("history");
    const choose = (name, label) => page.getByRole("combobox", { name }).selectOption({ label });
    const shown = () => page.locator(".history .what").allTextContents();
    for (const [name, label, expected] of [
      ["Outcome", "Trusted", ["npm test"]],
      ["Outcome", "All that did not", ["README.md", "Force-pushes"]],
      ["Effect", "Installs", ["pino", "hono", "zod"]],
      ["Agent", "release-bot", ["Force-pushes"]],
    ]) {
      await choose(name, label);
      await expect.poll(shown).toEqual(expected.map((text) => expect.stringContaining(text)));
      await button("Clear filters").click();
    }
    await choose("Time", "Last hour");
    await expect.poll(shown).toHaveLength(8);
    await choose("Time", "Dates…");
    await page.getByLabel("To", { exact: true }).fill("2001-01-01");
    await page.getByText("Nothing matches.").waitFor();
  });

  test("the chart counts cards and passes, and a shape's rule can be copied into a config", async () => {
    const permissions = ["clipboard-read"];
    const { page, show } = await signedIn(await newPage({ permissions }), gate());
    await show("activity");
    await expect.poll(() => page.locator(".totals dd").allTextContents()).toEqual(["5", "2", "1"]);
    expect(await page.locator(".bars > div").count()).toBe(14);

    await page.getByRole("button", { name: "Copy the rule for npm install zod" }).click();
    const rule = await page.evaluate(() => navigator.clipboard.readText());
    const { shapes } = await gate().get("/v1/stats/shapes?top=20");
    expect(rule).toBe(shapes.find(({ text }) => text === "npm install zod").rule.trim());
    expect(parseConfig(parse(rule)).rules).toHaveLength(1);

    await page.getByText("Show the numbers").click();
    await page.getByRole("row").filter({ hasNotText: /000$/ }).getByRole("link").first().click();
    await rowsOf(page).filter({ hasText: "owner resumed" }).waitFor();
  });

  test("a rule that would pass more than its shape says so", async () => {
    for (const call of [
      { args: { command: "docker compose up" } },
      { tool: "list_invoices", args: {} },
    ]) {
      await gate().deny(await gate().ask({ ...call, ...IN_SHOP }).id);
    }
    const { page, show } = await signedIn(await newPage(), gate());
    await show("activity");
    const shape = (hasText) => page.locator(".shapes li").filter({ hasText });
    await shape("docker compose up").getByText("with any more words after it").waitFor();
    await shape("list_invoices").getByText("with any arguments").waitFor();
    expect(await shape("npm install zod").locator(".warning").count()).toBe(0);
  });

  test("a list that the gate cannot give says so, never that it is empty, and can be tried again", async () => {
    const page = await newPage();
    const error = { code: "STORE_FAILED", message: "The store failed." };
    await page.route(/v1\/(history|grants|pauses|stats|sign-ins)/, (route) =>
      route.fulfill({ status: 503, json: { error } }),
    );
    const { show } = await signedIn(page, gate());
    const problemIn = (id) =>
      page.locator(`#${id}`).getByText("could not be loaded. The gate cannot reach its database");
    for (const [screen, ...lists] of [
      ["inbox", "grants", "pauses"],
      ["activity", "activity", "shapes"],
      ["settings", "devices"],
      ["history", "history"],
    ]) {
      await show(screen);
      for (const id of lists) await problemIn(id).waitFor();
    }
    expect(await page.getByText(/Nothing is trusted|No call has ended/).count()).toBe(0);
    await page.unrouteAll();
    await page.getByRole("button", { name: "Try again" }).dispatchEvent("click");
    await rowsOf(page).first().waitFor();
  });
});
