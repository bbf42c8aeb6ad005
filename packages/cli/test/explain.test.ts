import { expect, test } from "vitest";
import { sandbox } from "../../../test/support/gate.ts";

const CONFIG = `
otherwise = "tap"
[approvers.ana]
[approvers.ben]

[[rules]]
tool = ["exec", "Bash"]
args = { command = 'git status' }
then = "skip"

[[rules]]
host = "ci-*"
then = "deny"

[[rules]]
agent = "codex"
tool = "Bash"
then = "tap"
approvers = "ben"

[[rules]]
tool = "message"
then = "verify"
trust_per = "to"

[[rules]]
tool = "pay"
then = "tap"
approvers = "gone"
`;

function explain(args, input) {
  const box = sandbox();
  box.writeConfig(CONFIG);
  return box.cli(["explain", ...args], { input });
}

test("it shows each step with its effects and rule, why the earlier rules did not decide, and who may allow", async () => {
  const flags = ["--agent", "codex", "--project", "/srv/shop"];
  expect(await explain([...flags, "--", "git status; $TOOL > /srv/shop/a"])).toMatchObject({
    status: 0,
    stdout: `Bash git status; $TOOL > /srv/shop/a  (host local, agent codex, project /srv/shop)

1. git status
     read  →  rule 1: skip
2. $TOOL
     unread: an expansion stands in place of its program
     run  →  rule 3: tap
3. > /srv/shop/a
     edit /srv/shop/a  →  rule 3: tap

rule 1: an expansion stands in place of its program, so only a rule that spells it out skips it
rule 2: host does not match ci-*
rule 3 decides: tap

It waits for an approver's tap, with no proof.
May allow: ben.
`,
  });
});

test("as JSON it gives the sorted effects, and each step", async () => {
  const ask = {
    tool: "Bash",
    args: { command: "git status\ncat .env > a" },
    project: "/srv/shop",
    home: "/home/u",
  };
  expect(JSON.parse((await explain(["--json"], JSON.stringify(ask))).stdout)).toMatchObject({
    effects: ["edit", "read", "secret"],
    steps: [
      {
        text: "git status",
        line: 1,
        effects: ["read"],
        rules: [{ source: "rule 1", action: "skip" }],
      },
      { text: "cat .env", line: 2, effects: ["secret"], paths: ["/srv/shop/.env"] },
      { text: "> a", effects: ["edit"], rules: [{ source: "otherwise", action: "tap" }] },
    ],
  });
});

test.for<[string[], string, Record<string, unknown>]>([
  [["--", "git", "status"], "", { source: "rule 1", action: "skip", passedOver: [] }],
  [["--host", "ci-7", "ls", "--json"], "", { source: "rule 2", action: "deny" }],
  [["--tool", "other", "--", "git", "status"], "", { source: "otherwise", action: "tap" }],
  [["--agent", "codex"], '\uFEFF{"tool":"Bash","args":{}}\r\n', { approvers: ["ben"] }],
  [
    [],
    '{"tool":"message","args":{}}',
    { trustPer: ["to"], refusal: /add \[passkeys\], or add \[world\]/ },
  ],
  [[], '{"tool":"pay","args":{}}', { source: "rule 5", refusal: /Add \[approvers/ }],
])("%j with %j gives %j", async ([args, input, { refusal, ...expected }]) => {
  const explained = JSON.parse((await explain(["--json", ...args], input)).stdout);
  expect(explained).toMatchObject(expected);
  expect(explained.refusal).toEqual(refusal && expect.stringMatching(refusal));
});

test("words given to a tool that is no shell are not mistaken for its own arguments", async () => {
  expect((await explain(["--tool", "Read", "--", "a.txt"])).stderr).toContain("args.command");
  expect((await explain(["--tool", "Bash", "--", "ls"])).stderr).toBe("");
});

test("it decides as the running gate does", async () => {
  const box = sandbox();
  const gate = await box.serve({ config: `${CONFIG}[approvers.gone]`, approver: "ana" });
  const ask = { tool: "exec", args: { command: "git status", env: "GIT_PAGER=x" } };
  const { stdout } = await box.cli(["explain"], { input: JSON.stringify(ask) });
  expect(stdout).toMatch(/rule 1: .*argument env[^]*otherwise decides: tap/);
  gate.ask(ask);
  expect(await gate.pending()).toMatchObject([{ requirement: "tap" }]);
});

test("an ask's own text cannot reach the terminal as escapes", async () => {
  const ask = { tool: "exec", args: { command: "git status", "\u001B[2J": 1 }, agent: "\u001B[H" };
  const { stdout } = await explain([], JSON.stringify(ask));
  expect(stdout).toContain("also has the argument");
  expect(stdout).not.toContain("\u001B");
});

test("a bad ask, and a missing config, each get the fix", async () => {
  expect(await explain([], '{"tool":"x","arg":{}}')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Did you mean "args"?'),
  });
  expect(await sandbox().cli(["explain", "--", "ls"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("--config"),
  });
});

const WITH_WORLD = `
otherwise = "verify"
[approvers.ana]
[approvers.ben]
[world]
app_id = "app_0123456789abcdef0123456789abcdef"
rp_id = "rp_0123456789abcdef"

[[rules]]
tool = "message"
args = { to = 'boss' }
then = "tap"
approvers = "ana"

[[rules]]
tool = "message"
args = { to = 'press' }
then = "tap"
approvers = "ben"

[[rules]]
tool = ["post", "exec"]
then = "verify"
trust_per = "cwd"
`;

async function explainWithWorld(args, ask) {
  const box = sandbox();
  box.writeConfig(WITH_WORLD);
  const { status, stdout, stderr } = await box.cli(["explain", ...args], {
    input: JSON.stringify(ask),
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return stdout;
}

test.for([
  [
    "two rules share no approver",
    { tool: "message", args: { to: ["boss", "press"] } },
    /in common/,
  ],
  [
    "the ask's decisions leave no way to allow",
    { tool: "message", args: { to: "boss" }, decisions: ["allow-always"] },
    /decisions rule out allow-once/,
  ],
])("it gives the gate's own cause where %s", async ([, ask, cause]) => {
  expect(JSON.parse(await explainWithWorld(["--json"], ask)).refusal).toMatch(cause);
});

test.for([
  ["its trust_per arguments", { session: "s", args: {} }],
  ["allow-always among its decisions", { session: "s", decisions: ["allow-once"] }],
  ["a session", {}],
])("it promises no trust to an ask without %s", async ([, fields]) => {
  const stdout = await explainWithWorld([], { tool: "post", args: { cwd: "/" }, ...fields });
  expect(stdout).toContain(
    "It waits for a proof, every time.\nProofs that count: World ID.\nMay allow: ana, ben.",
  );
  expect(stdout).not.toMatch(/trust/i);
});

test("it describes trust for words as a host with a session would get it", async () => {
  expect(await explainWithWorld(["--", "git", "push"])).toContain(
    "May allow: ana, ben.\nTrust, for the session, would cover: calls with the same cwd.",
  );
});
