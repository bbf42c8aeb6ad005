import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { accessibilityFaults, press, scanScreen, useBrowser } from "./support/browser.ts";
import { startGate } from "./support/gate.ts";
import { SOURCE_MAIN } from "./support/programs.ts";

const newPage = useBrowser();

async function signedIn() {
  const [gate, page] = await Promise.all([
    startGate({ ownProcess: true, main: SOURCE_MAIN }),
    newPage(),
  ]);
  await page.goto(gate.signInLink);
  await page.locator(".status[data-state=online]").waitFor();
  return { gate, page, button: (name) => page.getByRole("button", { name, exact: true }) };
}

test("from the printed link, a newcomer denies one sample and verifies another", async () => {
  const { gate, page, button } = await signedIn();
  expect(page.url()).toBe(`${gate.url}/`);
  await page.getByRole("button", { name: /sample/i }).click();
  await press(button("Deny"));
  await page.locator("article[data-state=denied]").waitFor();

  await page.getByRole("button", { name: /sample/i }).click();
  await press(button("Verify and trust this same call · 30 min"));
  await press(button("Simulate scan"));
  await expect.poll(() => page.locator("#guide li.done, .guide li.done").count()).toBe(2);
  await page.getByRole("button", { name: /^Revoke/ }).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);

  await press(page.getByRole("button", { name: /^Revoke/ }));
  await expect.poll(() => gate.get("/v1/grants")).toEqual([]);

  const stranger = await newPage();
  await stranger.goto(gate.signInLink);
  await stranger.getByRole("alert").waitFor();
  expect(await stranger.getByRole("article").count()).toBe(0);
});

test("a real command is released by the QR that a camera reads from the page", async () => {
  const { gate, page, button } = await signedIn();
  const command = gate.start(["run", "--practice", "--", "touch", "marker"], { main: SOURCE_MAIN });
  await page.getByRole("article", { name: "touch marker" }).waitFor();
  await press(button("Verify once"));
  await expect.poll(() => scanScreen(page)).toMatch(/^http:\/\/127\.0\.0\.1/);

  const phone = await newPage({ viewport: { width: 390, height: 800 } });
  await phone.goto(await scanScreen(page));
  expect(existsSync(join(gate.cwd, "marker"))).toBe(false);
  await phone.getByRole("button", { name: "Approve" }).click();
  expect(await command.done).toMatchObject({ status: 0 });
  expect(existsSync(join(gate.cwd, "marker"))).toBe(true);
});
