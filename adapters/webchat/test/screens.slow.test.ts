import { describe, expect, test } from "vitest";
import { accessibilityFaults, press, useBrowser } from "../../../test/support/browser.ts";
import { config, IN_SHOP, linkFor, makeHistory, signedIn, useGate } from "./rig.ts";

const newPage = useBrowser();

describe.for([
  {
    locale: "en",
    looks: [
      [320, "light"],
      [1280, "dark"],
    ],
  },
  {
    locale: "zh-CN",
    looks: [
      [320, "dark"],
      [1280, "light"],
    ],
  },
])("in $locale", ({ locale, looks }) => {
  const gate = useGate(() => config(`locale = "${locale}"`), makeHistory);

  /** Goes to every screen, with all that can be opened on it open. */
  async function tour(page, look) {
    await page.goto(`${gate().url}/#sign-in=used`);
    await page.getByRole("alert").waitFor();
    await look("sign-in");

    const { queue, show } = await signedIn(page, gate(), await linkFor(gate()));
    const { card } = await queue({
      tool: "send_payment",
      args: { to: "42" },
      agent: "coder",
      ...IN_SHOP,
    });
    await press(card.locator(".decides").first());
    const link = await card.getByRole("link").getAttribute("href");
    await card.locator("[aria-expanded]").click();
    await look("inbox");

    for (const [screen, loaded] of [
      ["history", ".history"],
      ["activity", ".shapes"],
      ["settings", "#devices li"],
    ]) {
      await show(screen);
      await page.locator(loaded).first().waitFor();
      await page.locator(".loading").first().waitFor({ state: "detached" });
      for (const summary of await page.locator("summary").all()) await summary.click();
      await look(screen);
    }

    await page.goto(link);
    await page.locator("form").waitFor();
    await look("practice phone");
    await page.locator("[value=approve]").click();
    await page.locator("#result.sent").waitFor();
    await look("practice phone's result");
  }

  test.for(looks)(
    "axe finds no fault on any screen, and none overflows, at %i px in %s",
    async ([width, colorScheme]) => {
      const page = await newPage({ viewport: { width, height: 800 }, colorScheme });
      await tour(page, async (screen) => {
        expect(await accessibilityFaults(page), screen).toEqual([]);
        expect(
          await page.evaluate(() => document.documentElement.scrollWidth),
          screen,
        ).toBeLessThanOrEqual(width);
      });
    },
  );

  if (locale === "en") return;

  test("no screen has English of ours, in its notes and causes either", async () => {
    const page = await newPage();
    await tour(page, async (screen) => {
      const ours = await page.evaluate(() => {
        const copy = document.body.cloneNode(true);
        // What an agent or a person wrote, but for the last quote of a row: that is its cause.
        for (const theirs of copy.querySelectorAll(
          "code, .args, .snippet, .unseen, .challenge pre, noscript, #filter-agent, .quotes > :not(:last-child)",
        ))
          theirs.remove();
        return copy.textContent;
      });
      const names =
        /Countersign|World( ID| App)?|Chrome|Linux|iPhone|owner|send_payment|Open a pull request|(?<=信任 )\w+/g;
      expect(ours.replaceAll(names, "").match(/[a-z]{3,}/gi), screen).toBeNull();
    });
  });

  test("nor has a rare refusal, or a credential's problem", async () => {
    const page = await newPage();
    const credentials = [{ verifier: "passkey", id: "1a2b3c4d", problem: "It is damaged." }];
    await page.route("**/v1/credentials", (route) => route.fulfill({ json: { credentials } }));
    const { show } = await signedIn(page, gate());
    await show("settings");
    expect(await page.locator("#credentials .warning").textContent()).toMatch(/^此凭证目前无法/);

    await show("history");
    await page.getByRole("searchbox").fill("a b c d e f g h i j k l m");
    await page.getByText("网关未受理此请求（BAD_REQUEST）").waitFor();
  });
});
