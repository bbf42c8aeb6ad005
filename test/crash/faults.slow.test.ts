import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { examine } from "../support/doctor.ts";
import { onEachStore, rigOn } from "./rig.ts";

onEachStore((newStore) => {
  test("SIGTERM cancels what is pending, tells its hosts, and waits for no idle client", async () => {
    const rig = await rigOn(await newStore());
    const gate = await rig.serve();
    await gate.watchCards();
    const asks = Array.from({ length: 20 }, () => gate.ask({ tool: "exec" }));
    const [id] = await Promise.all(asks.map((ask) => ask.id));
    await gate.say(`/approve ${id} external allow-once`);
    const upload = gate.open("POST", "/v1/asks", rig.tokens.host, { "content-length": 100 });
    upload.outgoing.write("{");

    const [stopped] = await Promise.all([gate.stop(), upload.response.catch(() => {})]);
    expect(stopped).toMatchObject({ status: 0 });
    for (const { verdict } of asks) expect(await verdict).toMatchObject({ outcome: "cancelled" });
    const history = await rig.inStore((store) => store.history());
    expect(history.map(({ cause }) => cause)).toEqual(Array(20).fill("gateway-shutdown"));
  });
});

test("a second gate on one SQLite ledger is refused, and the first is not disturbed", async () => {
  const rig = await rigOn();
  const gate = await rig.serve();
  const { id, verdict } = gate.ask({ tool: "write" });
  await expect(rig.serve()).rejects.toThrow(/Another gate is running on this state folder/);
  await gate.say(`/approve ${await id} allow-once`);
  expect(await verdict).toMatchObject({ allowed: true });
});

describe.runIf(process.platform === "linux")("with a full disk", () => {
  /** The kernel then fails the gate's every write to a file, and this needs no privilege. */
  const limitFiles = ({ server }, bytes) =>
    execFileSync("prlimit", [`--pid=${server.child.pid}`, `--fsize=${bytes}:`]);

  async function fillDisk() {
    const rig = await rigOn();
    const gate = await rig.serve();
    const calls = [{ tool: "write" }, { tool: "write" }, { tool: "exec", session: "one" }];
    const asks = calls.map((call) => gate.ask(call));
    const [tapped, denied, proved] = await Promise.all(asks.map((ask) => ask.id));
    const replies = await gate.say(`/approve ${proved} external allow-always`);
    limitFiles(gate, 0);

    await gate.say(`/approve ${tapped} allow-once`);
    const { link } = replies.find((reply) => reply.link);
    await gate.call("POST", "/practice/scan", rig.tokens.approver, { link });
    await expect.poll(() => gate.server.stderr).toContain("A proof failed");
    await gate.say(`/approve ${denied} deny`);
    expect(await asks[1].verdict).toMatchObject({ outcome: "denied" });
    expect((await gate.ask({ tool: "read" }).verdict).reason).toMatch(/could not write.*disk/);
    expect(await gate.health()).toBe("store-failing");
    const pending = (await gate.get("/v1/approvals")).map(({ id }) => id);
    expect(new Set(pending)).toEqual(new Set([tapped, proved]));
    return { rig, gate, tapped, denied, tappedVerdict: asks[0].verdict };
  }

  test("nothing is allowed and Deny still blocks; with room again, the gate catches up", async () => {
    const { gate, tapped, denied, tappedVerdict } = await fillDisk();
    limitFiles(gate, "unlimited");
    await expect.poll(gate.health).toBe("active");
    expect((await gate.history()).find(({ id }) => id === denied).outcome).toBe("denied");
    expect(await gate.get("/v1/grants")).toEqual([]);
    await gate.say(`/approve ${tapped} allow-once`);
    expect(await tappedVerdict).toMatchObject({ allowed: true });
  });

  test("with only skipped asks, /healthz, status and doctor name the cause until there is room", async () => {
    const rig = await rigOn();
    const gate = await rig.serve();
    // Room for a small commit is left, but not for an ask's. The start's upkeep may yet free some.
    limitFiles(gate, statSync(join(rig.box.state, "ledger.sqlite-wal")).size + 20_000);
    await expect
      .poll(() => gate.ask({ tool: "read" }).verdict)
      .toMatchObject({ outcome: "refused" });
    const reports = await Promise.all([examine(rig.box, "status"), examine(rig.box, "doctor")]);
    for (const report of reports) expect(report).toMatch(/^failed Gate: .*be written: disk/m);
    expect(await gate.call("GET", "/healthz", "")).toMatchObject({
      status: 503,
      body: { state: "store-failing", problems: { store: expect.stringContaining("disk") } },
    });

    limitFiles(gate, "unlimited");
    await expect.poll(gate.health).toBe("active");
    expect(await gate.ask({ tool: "read" }).verdict).toMatchObject({ allowed: true });
  });

  test("a restart finds a sound ledger, with no yes and no trust in it", async () => {
    const { rig, gate } = await fillDisk();
    await gate.stop("SIGKILL");
    const next = await rig.serve();
    expect((await next.history()).map(({ outcome }) => outcome)).toEqual(
      Array(3).fill("cancelled"),
    );
    expect(await next.get("/v1/grants")).toEqual([]);
  });
});
