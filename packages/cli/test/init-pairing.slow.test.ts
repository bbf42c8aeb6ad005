import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { readConfig } from "@countersign/server/operator";
import { expect, onTestFinished, test } from "vitest";
import { matrixForTest } from "../../../adapters/matrix/test/fake-port.ts";
import { startQq } from "../../../adapters/qqbot/test/fake.ts";
import { telegramForTest } from "../../../adapters/telegram/test/fake-port.ts";
import { MAIN, sandbox } from "../../../test/support/gate.ts";
import { KEYS, openTerminal } from "../../../test/support/terminal.ts";

const CODE = / {4}(\d{4} \d{4})/;

const configIn = ({ cwd }) => readConfig(join(cwd, "countersign.toml"));

async function codeIn(output) {
  await expect.poll(output).toMatch(CODE);
  return CODE.exec(output())[1];
}

function initAtTerminal(box, flags = []) {
  const terminal = openTerminal([MAIN, "init", ...flags], { env: box.env, cwd: box.cwd, rows: 70 });
  async function answer(question, ...keys) {
    await terminal.shows(question);
    terminal.press(...keys, KEYS.enter);
  }
  return { ...terminal, answer };
}

test("a newcomer goes from an empty folder to a call that they allow on Telegram", async () => {
  const telegram = await telegramForTest();
  const [owner, stranger] = [telegram.person({ started: false }), telegram.person()];
  const box = sandbox();
  const terminal = initAtTerminal(box, ["--api-root", telegram.apiRoot]);

  await terminal.answer("Whose calls", KEYS.down);
  await terminal.answer("take to allow", KEYS.down + KEYS.down);
  await terminal.answer("cards go", KEYS.down);
  await terminal.answer("The bot's token", "123:mistyped");
  await terminal.answer(/rejected the bot token[^]*The bot's token/, ` ${telegram.token} `);
  const code = await codeIn(terminal.text);
  stranger.say("1111 2222");
  owner.say("/start");
  await owner.chat.waitFor("8-digit code");
  owner.say(code);
  await owner.chat.waitFor("That is the code");
  expect(await terminal.exited).toBe(0);
  expect(terminal.text()).toMatch(/countersign serve[^]*countersign install codex/);
  expect(terminal.text()).not.toContain(telegram.token);

  await box.serve({ ownProcess: true, practice: false });
  expect(await box.cli(["run", "--project", ".", "--", "ls"])).toMatchObject({ status: 0 });
  const running = box.start(["run", "--", "touch", "marker"]);
  const card = await owner.chat.waitFor("touch marker");
  await stranger.tap(card, "Allow once");
  expect(existsSync(join(box.cwd, "marker"))).toBe(false);
  await owner.tap(card, "Allow once");
  expect(await running.done).toMatchObject({ status: 0 });
  expect(existsSync(join(box.cwd, "marker"))).toBe(true);

  const { stdout, status } = await box.cli(["doctor"]);
  expect(stdout).toContain(`Telegram: Connected as @${telegram.username}`);
  expect(status).toBe(0);
});

test("a wrong World answer is asked for again, and Ctrl-C leaves nothing behind", async () => {
  const box = sandbox();
  const terminal = initAtTerminal(box, ["--host", "shell"]);
  await terminal.answer("take to allow", KEYS.down);
  await terminal.answer("The app id", "app_123");
  await terminal.answer("The relying party id", "rp_00000000c0ffee0");
  await terminal.answer(/16 hex digits[^]*The relying party id/, "0");
  await terminal.answer("signing key", "ab".repeat(32));
  await terminal.shows("cards go");
  terminal.press(KEYS.ctrlC);
  expect(await terminal.exited).toBe(1);
  expect(terminal.text()).toContain("Nothing was written");
  expect(readdirSync(box.home, { recursive: true })).toEqual(["work"]);
});

test("Enter alone, at each question, sets up Claude Code with a passkey and no account", async () => {
  const terminal = initAtTerminal(sandbox(), []);
  for (const question of ["Whose calls", "take to allow", "cards go"])
    await terminal.answer(question);
  expect(await terminal.exited).toBe(0);
  expect(terminal.text()).toMatch(/enroll owner --passkey[^]*tokens link[^]*install claude-code/);
});

test("a code sent in a Telegram topic names that topic, but not from an anonymous admin", async () => {
  const telegram = await telegramForTest();
  const [owner, topic] = [telegram.person(), telegram.supergroup().topic(42)];
  const box = sandbox({ env: { TELEGRAM_BOT_TOKEN: telegram.token } });
  const init = box.start(["init", "--channel", "telegram", "--api-root", telegram.apiRoot]);
  await codeIn(() => init.stdout);
  const [command] = /^\/code@.*/m.exec(init.stdout);

  owner.say(command, { in: topic, fields: { sender_chat: topic.room.wire } });
  await topic.waitFor("not anonymously");
  owner.say(command, { in: topic });
  expect(await init.done).toMatchObject({ status: 0 });
  expect(await configIn(box)).toMatchObject({
    approvers: { owner: { telegram: [String(owner.id)] } },
    telegram: { chats: [topic.id] },
  });
});

test("a code sent on QQ, in full-width digits, leads to a card there", async () => {
  const qq = await startQq();
  onTestFinished(qq.close);
  const owner = qq.person();
  const { appId, secret, apiRoot } = qq.login;
  const box = sandbox({ env: { QQBOT_SECRET: secret } });
  const init = box.start([
    "init",
    "--channel",
    "qqbot",
    "--qq-app-id",
    appId,
    "--api-root",
    apiRoot,
  ]);
  const code = await codeIn(() => init.stdout);
  owner.say(code.replaceAll(/\d/g, (digit) => "０１２３４５６７８９"[digit]));
  expect(await init.done).toMatchObject({ status: 0 });

  const gate = await box.serve({ ownProcess: true, practice: false });
  // A card can go out before the socket is open, and QQ keeps no tap for a bot that is away.
  await expect.poll(() => gate.server.stderr).toMatch(/qqbot.*is connected/);
  const { verdict } = gate.ask({ args: { command: "rm notes" } });
  await owner.tap(await owner.chat.waitFor("rm notes"), /允许|Allow/);
  expect(await verdict).toMatchObject({ outcome: "allow-once" });
});

test("the gate inherits the Matrix keys that were published while the code was awaited", async () => {
  const { matrix, owner } = await matrixForTest({ encrypted: true });
  const stranger = matrix.person("stranger");
  const box = sandbox({ env: { MATRIX_ACCESS_TOKEN: matrix.bot.accessToken } });
  const flags = ["--channel", "matrix", "--homeserver", matrix.url, "--user", owner.userId];
  const init = box.start(["init", ...flags]);
  const code = await codeIn(() => init.stdout);

  const room = owner.createRoom({ invite: [matrix.bot.userId, stranger.userId] });
  stranger.join(room);
  await expect.poll(() => matrix.stream.membership(room, matrix.bot.userId)).toBe("join");
  stranger.say(room, code);
  await matrix.waitForMessage(room, "own account");
  owner.say(room, code);
  expect(await init.done).toMatchObject({ status: 0 });
  expect(matrix.requests.map(({ path }) => path).join()).toContain("keys/upload");
  expect(await configIn(box)).toMatchObject({
    approvers: { owner: { matrix: [owner.userId] } },
    matrix: { rooms: [room] },
  });

  const gate = await box.serve({ ownProcess: true, practice: false });
  const { verdict } = gate.ask({ args: { command: "rm notes" } });
  owner.react(room, (await matrix.waitForMessage(room, "rm notes")).id, "✅");
  expect(await verdict).toMatchObject({ outcome: "allow-once" });
  // With keys that it did not hold, the channel would be down.
  expect((await gate.get("/healthz")).channels.matrix).toBe("up");
});
