import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, describe, expect, test, vi } from "vitest";
import { startGate } from "../../../test/support/gate.ts";
import {
  configWarnings,
  findSecret,
  needSecret,
  parseConfig,
  readConfig,
} from "../src/operator.ts";
import { policyOf } from "../src/config/schema.ts";

const folder = mkdtempSync(join(tmpdir(), "countersign-config-"));
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => vi.unstubAllEnvs());

function read(text) {
  writeFileSync(join(folder, "countersign.toml"), text);
  return readConfig(join(folder, "countersign.toml"));
}

const problemWith = (text) =>
  read(text).then(
    () => "no problem",
    ({ message }) => message,
  );

const CLEAN = `otherwise = "verify-once"
timeout_seconds = 300
locale = "zh-CN"
listen = "127.0.0.1:8000"

[approvers.owner]
telegram = [1234567]
matrix = ["@owner:example.org"]

[telegram]
chats = [1234567]
webhook = false

[qqbot]
app_id = "102000001"
channels = ["18446744073709551615"]

[[rules]]
tool = ["message"]
then = "verify"
approvers = ["owner"]
trust_per = ["to"]
`;

describe("a config as people write it means the same as a clean one", () => {
  test.each([
    ["Windows line ends", CLEAN.replaceAll("\n", "\r\n")],
    ["a byte-order mark", `\uFEFF${CLEAN}`],
    ["quoted numbers", CLEAN.replaceAll("1234567", '"1234567"').replace("300", '" 300 "')],
    ["unquoted ids, however long", CLEAN.replaceAll(/"(\d+)"/g, "$1")],
    ["one value where a list goes", CLEAN.replaceAll(/= \[(.*)\]/g, "= $1")],
    ["one table where a list of them goes", CLEAN.replace("[[rules]]", "[rules]")],
    [
      "other letter case",
      CLEAN.replace("verify-once", "Verify_Once")
        .replace("[telegram]", "[Telegram]")
        .replace(".owner", ".Owner")
        .replace("then", "THEN"),
    ],
    [
      "keys with dashes or camel case",
      CLEAN.replace("trust_per", "trust-per").replace("timeout_seconds", "timeoutSeconds"),
    ],
    ["spaces inside quotes", CLEAN.replaceAll(/"(.*?)"/g, '" $1 "')],
    ["a quoted false", CLEAN.replace("false", '"False"')],
    ["a bare port", CLEAN.replace('"127.0.0.1:8000"', "8000")],
    ["a short locale", CLEAN.replace("zh-CN", "zh")],
  ])("%s", async (_, text) => {
    expect(text).not.toBe(CLEAN);
    expect(await read(text)).toEqual(await read(CLEAN));
  });

  test("the clean one means what it says", async () => {
    expect(await read(CLEAN)).toMatchObject({
      otherwise: "verify-once",
      timeout_seconds: 300,
      listen: { host: "127.0.0.1", port: 8000 },
      approvers: { owner: { telegram: ["1234567"], qqbot: [] } },
      qqbot: { channels: ["18446744073709551615"] },
      rules: [{ tool: ["message"], action: "verify", trustPer: ["to"] }],
    });
  });
});

test("an empty config asks one approver, owner, to verify everything, on loopback", () => {
  const config = parseConfig({});
  expect(Object.keys(config.approvers)).toEqual(["owner"]);
  expect(config).toMatchObject({ otherwise: "verify", listen: { host: "127.0.0.1", port: 7433 } });
});

test.each([
  [
    "timeout_secnds = 5",
    /line 1: timeout_secnds is not a known key here. Did you mean timeout_seconds\?/,
  ],
  [
    '[[rules]]\nthen = "tap"\n[[rules]]\nthen = "tap"\ntools = "x"',
    /line 5: rules\[2\].tools .* Did you mean tool\?/,
  ],
  ['[[rules]]\ntool = "x"\nthen = "allow"', /line 3: rules\[1\].then must be one of: skip, deny/],
  ['\n[[rules]]\ntool = "x"', /line 2: rules\[1\].then must be one of/],
  [
    '[[rules]]\nthen = "skip"\neffect = ["read", "reed"]',
    /line 3: rules\[1\].effect\[2\] is not one of .* Did you mean read\?/,
  ],
  [
    '[[rules]]\nthen = "deny"\npath = "src/**.ts"',
    /line 3: rules\[1\].path.* Did you mean \*\*\/\*\.ts\?/,
  ],
  [
    '[[rules]]\nthen = "deny"\ncommand = "git push *"',
    /line 3: rules\[1\].command.* has a wildcard/,
  ],
  ['[telegram]\nchats = 1\ntrust = "tool"', /line 3: telegram.trust belongs at the top/],
  ['[[rules]]\ntool = []\nthen = "deny"', /line 2: rules\[1\].tool is empty/],
  [
    "[[rules]]\nthen = 'skip'\n[rules.args]\ncommand = '(?=x)'",
    /line 4: rules\[1\].args.command is not a valid pattern/,
  ],
  [
    '[approvers.owner]\ntelegram = "@owner"',
    /line 2: approvers.owner.telegram.* must be a number, not a @username.*whoami/,
  ],
  ["[approvers.owner]\ntelegram = @owner", /line 2: .*Put text in quotes/],
  ["otherwise = “tap”", /line 1: .*straight quotes/],
  ['[[rules]]\nargs = { command = "ls\\s" }', /line 2: .*single quotes/],
  [
    '[matrix]\nhomeserver = "matrix.org"',
    /line 2: matrix.homeserver must be an address that starts with https/,
  ],
  [
    '[matrix]\nhomeserver = "https://a.example"\nrooms = "#ops:a.example"',
    /line 3: .*not a #alias/,
  ],
  [
    "[approvers.a]\ntelegram = 1\n[approvers.b]\ntelegram = 1",
    /line 4: approvers.b.telegram is also a's/,
  ],
  ["[approvers.a]\n[approvers.A]", /is given twice/],
  ['otherwise = "tap"\nOtherwise = "skip"', /Otherwise is given twice/],
  ['[telegram]\nchats = 1\notherwise = "tap"', /line 3: telegram.otherwise belongs at the top/],
  ['[[rules]]\nthen = "deny"\ntool = "Edit|Write"', /line 3: .*not one name.*as a list/],
  ['[[rules]]\nthen = "deny"\nagent = "codex, mcp"', /line 3: .*not one name.*as a list/],
  ['[[rules]]\nthen = "deny"\ntool = "Bash(git push:*)"', /line 3: .*the rest as command/],
  ['[[rules]]\nthen = "deny"\ntool = "mcp__github__.*"', /line 3: .*Write \* for \.\*/],
  ['[[rules]]\nthen = "deny"\ncommand = "git push, rm"', /line 3: .*not one command/],
  ['[[rules]]\nthen = "deny"\nargs.command = "git\u00A0push"', /line 3: .*no-break space/],
  ["timeout_seconds = 0", /must be a number above 0/],
  ["timeout_seconds = 90000", /line 1: timeout_seconds is over limits.wait_seconds/],
  ["listen = 70000", /listen must be a port/],
  ["[telegram]\nwebhook = true", /line 2: telegram.webhook needs public_url/],
  [
    "[[delegates]]\nwallet = 0x00aa",
    /line 2: delegates\[1\].wallet must be 0x and 40 hex digits, in quotes/,
  ],
])("%j is refused with its line and its fix", async (text, expected) => {
  expect(await problemWith(text)).toMatch(expected);
});

test("a config in another encoding is refused by name", async () => {
  expect(await problemWith(Buffer.from(`\uFEFF${CLEAN}`, "utf16le"))).toMatch(/Save it as UTF-8/);
});

test.each([
  ['[slack]\ntoken = "xoxb-hunter2"', /slack.token is a secret.*bot_token_file/],
  ['[telegram]\ntoken = "123:hunter2"', /telegram.token is a secret.*token_file/],
  ['database_url = "postgres://gate:hunter2@db/gate', /line 1/],
  ['database_url = "mysql://gate:hunter2@db/gate"', /must start with postgres/],
])("a message about %j does not repeat the secret", async (text, expected) => {
  const problem = await problemWith(text);
  expect(problem).toMatch(expected);
  expect(problem).not.toContain("hunter2");
});

describe("secrets", () => {
  test("a pasted one loses its line end, its mark and its quotes", async () => {
    writeFileSync(join(folder, "token"), "\uFEFF123:abc\r\n");
    vi.stubEnv("QQBOT_SECRET", ' "xyz"\n');
    const config = await read('[telegram]\ntoken_file = "token"');
    expect(findSecret(config, "TELEGRAM_BOT_TOKEN")).toBe("123:abc");
    expect(findSecret(config, "QQBOT_SECRET")).toBe("xyz");
  });

  test("a file may set it as an env file does, and must then name it", async () => {
    const config = await read('[telegram]\ntoken_file = "token"');
    const secretIn = (text) => {
      writeFileSync(join(folder, "token"), text);
      return findSecret(config, "TELEGRAM_BOT_TOKEN");
    };
    expect(secretIn('# Ours\r\nQQBOT_SECRET=x\r\nexport TELEGRAM_BOT_TOKEN="123:abc"\r\n')).toBe(
      "123:abc",
    );
    for (const text of ["BOT_TOKEN=123:abc", "# Ours\n123:abc"])
      expect(() => secretIn(text)).toThrow(/alone, or a line that sets TELEGRAM_BOT_TOKEN/);
  });

  test("a missing one names its variable and its key", () => {
    vi.stubEnv("TELEGRAM_BOT_TOKEN", "");
    expect(() => needSecret(parseConfig({}), "TELEGRAM_BOT_TOKEN")).toThrow(
      /TELEGRAM_BOT_TOKEN is not set.*telegram.token_file/,
    );
  });

  test("a file that cannot be read is an error, even with the variable set, and is not quoted", async () => {
    vi.stubEnv("TELEGRAM_BOT_TOKEN", "123:abc");
    const config = await read('[telegram]\ntoken_file = "123:hunter2"');
    expect(() => findSecret(config, "TELEGRAM_BOT_TOKEN")).toThrow(
      /^(?!.*hunter2).*token_file names cannot be read/,
    );
  });
});

test("World is not ready without its ids or a broker's address", async () => {
  const starting = startGate({ config: "[world]", practice: false });
  await expect(starting).rejects.toThrow(/not ready.*no default broker/);
});

test("a channel that nobody can answer on is warned of", async () => {
  expect(configWarnings(await read("[telegram]"))).toEqual([
    expect.stringContaining("No card goes to telegram"),
    expect.stringContaining("Nobody can answer on telegram"),
  ]);
  expect(configWarnings(await read("[telegram]\nchats = 1\n[approvers.a]\ntelegram = 1"))).toEqual(
    [],
  );
});

test("a step rule may be written in any letter case, and one that is shadowed gets a warning", async () => {
  const config = await read(
    'trust = "Tool"\n[[rules]]\neffect = " Read "\nthen = "skip"\n[[rules]]\neffect = "read"\npath = "a/**"\nthen = "deny"',
  );
  expect(config).toMatchObject({
    trust: "tool",
    rules: [{ effect: ["read"] }, { path: ["a/**"] }],
  });
  expect(configWarnings(config)).toEqual([expect.stringContaining("Rule 2 is shadowed by rule 1")]);
});

test("the policy's digest follows each proof's settings, and not where the gate listens", () => {
  const world = { app_id: "app_0123456789abcdef", rp_id: "rp_0123456789abcdef" };
  const digestOf = (change) => policyOf(parseConfig({ world, ...change })).digest;
  const changes = [
    {},
    { world: { ...world, environment: "staging" } },
    { passkeys: {} },
    { public_url: "https://gate.example.org" },
  ];
  expect(new Set(changes.map(digestOf)).size).toBe(changes.length);
  expect(digestOf({ listen: 9000 })).toBe(digestOf({}));
});
