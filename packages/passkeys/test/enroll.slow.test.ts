// The commands round a passkey, through the real command line.
import { expect, test } from "vitest";
import { startWorld } from "../../world/test/support.ts";
import { startGate } from "../../../test/support/gate.ts";
import { platforms, serve } from "../../../test/support/platforms.ts";
import { openTui } from "../../../test/support/terminal.ts";
import { worldConfig } from "../../../test/support/world.ts";
import { newDevice, passkeyGate, request, TEAM } from "./support.ts";

const json = async (gate, ...args) => JSON.parse((await gate.cli([...args, "--json"])).stdout);

async function said(gate, text) {
  return (await gate.say(text)).map((reply) => reply.text).join("\n");
}

test("an approver has several passkeys, and one is removed by its id", async () => {
  const gate = await passkeyGate();
  const [phone, laptop] = [await gate.enrol(), await gate.enrol()];
  const { credentials } = await json(gate, "enroll", "Owner", "--list");
  expect(credentials).toHaveLength(2);
  const { id, verdict } = gate.ask();
  const early = await phone.sign(await gate.challenge(await id));

  const removal = await gate.cli([
    "enroll",
    "owner",
    "--remove",
    "--id",
    credentials[0].id.toUpperCase(),
  ]);
  expect(removal.stdout).toBe("Removed. owner has 1 more enrolled.\n");
  const link = await gate.challenge(await id);
  expect((await request(link, "answer", { credential: early })).error.cause).toBe("unknown-key");
  await laptop.open(link);
  expect((await verdict).allowed).toBe(true);
  const again = await gate.cli(["enroll", "owner", "--id", credentials[0].id]);
  expect([again.status, again.stderr]).toEqual([1, expect.stringContaining("nothing changed")]);
});

test("a lost phone is one command, and a stranger's World ID never stands in meanwhile", async () => {
  const { settings } = await startWorld();
  const env = { WORLD_SIGNING_KEY: settings.signingKey };
  const gate = await startGate({
    practice: false,
    env,
    config: `trust = "tool"\n${TEAM}\n${worldConfig(settings)}`,
  });
  const lost = newDevice();
  await lost.open((await json(gate, "enroll", "owner", "--passkey")).link);
  const trusted = gate.ask({ session: "s" });
  await lost.open(await gate.challenge(await trusted.id, "allow-always"));
  const { id, verdict } = gate.ask({ tool: "other" });
  const begun = await gate.challenge(await id);
  const credential = await lost.sign(begun);
  expect(await said(gate, `/approve ${await id} external once with world`)).toMatch(
    /not on offer for this call/,
  );

  const { link } = await json(gate, "enroll", "owner", "--lost");
  expect((await request(begun, "answer", { credential })).status).not.toBe(200);
  expect((await gate.request("/v1/approvals")).status).toBe(401);
  const owner = gate.as(await gate.token("approver", "owner"));
  expect(await owner.get("/v1/grants")).toEqual([]);
  expect(await said(owner, `/approve ${await id} external once`)).toMatch(
    /have not enrolled.*\n.*enroll owner --passkey/,
  );

  const phone = newDevice();
  await phone.open(link);
  await phone.open(await owner.challenge(await id));
  expect((await verdict).allowed).toBe(true);

  const removal = await gate.cli(["enroll", "owner", "--remove"]);
  expect(removal.stdout).toMatch(/Any verified human's proof counts for owner again/);
  expect(await owner.challenge(await gate.ask({ tool: "third" }).id)).toContain("?t=wld");
});

test("doctor names who has no passkey, and one that a new public_url has voided", async () => {
  const gate = await passkeyGate();
  await gate.enrol();
  const findings = async () =>
    Object.fromEntries(
      (await json(gate, "status")).findings.map(({ name, state, detail }) => [
        name,
        `${state}: ${detail}`,
      ]),
    );
  expect(await findings()).toMatchObject({
    Passkeys: expect.stringContaining(
      `ok: On, for http://localhost:${gate.port}, which only a browser on this machine`,
    ),
    "Approver owner": "ok: Enrolled: only their own passkey counts.",
    "Approver ops": expect.stringMatching(/^warning: .*Run: countersign enroll ops --passkey$/),
  });
  gate.writeConfig(`public_url = "https://gate.example.org"\n${TEAM}`);
  expect((await findings())["Approver owner"]).toMatch(
    /^failed: .*a new public_url voids passkeys.*--passkey$/,
  );
});

test("a reload keeps a rule that too few could meet out, unless it removes an approver", async () => {
  const gate = await startGate({ config: TEAM, practice: false, ownProcess: true });
  expect(await gate.reload(TEAM.replace("= 2", "= 3"))).toMatch(
    /takes 3 confirmations.*not reloaded/,
  );
  expect(await gate.reload(TEAM.replace("[approvers.ops]", ""))).toMatch(
    /takes 2 confirmations[^]*was reloaded/,
  );
  expect((await gate.ask({ tool: "wire" }).verdict).reason).toMatch(/only 1 may allow it/);
});

test("the terminal shows a passkey's link, and no code for a phone that could not open it", async () => {
  const gate = await passkeyGate();
  const phone = await gate.enrol();
  const tui = await openTui(
    { ...gate, env: { ...gate.env, COUNTERSIGN_APPROVER_TOKEN: gate.approverToken } },
    { columns: 120, rows: 40 },
  );
  const { id, verdict } = gate.ask();
  await tui.shows("Verify once");
  await gate.challenge(await id);
  await tui.shows("only in a browser on the gate's own machine");
  expect(tui.text()).not.toContain("█");
  await phone.open(/http:\S+#\w+/.exec(tui.text())[0]);
  await tui.shows("Proved with their passkey");
  expect((await verdict).allowed).toBe(true);
});

test("passkeys that were added behind a running gate are said to need a restart", async () => {
  const gate = await startGate({ config: 'otherwise = "tap"', practice: false, ownProcess: true });
  expect(await gate.reload(TEAM)).toMatch(/the running gate lacks. Restart it/);
  expect((await gate.cli(["enroll", "owner", "--passkey"])).stdout).toContain("Restart it.");
  expect((await gate.cli(["status"])).stdout).toMatch(/^failed +Passkeys: .*Restart it/m);
});

test("a leaked link is taken back, and a damaged passkey still keeps strangers out", async () => {
  const gate = await passkeyGate();
  const leaked = await gate.invite();
  expect((await gate.cli(["enroll", "owner", "--passkey", "--remove"])).status).toBe(0);
  expect((await request(leaked, "read")).status).toBe(410);

  await gate.context.store.write({ values: { "enrolment:gone:abcd1234": "{" } });
  expect((await gate.cli(["enroll", "gone", "--passkey", "--remove"])).status).toBe(0);
  expect((await gate.cli(["enroll", "gone", "--remove"])).status).toBe(0);
});

test("a passkey answers a card from each chat", async () => {
  const all = await platforms();
  const gate = await serve(all, `${all.configWith(all.owner)}\n[passkeys]`, { practice: false });
  const phone = newDevice();
  await phone.open((await json(gate, "enroll", "owner", "--passkey")).link);
  const verify = {
    ...Object.fromEntries(
      ["telegram", "slack", "discord"].map((id) => [
        id,
        (card) => all.owner[id].tap(card, "Verify once"),
      ]),
    ),
    qqbot: (card) => all.owner.qq.tap(card, "验证一次"),
    matrix: (card) => all.owner.matrix.react(all.room, card.id, "✅"),
  };
  for (const [id, chat] of Object.entries(all.chats)) {
    const { verdict } = gate.ask({ args: { command: `deploy from-${id}` } });
    await verify[id](await chat.waitFor(`deploy from-${id}`));
    const challenge = await chat.waitFor("/passkey/approve#");
    const [link] = /http:\S+#\w+/.exec(challenge.text);
    if (id === "telegram") {
      // Telegram makes no link of localhost, so it must copy on a tap.
      expect(challenge.protected).toBeFalsy();
      expect(challenge.entities).toContainEqual({
        type: "code",
        offset: challenge.text.indexOf(link),
        length: link.length,
      });
    }
    await phone.open(link);
    expect((await verdict).reason, id).toBe("Allowed by owner.");
  }
});
