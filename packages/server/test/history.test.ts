import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { startGate } from "../../../test/support/gate.ts";

const CONFIG = `otherwise = "tap"
timeout_seconds = 3600
trust = "similar"
locale = "zh-CN"
[[rules]]
effect = ["read"]
then = "skip"
[[rules]]
effect = ["system"]
then = "deny"
`;
/** Already the next day in Kathmandu, by five minutes. */
const LATER = Date.parse("2030-03-10T18:20Z");
const EARLIER = Date.parse("2030-03-10T18:10Z");

const bash = (command, more) => ({
  tool: "Bash",
  args: { command, cwd: "/work/shop" },
  project: "/work/shop",
  home: "/home/u",
  agent: "main",
  session: "one",
  ...more,
});

let gate, cleanUp;
afterAll(() => (vi.useRealTimers(), cleanUp()));
beforeAll(async () => {
  vi.useFakeTimers({ now: EARLIER, toFake: ["Date"] });
  gate = await startGate({ config: CONFIG, practice: false, onEnd: (end) => (cleanUp = end) });
  const push = gate.ask(bash("git push origin main", { reason: "Ship it", requester: "li" }));
  await push.id;
  await gate.ask(bash("cat README.md", { agent: "helper" })).verdict;
  vi.setSystemTime(LATER);
  await gate.ask(bash("sudo reboot")).verdict;
  const trusted = await gate.ask(bash("python report.py")).id;
  await gate.say(`/approve ${trusted} allow-always`);
  await gate.ask(bash("python report.py")).verdict;
  await gate.say(`/agentkit revoke ${trusted}`);
  await gate.deny(await gate.ask(bash("python report.py")).id, "Not twice");
  await gate.ask(bash("python report.py")).verdict;
  await gate.ask(bash("API_TOKEN=hunter2hunter2 python sync.py")).id;
  await gate.say(`/agentkit pause ${await gate.ask(bash("make", { session: "two" })).id}`);
  await gate.ask(bash("ls", { session: "two" })).verdict;
  await gate.say("/agentkit resume");
  await gate.allow(await push.id);
});

const history = (query) => gate.get(`/v1/history?${new URLSearchParams(query)}`);
const commands = async (query) => (await history(query)).map(({ args }) => args.command);

test("a row says what the call does, who decided it, when and why", async () => {
  expect(await history({ order: "decided", limit: 1 })).toMatchObject([
    {
      summary: { text: expect.stringMatching(/推送.*origin main/) },
      effects: ["publish"],
      decidedBy: ["owner"],
      at: expect.closeTo(EARLIER, -5),
      decidedAt: expect.closeTo(LATER, -5),
      agentReason: "Ship it",
      requester: "li",
    },
  ]);
  expect(await history({ q: "owner", outcome: "granted" })).toMatchObject([
    { decidedBy: ["owner"], summary: { text: expect.stringContaining("report.py") } },
  ]);
  expect(await history({ q: "twice", outcome: "denied" })).toMatchObject([
    { denyReason: "Not twice" },
  ]);
});

test("every ending and note is explained in the gate's language", async () => {
  const all = await history({ order: "decided" });
  expect(all.map(({ explanation }) => explanation).toSorted()).toEqual(
    [
      "第 1 条规则直接放行。",
      "第 2 条规则拒绝了此调用。",
      "经审批后允许。",
      "此前对本会话的信任涵盖此调用。",
      `owner 撤销了信任 ${all.find(({ outcome }) => outcome === "allow-always").id}。`,
      "经审批后拒绝。",
      "owner 此前已拒绝同一调用。",
      "owner 暂停了 local 的会话 two。",
      "智能体已被暂停。",
      "owner 已暂停该智能体。",
      "owner 恢复了 local 的会话 two。",
      "经审批后允许。",
    ].toSorted(),
  );
});

test("so are a refusal, an expiry and a pause of all", async () => {
  const own = await startGate({
    config: `locale = "zh-CN"
      otherwise = "skip"
      pause_after_denials = 1
      limits.pending_per_session = 1
      rules = [{ tool = "exec", then = "tap" }]`,
  });
  await own.ask({ tool: "other" }).verdict;
  await own.ask({ practice: false }).verdict;
  await own.ask({ decisions: ["allow-project"] }).verdict;
  await own.ask({ timeoutSeconds: 0.01 }).verdict;
  const id = await own.ask({ session: "s" }).id;
  await own.ask({ session: "s" }).verdict;
  await own.deny(id);
  await own.ask({ session: "s", args: { command: "pwd" } }).verdict;
  await own.as(own.hostToken).post("/v1/runs/r/end");
  await own.ask({ run: "r" }).verdict;
  await own.say("/agentkit pause");
  await own.say("/agentkit resume");
  const explanations = (await own.get("/v1/history")).map(({ explanation }) => explanation);
  expect(explanations.filter((each) => !/\p{Script=Han}/u.test(each))).toEqual([]);
  expect(new Set(explanations).size).toBe(12);
});

test("filters combine, take lists as people type them, and name what is wrong", async () => {
  expect(await commands({ effect: "Publish, system" })).toEqual([
    "sudo reboot",
    "git push origin main",
  ]);
  expect(await commands({ effect: "read", until: LATER })).toEqual(["cat README.md"]);
  expect(await commands({ q: "readme", agent: "main" })).toEqual([]);
  expect(await commands({ q: " ", outcome: "skipped,allow once" })).toHaveLength(2);
  expect(await commands({ q: "sync.py" })).toEqual(["API_TOKEN=[masked] python sync.py"]);
  expect(await commands({ q: "hunter2" })).toEqual([]);
  expect(await gate.get("/v1/stats/agents")).toEqual(["helper", "main"]);
  await expect(history({ effect: "delete" })).rejects.toThrow(
    /400 .*effect.* must be one of: read/,
  );
  await expect(history({ q: "a".repeat(201) })).rejects.toThrow(/q is over 200 characters/);
  await expect(history({ q: "a b c d e f g h i j k l m" })).rejects.toThrow(/over 12 words/);
});

test("calls are counted by the reader's own days", async () => {
  expect(await gate.get("/v1/stats/days?days=3&zone=asia/kathmandu")).toEqual([
    { date: "2030-03-09", cards: 0, passes: 0, blocks: 0 },
    { date: "2030-03-10", cards: 1, passes: 1, blocks: 0 },
    { date: "2030-03-11", cards: 4, passes: 1, blocks: 3 },
  ]);
  expect(await gate.get("/v1/stats/days?days=1")).toEqual([
    { date: "2030-03-10", cards: 5, passes: 2, blocks: 3 },
  ]);
  await expect(gate.get("/v1/stats/days?zone=Mars")).rejects.toThrow(/zone must be a time zone/);
});

test("the commonest shapes come with their rules, but none for a grave step or a secret", async () => {
  const { cards, shapes } = await gate.get("/v1/stats/shapes");
  expect([cards, shapes.length]).toEqual([5, 3]);
  expect(shapes[0]).toEqual({
    kind: "command",
    text: "python report.py",
    effects: ["run"],
    calls: 2,
    rule: '[[rules]]\neffect = ["run"]\ncommand = ["python report.py"]\nthen = "skip"',
  });
  expect(shapes.find(({ text }) => text.includes("sync.py"))).toMatchObject({
    noRule: "不建议规则：其中含有机密。",
  });
});

test.for(["days", "shapes", "agents"])("/v1/stats/%s is for approvers alone", async (route) => {
  expect((await gate.as(gate.hostToken).request(`/v1/stats/${route}`)).status).toBe(403);
});

test("the command searches, filters and says why", async () => {
  const env = { COUNTERSIGN_APPROVER_TOKEN: gate.approverToken };
  const flags = ["--effect", "Publish", "--effect", "run", "--order", "decided", "--why"];
  const { stdout } = await gate.cli(["history", "ORIGIN", "ship", ...flags], { env });
  expect(stdout.trim().split("\n")).toEqual([
    expect.stringMatching(/CALL +DECIDED +REQUESTER/),
    expect.stringMatching(/allow-once +owner \(tap\).*git push origin main +2030.* li +Ship it/),
  ]);
});

test("a long call that a rule denied is marked as cut, with the effects of all of it, over HTTP and in the terminal", async () => {
  const own = await startGate({ config: CONFIG, practice: false });
  const { digest } = await own.ask(bash(`echo ${"x".repeat(20_000)}; sudo reboot`)).verdict;
  const [entry] = await own.get("/v1/history?effect=system");
  expect(entry).toMatchObject({
    outcome: "denied",
    digest,
    effects: expect.arrayContaining(["system"]),
  });
  expect([entry.cut, entry.args.cwd]).toEqual([{ bytes: 20_051 }, "/work/shop"]);
  expect(entry.args.command).not.toContain("reboot");
  const env = { COUNTERSIGN_APPROVER_TOKEN: own.approverToken };
  expect((await own.cli(["history"], { env })).stdout).toContain("(cut, of 20051 bytes) Bash echo");
});
