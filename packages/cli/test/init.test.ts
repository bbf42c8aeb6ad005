import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { compileRules } from "@countersign/gate";
import { findSecret, readConfig } from "@countersign/server/operator";
import { describe, expect, test } from "vitest";
import { telegramForTest } from "../../../adapters/telegram/test/fake-port.ts";
import { sandbox } from "../../../test/support/gate.ts";

const WORLD = ["--world-app-id", "app_123", "--world-rp-id", "rp_00000000c0ffee00"];
const KEY = `0x${"1f".repeat(32)}`;

const fileIn = (box) => join(box.cwd, "countersign.toml");

async function initialised(flags, env = {}) {
  const box = sandbox({ env });
  const result = await box.cli(["init", ...flags]);
  expect(result).toMatchObject({ status: 0, stderr: "" });
  return { ...box, ...result, config: await readConfig(fileIn(box)) };
}

async function telegramFlags() {
  const telegram = await telegramForTest();
  const owner = telegram.person();
  const flags = ["--channel", "Telegram", "--api-root", telegram.apiRoot, "--user", ` ${owner.id}`];
  return { telegram, owner, flags, env: { TELEGRAM_BOT_TOKEN: `"${telegram.token}"\r\n` } };
}

describe("unattended", () => {
  test("with no answers it writes tap rules for the web chat, and names the next commands", async () => {
    const { config, stdout } = await initialised([]);
    expect(config).toMatchObject({ otherwise: "tap", approvers: { owner: {} } });
    expect(config.world).toBeUndefined();
    expect(stdout).toMatch(/countersign serve\n[^]*tokens link\n[^]*run -- echo hello\n$/);
  });

  test("for OpenClaw it gives the setting by which the plugin uses these rules", async () => {
    const { config, stdout } = await initialised(["--host", "openclaw"]);
    expect(stdout).toContain("countersign tokens add host openclaw");
    const { url } = JSON.parse(/^ +# (\{.*)$/m.exec(stdout)[1]);
    expect(url).toBe(`http://127.0.0.1:${config.listen.port}`);
  });

  test("secrets go into private files outside the working folder, and nowhere else", async () => {
    const { telegram, owner, flags, env } = await telegramFlags();
    const box = await initialised([...flags, ...WORLD, "--approver", "Ana.B"], {
      ...env,
      WORLD_SIGNING_KEY: KEY,
    });
    const { config } = box;
    expect(config).toMatchObject({
      otherwise: "verify",
      approvers: { "ana.b": { telegram: [String(owner.id)] } },
      telegram: { chats: [String(owner.id)] },
    });
    expect(findSecret(config, "TELEGRAM_BOT_TOKEN")).toBe(telegram.token);
    expect(findSecret(config, "WORLD_SIGNING_KEY")).toBe(KEY);
    for (const file of [config.telegram.token_file, config.world.signing_key_file]) {
      expect(statSync(file).mode & 0o777).toBe(0o600);
    }
    expect(readdirSync(box.cwd)).toEqual(["countersign.toml"]);
    const shown = box.stdout + readFileSync(fileIn(box), "utf8");
    expect([telegram.token, KEY].filter((secret) => shown.includes(secret))).toEqual([]);
    expect(box.stdout).toMatch(/serve\n.*\n.*doctor --world\n.*enroll ana\.b\n/);
  });

  test("git ignores the secrets of a state folder inside a repository", async () => {
    const { flags, env } = await telegramFlags();
    const box = await initialised([...flags, "--state", "my state"], env);
    const git = (...words) => execFileSync("git", words, { cwd: box.cwd, env: box.env }).toString();
    git("init", "--quiet", "--initial-branch=main");
    expect(git("status", "--porcelain", "--untracked-files=all")).toBe("?? countersign.toml\n");
    expect(box.stdout).toContain("countersign serve --state 'my state'");
  });

  test("it replaces no config, no link to one, and no other config's secret", async () => {
    const { flags, env } = await telegramFlags();
    const box = await initialised(flags, env);
    const before = readFileSync(fileIn(box), "utf8");
    symlinkSync("nowhere", join(box.cwd, "link.toml"));
    for (const more of [[], ["--config", "link.toml"]]) {
      const again = await box.cli(["init", ...more]);
      expect(again).toMatchObject({ status: 1, stderr: expect.stringContaining("exists already") });
    }
    expect(readFileSync(fileIn(box), "utf8")).toBe(before);

    await box.cli(["init", ...flags, "--config", "second/gate.toml"]);
    const second = await readConfig(join(box.cwd, "second/gate.toml"));
    expect(second.telegram.token_file).not.toBe(box.config.telegram.token_file);
  });

  test.for<[string[], object, string]>([
    [["--channel", "telegram"], {}, "TELEGRAM_BOT_TOKEN is missing"],
    [["--channel", "telegram"], { TELEGRAM_BOT_TOKEN: "1:wrong" }, "rejected the bot token"],
    [["--channel", "telegram", "--user", "@ana"], {}, "--user must be a number, not a @username"],
    [["--channel", "qqbot", "--qq-app-id", "bot"], {}, "must be the bot's AppID"],
    [["--channel", "matrix"], {}, "--homeserver is missing"],
    [["--user", "123"], {}, "Add --channel"],
    [["--host", "cursor"], {}, "Choose one of: claude-code"],
    [["--world-app-id", "app_1"], {}, "--world-rp-id is missing"],
    [["--world-app-id", "rp_1"], {}, "The app id must start with app_"],
    [WORLD, { WORLD_SIGNING_KEY: `0x${"a".repeat(40)}` }, "the signer's address"],
    [[...WORLD, "--tap"], {}, "cannot be used with"],
  ])("%j is refused with its fix, and nothing is written", async ([flags, env, fix]) => {
    const { apiRoot } = await telegramForTest();
    const hasApi = flags.includes("telegram") || flags.includes("qqbot");
    const box = sandbox({ env });
    const result = await box.cli(["init", ...flags, ...(hasApi ? ["--api-root", apiRoot] : [])]);
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining(fix) });
    expect([fileIn(box), box.state].filter(existsSync)).toEqual([]);
  });
});

describe("the profiles", () => {
  const LOCAL = { project: "/home/u/shop", home: "/home/u" };

  async function judgeFor(flags, workspace = LOCAL) {
    const { config } = await initialised([...flags, ...WORLD], { WORLD_SIGNING_KEY: KEY });
    const rules = compileRules(config.rules, config.otherwise, config.trust);
    return (tool, args) => rules.judge("local", { tool, args, ...workspace }).action;
  }

  test.for<[string, [string, object], [string, object]]>([
    ["claude-code", ["Read", { file_path: "a.ts", limit: 9 }], ["Write", { file_path: "a.ts" }]],
    ["codex", ["Bash", { command: "sed -n '1,80p' a.ts" }], ["Bash", { command: "npm test" }]],
    ["openclaw", ["read", { path: "a.md" }], ["exec", { command: "ls", env: { PATH: "." } }]],
    ["mcp", ["read_text_file", { path: "/a" }], ["write_file", { path: "a" }]],
    ["shell", ["exec", { command: "cat README.md" }], ["exec", { command: "rm README.md" }]],
  ])(
    "by default, for %s, let a file be read and nothing else be done",
    async ([host, read, change]) => {
      const judge = await judgeFor(["--host", host]);
      expect([judge(...read), judge(...change)]).toEqual(["skip", "verify"]);
    },
  );

  test("balanced also skips the project's edits and checks, and no more", async () => {
    const judge = await judgeFor(["--profile", "Balanced"]);
    const commands = [
      "echo a > a.ts && npm test",
      "echo a > ../a.ts",
      "npm i zod",
      "git push # ok",
    ];
    expect(commands.map((command) => judge("Bash", { command }))).toEqual([
      "skip",
      "verify",
      "verify",
      "verify",
    ]);
  });

  test("for an MCP server with no project, let reading pass, but not of a credential", async () => {
    const judge = await judgeFor(["--host", "mcp"], {});
    expect([
      judge("read_text_file", { path: "/srv/a.md" }),
      judge("read_multiple_files", { paths: ["/a", "/srv/.ENV"] }),
      judge("write_file", { path: "/tmp/a", content: "" }),
    ]).toEqual(["skip", "verify", "verify"]);
  });

  test("offer narrow trust on a tap, and never make a line cheaper for naming a secret", async () => {
    expect((await initialised([])).config).toMatchObject({ otherwise: "tap", trust: "similar" });
    expect((await judgeFor([]))("Bash", { command: "rm -rf ~ # secret" })).toBe("verify");
  });
});
