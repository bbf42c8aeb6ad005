import { describe, expect, test, vi } from "vitest";
import { MemoryAdapter } from "./memory-adapter.ts";
import { GROUP, pass, stage } from "./stage.ts";

const MINUTE = 60_000;

type Stage = Awaited<ReturnType<typeof stage>>;

/** The time of a command that is sent now, and then spends a minute on its way. */
async function delayed() {
  const sentAt = Date.now();
  await pass(MINUTE);
  return { sentAt };
}

async function trust({ ann, phone }: Stage, id: string) {
  await ann.types(`/approve ${id} external allow-always`);
  await pass();
  await phone.approve(id);
}

async function lastSaid({ chat }: Stage) {
  await pass();
  return chat.said(GROUP).at(-1);
}

const idsOf = (list: readonly { id?: string | undefined }[]) => list.map(({ id }) => id);

describe("deny all, arriving late", () => {
  test("denies what waited when it was sent, and lists what it left", async () => {
    const staged = await stage();
    const older = await staged.ask();
    const late = await delayed();
    const newer = await staged.ask();
    await staged.ann.types("/agentkit deny all wrong branch", late);
    expect(await older.verdict).toMatchObject({ outcome: "denied" });
    expect(idsOf(staged.gate.pending())).toEqual([newer.id]);
    await pass();
    expect(staged.chat.said(GROUP).join("\n")).toMatch(
      new RegExp(`Denied 1 approval.\n/agentkit deny all · .*late.*\n.*\n${newer.id}`),
    );
  });

  test("spares a call that was asked after a restart, and works when sent again", async () => {
    const first = await stage();
    const late = await delayed();
    const { ask, ann, gate } = await first.crash();
    const { verdict } = await ask();
    await ann.types("/agentkit deny all", late);
    expect(gate.pending()).toHaveLength(1);
    await ann.types("/agentkit deny all", { sentAt: Date.now() });
    expect(await verdict).toMatchObject({ outcome: "denied" });
  });

  test("denies a call that its host has only asked again since", async () => {
    const first = await stage();
    const { id } = await first.ask();
    const late = await delayed();
    const { ask, ann } = await first.crash();
    const { verdict } = await ask({ retryOf: { id, expiresAt: Date.now() + MINUTE } });
    await ann.types("/agentkit deny all", late);
    expect(await verdict).toMatchObject({ outcome: "denied" });
  });

  test.for([0, 60 * 1000])(
    "denies a call that a time in whole seconds makes look newer, %i ms on",
    async (delayMs) => {
      const staged = await stage();
      const sentAt = Date.now() - 999;
      const { verdict } = await staged.ask();
      await pass(delayMs);
      await staged.ann.types("/agentkit deny all", { sentAt });
      expect(await verdict).toMatchObject({ outcome: "denied" });
      expect(await lastSaid(staged)).not.toContain("late");
    },
  );

  test.for([Number.NaN, Infinity, -Infinity, 0])("counts the time %d as now", async (sentAt) => {
    const { ask, ann } = await stage();
    const { verdict } = await ask();
    await ann.types("/agentkit deny all", { sentAt });
    expect(await verdict).toMatchObject({ outcome: "denied" });
  });

  test("does not say that it is done in a chat that may see nothing", async () => {
    const { ask, chat } = await stage();
    const elsewhere = { id: "elsewhere", private: false };
    const late = await delayed();
    const { id } = await ask();
    await chat.person("ann-id", elsewhere).types("/agentkit deny all", late);
    await pass();
    expect(chat.said(elsewhere)).toEqual([expect.stringMatching(/^\/agentkit deny all · .*late/)]);
    expect(chat.said(elsewhere)[0]).not.toContain(id);
  });
});

test.for(["/deny", "/approve deny", "/approve allow-once", "/agentkit approve allow-always"])(
  "%s, arriving late with no id, leaves the only call alone",
  async (command) => {
    const staged = await stage();
    const late = await delayed();
    await staged.ask({ tool: command.includes("always") ? "exec" : "tap" });
    expect(await staged.ann.types(command, late)).toMatchObject({ status: "failed" });
    expect(staged.gate.pending()).toMatchObject([{ attempts: [] }]);
  },
);

test("a late Deny that names its call still counts", async () => {
  const { ask, ann } = await stage();
  const { id, verdict } = await ask();
  await ann.types(`/deny ${id}`, { sentAt: Date.now() - 180 * MINUTE });
  expect(await verdict).toMatchObject({ outcome: "denied" });
});

describe("revoke all, arriving late", () => {
  test("ends older trust, and leaves that of a newer call", async () => {
    const staged = await stage();
    await trust(staged, (await staged.ask({ session: "older" })).id);
    const late = await delayed();
    const newer = await staged.ask({ session: "newer" });
    await trust(staged, newer.id);
    await staged.ann.types("/agentkit revoke all", late);
    expect(idsOf(staged.gate.grants())).toEqual([newer.id]);
    expect(await lastSaid(staged)).toMatch(/Ended 1 grant.*\n\/agentkit revoke all · .*late/);
  });

  test("ends trust from a yes that was held up in front of it", async () => {
    const staged = await stage();
    const { id } = await staged.ask();
    const late = await delayed();
    await trust(staged, id);
    expect(staged.gate.grants()).toHaveLength(1);
    await staged.ann.types("/agentkit revoke all", late);
    expect(staged.gate.grants()).toEqual([]);
  });

  test("takes back an older held yes, and not a newer one", async () => {
    const { ask, ann, gate } = await stage();
    async function held(name: string) {
      const { id } = await ask({ tool: "tap", park: { id: name, afterSeconds: 0 } });
      await ann.types(`/approve ${id} allow-once`);
      return id;
    }
    await held("older");
    const late = await delayed();
    const newer = await held("newer");
    expect(gate.held()).toHaveLength(2);
    await ann.types("/agentkit revoke all", late);
    expect(idsOf(gate.held())).toEqual([newer]);
  });
});

describe("resume, arriving late", () => {
  test.for(["", "all", "ID"])("with %o ends no pause that began since", async (word) => {
    const staged = await stage();
    const { id } = await staged.ask();
    const late = await delayed();
    await staged.bob.types(`/agentkit pause ${id}`);
    const command = `/agentkit resume ${word.replace("ID", id)}`;
    expect(await staged.ann.types(command, late)).toMatchObject({ status: "stale" });
    expect(staged.gate.pauses()).toHaveLength(1);
    expect(await lastSaid(staged)).toMatch(/Still paused.*late.*\nPaused/);
  });

  test("ends no pause that may have begun since, within the clocks' error", async () => {
    const { ann, bob, gate } = await stage();
    await bob.types("/agentkit pause");
    await pass(1000);
    await ann.types("/agentkit resume", await delayed());
    expect(gate.pauses()).toHaveLength(1);
  });

  test("ends an older pause, whatever has been paused elsewhere", async () => {
    const { ask, ann, gate } = await stage();
    const [older, newer] = [await ask({ session: "older" }), await ask({ session: "newer" })];
    await ann.types(`/agentkit pause ${older.id}`);
    await pass(MINUTE);
    const late = await delayed();
    await ann.types(`/agentkit pause ${newer.id}`);
    await ann.types(`/agentkit resume ${older.id}`, late);
    expect(idsOf(gate.pauses())).toEqual([newer.id]);
  });

  test("is not late for having a time in whole seconds", async () => {
    const { ann, gate } = await stage();
    const sentAt = Date.now() - 999;
    await ann.types("/agentkit pause", { sentAt });
    await ann.types("/agentkit resume", { sentAt });
    expect(gate.pauses()).toEqual([]);
  });

  test("ends a pause that was held up in front of it", async () => {
    const { ann, gate } = await stage();
    const [paused, resumed] = [await delayed(), await delayed()];
    await ann.types("/agentkit pause", paused);
    await ann.types("/agentkit resume", resumed);
    expect(gate.pauses()).toEqual([]);
  });

  test("does not end a newer pause by way of its own late one", async () => {
    const other = new MemoryAdapter({ id: "other" });
    const { ann, gate } = await stage({ others: [other] });
    const [paused, resumed] = [await delayed(), await delayed()];
    await other.person("ann-other", GROUP).types("/agentkit pause");
    await ann.types("/agentkit pause", paused);
    await ann.types("/agentkit resume", resumed);
    expect(gate.pauses()).toHaveLength(1);
  });
});

describe("pause, arriving late", () => {
  test("still blocks, and says that it is late", async () => {
    const staged = await stage();
    await staged.ann.types("/agentkit pause", await delayed());
    expect(staged.gate.pauses()).toHaveLength(1);
    expect(await lastSaid(staged)).toMatch(/^Paused\n[^]*\/agentkit resume all\n.*late/);
  });

  test("cancels nothing once its sender has paused and resumed on another channel", async () => {
    const other = new MemoryAdapter({ id: "other" });
    const staged = await stage({ others: [other] });
    const late = await delayed();
    await other.person("ann-other", GROUP).types("/agentkit pause");
    await other.person("ann-other", GROUP).types("/agentkit resume");
    await staged.ask();
    await staged.ann.types("/agentkit pause", late);
    expect([staged.gate.pauses().length, staged.gate.pending().length]).toEqual([0, 1]);
    expect(await lastSaid(staged)).toContain("you have resumed since");
    await staged.ann.types("/agentkit pause", { sentAt: Date.now() - 999 });
    expect(staged.gate.pauses()).toHaveLength(1);
  });

  test("outlasts an older resume that a wrong clock dated a year ahead", async () => {
    const { ann, gate } = await stage();
    const now = Date.now();
    vi.setSystemTime(now + 365 * 24 * 60 * MINUTE);
    await ann.types("/agentkit resume");
    vi.setSystemTime(now);
    await pass(MINUTE);
    await ann.types("/agentkit pause", await delayed());
    expect(gate.pauses()).toHaveLength(1);
  });

  test("outlasts a resume that is older, someone else's, or for one session only", async () => {
    const { ask, ann, bob, gate } = await stage();
    const { id } = await ask();
    const [resumed, paused] = [await delayed(), await delayed()];
    await ann.types("/agentkit resume", resumed);
    await bob.types("/agentkit resume");
    await ann.types(`/agentkit resume ${id}`);
    await ann.types("/agentkit pause", paused);
    expect(gate.pauses()).toHaveLength(1);
  });
});

test("lateness is explained in Chinese too", async () => {
  const staged = await stage({ locale: "zh-CN" });
  const late = await delayed();
  await staged.ask();
  await staged.ann.types("/agentkit deny all", late);
  expect(await lastSaid(staged)).toContain("/agentkit deny all · 此命令延迟送达");
});
