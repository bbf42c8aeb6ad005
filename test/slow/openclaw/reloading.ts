import { expect, test } from "vitest";
import { reads, type Stage } from "../support/openclaw-stage.ts";

export function reloading(stage: () => Stage) {
  test("leaves the bot gating calls, and taking a Deny and a proof", async () => {
    const { openclaw, owner, task, card, verify } = stage();
    const reload = await openclaw.cli("plugins", "reload", "agentkit", "--json");
    expect(reload).toMatchObject({ status: 0 });
    expect(JSON.parse(reload.stdout)).toMatchObject({
      pluginIds: ["agentkit"],
      restartRequired: false,
    });

    const denied = task();
    owner.say(denied.prompt);
    await owner.tap(await card(denied), "Deny");
    expect(await denied.results()).toEqual([expect.stringContaining("Denied by")]);
    expect(denied.lines()).toEqual([]);

    const allowed = task();
    owner.say(allowed.prompt);
    const shown = await card(allowed);
    expect(allowed.lines()).toEqual([]);
    await verify(shown);
    await allowed.results();
    expect(allowed.lines()).toEqual(["ran"]);
    await reads(shown, "Allowed");
  }, 400_000);
}
