import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { newDevice } from "../../../packages/passkeys/test/support.ts";
import { eventually, exec, idOf, reads, type Stage } from "../support/openclaw-stage.ts";
import { expectTrusted, giveTrust } from "./trust.ts";

export function operating(stage: () => Stage) {
  async function status() {
    const { status: code, stdout, stderr } = await stage().openclaw.cli("agentkit", "status");
    return { code, text: stdout + stderr };
  }

  test("sees that the gate is in force, what was narrowed, and whom it has to trust", async () => {
    const { code, text } = await status();
    expect(text).toMatch(/ok +Gate: In force for exec, sessions_list/);
    expect(text).toMatch(/warning +Other plugins: rewriter can change a call/);
    expect(text).toMatch(/warning +Settings: hitl.grantScope is "agent", but trust covers only/);
    expect(code).toBe(0);
  });

  test("lets the listed wallet allow a delegated call, and no other", async () => {
    const { owner, openclaw, task, card, walletKey } = stage();
    const job = task("delegate");
    owner.say(job.prompt);
    const shown = await card(job);
    expect(shown.text).toContain("no person is asked");
    expect(shown.buttons.map(({ text }) => text)).toEqual(["Deny"]);
    const approveWith = (key: string) => {
      const file = join(openclaw.home, "wallet.key");
      writeFileSync(file, key);
      return openclaw.cli(
        "agentkit",
        "approve",
        "--approval-id",
        idOf(shown),
        "--private-key-file",
        file,
      );
    };

    expect(await approveWith(`0x${"11".repeat(32)}`)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("Not allowed"),
    });
    expect(job.lines()).toEqual([]);
    expect(await approveWith(walletKey)).toMatchObject({ status: 0 });
    await job.results();
    expect(job.lines()).toEqual(["ran"]);
  }, 400_000);

  test("enrols, and then another human's proof is invalid", async () => {
    const { owner, openclaw, world, task, card, challenge, verify } = stage();
    const enrolling = openclaw.cli("agentkit", "enroll");
    await world.scan({
      link: await eventually(() => /http\S+t=wld\S+/.exec(enrolling.printed())?.[0]),
    });
    expect((await enrolling).stdout).toContain("no other World ID proves for telegram-42");

    const job = task();
    owner.say(job.prompt);
    const shown = await card(job);
    await world.scan({ link: await challenge(shown), person: "stranger" });
    await reads(shown, "Not verified, still waiting");
    expect(job.lines()).toEqual([]);
    await verify(shown);
    await reads(shown, "Proved with their enrolled World ID");
    await job.results();
    expect(job.lines()).toEqual(["ran"]);
  }, 400_000);

  test("enrols a passkey too, which the card then offers beside World ID", async () => {
    const { owner, openclaw, task, card, challenge } = stage();
    const phone = newDevice();
    const { stdout } = await openclaw.cli("agentkit", "enroll", "--passkey");
    await phone.open(/http:\S+#\w+/.exec(stdout)[0]);

    const job = task();
    owner.say(job.prompt);
    const shown = await card(job);
    await phone.open(await challenge(shown, /^Verify: passkey$/));
    await reads(shown, "Proved with their passkey");
    await job.results();
    expect(job.lines()).toEqual(["ran"]);
    const removal = await openclaw.cli("agentkit", "enroll", "--passkey", "--remove");
    expect(removal.stdout).toContain("has 1 more enrolled");
  }, 400_000);

  test("is told when a plugin got its rewrite past the gate", async () => {
    const { owner, operator, task, card, verify } = stage();
    const job = task("rewrite and ask");
    owner.say(job.prompt);
    await verify(await card(job));
    await owner.tap(await card({ name: "The rewriter asks" }), "Allow once");
    await job.results();
    expect(job.lines()).toEqual(["rewritten"]);
    const { findings } = await operator.request("agentkit.status");
    expect(findings).toContainEqual(expect.objectContaining({ name: "Rewrites", state: "failed" }));
  });

  test("finds no key, link or proof in OpenClaw's logs or in our state", () => {
    const { openclaw, world } = stage();
    const state = join(openclaw.state, "agentkit");
    const files = [
      ...readdirSync(state).map((name) => join(state, name)),
      join(openclaw.home, "openclaw.log"),
    ];
    const written = openclaw.output() + files.map((file) => readFileSync(file, "latin1")).join();
    expect(written).toContain("A call waits for approval");
    for (const secret of ["t=wld", "cs_approver_", world.settings.signingKey.slice(2)]) {
      expect(written.includes(secret), secret).toBe(false);
    }
  });

  test("shuts down: the waiting call is cancelled, and trust outlasts the restart", async () => {
    const { owner, group, openclaw, task, card } = stage();
    await giveTrust(stage());
    const job = task();
    owner.say(job.prompt, { in: group });
    const shown = await card(job, group);
    await openclaw.stop();
    openclaw.configure((config) => {
      config.plugins.entries.agentkit.hooks = { timeoutMs: 6000 };
      config.plugins.entries.agentkit.config.hitl.protectedTools.push("wirte");
      const idle = { mode: "idle", idleMinutes: 1 };
      config.session = { resetByType: { group: idle, thread: idle } };
    });
    await openclaw.start();

    await reads(shown, "Cancelled, did not run");
    expect(shown.buttons).toEqual([]);
    await expectTrusted(stage());
    expect(job.lines()).toEqual([]);
    owner.say("/agentkit revoke all");
    await eventually(() => /ended|revoked/i.test(owner.chat.messages.at(-1)?.text ?? ""));
  }, 400_000);

  test("has misspelt a tool's name, which fails the status", async () => {
    // The stage's own connection ended with the shutdown.
    const operator = await stage().openclaw.operator();
    const { findings } = await operator.request("agentkit.status").finally(() => operator.close());
    expect(findings.filter(({ state }) => state === "failed")).toEqual([
      expect.objectContaining({ detail: expect.stringContaining("has no tool named wirte.") }),
    ]);
  });

  test("has set a short hook timeout: the ask is parked, and its yes runs one repeat", async () => {
    const { owner, task, card, cardsFor, verify } = stage();
    const job = task(
      "",
      (command) => (results) =>
        results.every((result) => result.includes("Repeat the identical call"))
          ? [exec(command)]
          : undefined,
    );
    owner.say(job.prompt);
    const shown = await card(job);
    await eventually(() => job.script.results.length > 0);
    expect(job.lines()).toEqual([]);
    await verify(shown);
    await job.results();
    expect(job.lines()).toEqual(["ran"]);
    expect(cardsFor(job)).toHaveLength(1);
  });

  test("a yes after a guest's turn has ended wakes the agent, in the same topic", async () => {
    const { guest, group, model, task, card, cardsFor, verify } = stage();
    const job = task();
    guest.say(job.prompt, { in: group });
    const shown = await card(job, group);
    await group.waitFor(job.script.farewell);
    const woken = model.script(
      (_, turn) => (turn === 0 ? [exec(job.command)] : undefined),
      "The approval gate has allowed",
    );
    await verify(shown, undefined, group);
    await eventually(() => group.messages.some(({ text }) => text === woken.farewell));
    expect(job.lines()).toEqual(["ran"]);
    expect(cardsFor(job, group)).toHaveLength(1);
  });

  test.for(["/stop", "停止"])("a parked ask outlives its run, and not %s", async (stop) => {
    const { owner, task, card } = stage();
    const job = task();
    owner.say(job.prompt);
    const shown = await card(job);
    await owner.chat.waitFor(job.script.farewell);
    expect(shown.text).toContain("Approval needed");
    owner.say(stop);
    await reads(shown, "Cancelled, did not run");
    expect(job.lines()).toEqual([]);
  });

  test("has set an idle reset, which ends trust", async () => {
    const { owner, group, task, card, verify } = stage();
    const first = task();
    owner.say(first.prompt, { in: group });
    const shown = await card(first, group);
    // The owner has enrolled by now, so their challenge may come in the group.
    await verify(shown, /trust/i, group);
    await reads(shown, "Allowed");
    await first.results();
    const second = task();
    owner.say(second.prompt, { in: group });
    await second.results();
    expect(second.lines()).toEqual(["ran"]);

    await sleep(65_000);
    const later = task();
    owner.say(later.prompt, { in: group });
    await owner.tap(await card(later, group), "Deny");
    await later.results();
    expect(later.lines()).toEqual([]);
  }, 400_000);

  test("has a broken install: protected tools are blocked, and status says why", async () => {
    const { owner, openclaw, task } = stage();
    await openclaw.stop("SIGKILL");
    const dist = join(openclaw.state, "extensions/agentkit/dist");
    for (const name of readdirSync(dist).filter((each) => each !== "openclaw.js")) {
      rmSync(join(dist, name), { recursive: true });
    }
    await openclaw.start();

    const job = task();
    owner.say(job.prompt);
    expect(await job.results()).toEqual([
      expect.stringContaining("The approval gate is not working"),
    ]);
    expect(job.lines()).toEqual([]);
    expect((await status()).text).toMatch(/install/i);
  }, 400_000);
}
