import { expect, test } from "vitest";
import { useBrowser } from "../../../test/support/browser.ts";
import { startGate } from "../../../test/support/gate.ts";

const newPage = useBrowser();

test("a new sign-in link ends the browser's earlier token, so signing out leaves none", async () => {
  const [gate, page] = await Promise.all([startGate(), newPage()]);
  const tokens = [];
  const statuses = () =>
    Promise.all(tokens.map(async (token) => (await gate.as(token).request("/v1/grants")).status));
  const online = (tab) => tab.locator(".status[data-state=online]").waitFor();
  async function signIn(tab) {
    await tab.goto(/http:\S+/.exec((await gate.cli(["tokens", "link"])).stdout)[0]);
    await online(tab);
    tokens.push(await tab.evaluate(() => localStorage.getItem("countersign-token:/")));
  }

  await signIn(page);
  await signIn(await page.context().newPage());
  expect(await statuses()).toEqual([401, 200]);
  await online(page);
  await page.getByRole("button", { name: "Sign out" }).click();
  await page.getByText("Sign in with a one-time link").waitFor();
  expect(await statuses()).toEqual([401, 401]);
});
