import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import jsQR from "jsqr";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";
import { afterAll, beforeEach, expect, onTestFinished } from "vitest";

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)))
  .find((path) => existsSync(path));

/**
 * Each new profile would load the address bar's two pop-ups and a spare renderer, which cost twice
 * what its page does. Chromium reads only the last such list, so the rest repeats Playwright's.
 */
const FEATURES_OFF = `WebUIOmniboxPopup WebUIOmniboxAimPopup WebUIOmniboxFullPopup
  SpareRendererForSitePerProcess
  AimEnabled AvoidCorsURLLoaderRestartOnRedirect AvoidUnnecessaryBeforeUnloadCheckSync
  DestroyProfileOnBrowserClose HttpsFirstBalancedModeAutoEnable HttpsUpgrades LensOverlay MediaRouter
  NetworkTimeServiceQuerying OptimizationHints PaintHolding PreconnectToSearch
  SuppressFullscreenFromUnfocusedView ThirdPartyStoragePartitioning`.split(/\s+/);

/** One Chromium for a test file. Returns a function that opens a page in a fresh profile. */
export function useBrowser() {
  let browser;
  beforeEach(({ skip }) => {
    if (executablePath) return;
    if (process.env.CI) throw new Error("Chromium is not on PATH. Install it.");
    skip("Chromium is not on PATH");
  });
  afterAll(async () => (await browser)?.close());

  return async function newPage(options = {}) {
    browser ??= chromium.launch({
      executablePath,
      args: [
        "--disable-background-networking",
        // With no graphics card, Chromium would emulate one.
        "--disable-gpu",
        `--disable-features=${FEATURES_OFF.join()}`,
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
      ],
    });
    const context = await (await browser).newContext(options);
    const crashes = [];
    context.on("weberror", (event) => crashes.push(event.error().message));
    onTestFinished(async () => {
      await context.close();
      expect(crashes).toEqual([]);
    });
    return context.newPage();
  };
}

/** Clicks again where the page dropped the click, as it does if the button moves at that moment. */
export async function press(button) {
  const seen = await button.page().evaluateHandle(() => {
    const clicks = [];
    addEventListener("click", (event) => clicks.push(event), true);
    return clicks;
  });
  do await button.click();
  while (await seen.evaluate((clicks) => clicks.at(-1).defaultPrevented));
}

/** What a phone's camera would read from the screen. */
export async function scanScreen(page) {
  const { data, width, height } = PNG.sync.read(await page.screenshot());
  return jsQR(new Uint8ClampedArray(data), width, height)?.data;
}

export async function accessibilityFaults(page) {
  await page.waitForFunction(() => !document.querySelector("[aria-disabled]"));
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  return violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join(" ")}`);
}
