import { generateKeyPairSync, hash, sign } from "node:crypto";
import { existsSync, globSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { createProgram } from "@countersign/cli";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { press, scanScreen, useBrowser } from "../support/browser.ts";
import { bundledParts } from "./install-parts.ts";
import {
  expectOnlyRegistryPackages,
  expectSmall,
  homeIn,
  installInto,
  newFolder,
  olderNode,
} from "./install-support.ts";
import { packedTarball } from "./support/pack.ts";

const ROOT = join(import.meta.dirname, "../..");
const SIGN_IN = /http:\S+#sign-in=\S+/;
const HOOK_EVENT = JSON.stringify({
  hook_event_name: "PreToolUse",
  session_id: "one",
  cwd: "/",
  tool_name: "Bash",
  tool_input: { command: "ls" },
});

/** The packages that each import may load, whether installed beside ours or inlined in it. */
const LOADS = {
  // No channel's SDK, no IDKit, no viem and no database driver, until a config calls for one.
  "": [
    "@block65/webcrypto-web-push",
    "@hono/node-server",
    "@prometheus-io/client",
    "diff",
    "fastest-levenshtein",
    "hono",
    "jose",
    "p-queue",
    "pino",
    "quick-lru",
    "re2js",
    "shlex",
    "smol-toml",
    "unbash",
    "zod",
  ],
  "/client": [],
  "/receipts": ["jose"],
  "/renderer": ["diff", "unbash", "zod"],
  "/telegram": ["grammy", "https-proxy-agent"],
  "/matrix": ["p-queue", "quick-lru", "zod"],
  "/qqbot": ["https-proxy-agent", "qq-guild-bot", "quick-lru", "ws", "zod"],
  "/slack": [
    "@slack/socket-mode",
    "@slack/types",
    "@slack/web-api",
    "p-queue",
    "quick-lru",
    "undici",
    "zod",
  ],
  "/discord": [
    "@discordjs/rest",
    "@discordjs/ws",
    "@sapphire/async-queue",
    "@sapphire/snowflake",
    "discord-api-types",
    "https-proxy-agent",
    "quick-lru",
    "ws",
    "zod",
  ],
  "/webchat": ["@block65/webcrypto-web-push", "hono", "zod"],
  "/world": [],
  "/testing": ["diff"],
};

/** Prints what the package's own files import, as the process ends. */
const TRACE = `
  import { isBuiltin, registerHooks } from "node:module";
  const imported = new Set();
  registerHooks({ resolve(name, context, next) {
    const ours = context.parentURL?.includes("/countersign-gate/dist/");
    if (ours && !isBuiltin(name)) imported.add(name.match(/^(\\.\\/|@[^/]+\\/)?[^/]+/)[0]);
    return next(name, context);
  } });
  process.on("exit", () => console.log(JSON.stringify([...imported].sort())));`;

/** The bundler names the source of a chunk's pieces in comments. */
const SOURCE = /^\s*\/\/ \S*node_modules\/((?:@[^/]+\/)?[^/]+)/gm;
const sourcesNamedIn = (file) =>
  [...readFileSync(file, "utf8").matchAll(SOURCE)].map(([, name]) => name);

/** Not a package that only another one needs. */
const isOurChoice = (name) => name in manifest.devDependencies;

const newPage = useBrowser();

// install-clone.test.ts shows that a git URL installs these same files.
describe("installed from its tarball", () => {
  let app, installed, bin;

  beforeAll(async () => {
    app = newFolder();
    installed = join(app, "node_modules/countersign-gate");
    bin = join(app, "node_modules/.bin/countersign");
    writeFileSync(join(app, "trace.js"), TRACE);
    await installInto(app, await packedTarball());
  });
  afterAll(() => rmSync(app, { recursive: true }));

  /** The packages that are inlined in one file of dist/, as the list of licences has them. */
  function inlinedIn(file) {
    const licences = readFileSync(join(installed, "dist/THIRD-PARTY-LICENSES.txt"), "utf8");
    return [...licences.matchAll(/^=== (\S+) .*\nIn: (.*)/gm)]
      .filter(([, , files]) => files.split(" ").includes(basename(file)))
      .map(([, name]) => name);
  }

  async function traced(args, input) {
    const { start } = homeIn(app);
    const { stdout } = await start("node", ["--import", join(app, "trace.js"), ...args], input)
      .done;
    return { stdout, imported: JSON.parse(stdout.trim().split("\n").at(-1)) };
  }

  async function signIn(running) {
    const page = await newPage();
    await expect.poll(() => running.stdout + running.stderr).toMatch(SIGN_IN);
    await page.goto(SIGN_IN.exec(running.stdout)[0]);
    return { page, button: (name) => page.getByRole("button", { name, exact: true }) };
  }

  function samples() {
    const page = readFileSync(join(installed, "docs/reference/library.md"), "utf8");
    return [...page.matchAll(/^```ts\n([^]*?)^```/gm)].map(([, code], index) => {
      writeFileSync(join(app, `sample-${index}.ts`), code);
      return join(app, `sample-${index}.ts`);
    });
  }

  test("every dependency comes from the registry, and none runs a script or a compiler", () => {
    expectOnlyRegistryPackages(app);
  });

  test("it takes at most 40 MB in 2,000 files", () => expectSmall(join(app, "node_modules")));

  test("every inlined package has its licence beside it", () => {
    const licences = readFileSync(join(installed, "dist/THIRD-PARTY-LICENSES.txt"), "utf8");
    const inlined = new Set(globSync(join(installed, "dist/*.js")).flatMap(sourcesNamedIn));
    expect([...inlined]).toEqual(expect.arrayContaining(["matrix-bot-sdk", "qrcode", "viem"]));
    expect([...inlined].filter((name) => !licences.includes(`=== ${name} `))).toEqual([]);
  });

  describe("each inlined part", () => bundledParts(() => ({ app, installed, bin })));

  test("a command runs only after a proof from the page's QR, and never after a deny", async () => {
    const { start, cwd } = homeIn(app);
    const { page, button } = await signIn(start(bin, ["serve", "--port", "0"]).running);

    const allowed = start(bin, ["run", "--practice", "--", "touch", "allowed"]);
    await press(button("Verify once"));
    const link = await page.getByRole("link", { name: "practice phone" }).getAttribute("href");
    await expect.poll(() => scanScreen(page)).toBe(link);
    const phone = await newPage();
    await phone.goto(link);
    expect(existsSync(join(cwd, "allowed"))).toBe(false);
    await phone.getByRole("button", { name: "Approve" }).click();
    expect(await allowed.done).toMatchObject({ status: 0 });
    expect(existsSync(join(cwd, "allowed"))).toBe(true);

    // So long that it is read, and its card drawn, on threads, whose entries the package must have.
    const denied = start(bin, ["run", "--practice", "--", "touch", "denied", "x".repeat(20_000)]);
    await press(button("Deny"));
    expect(await denied.done).toMatchObject({ status: 77 });
    expect(existsSync(join(cwd, "denied"))).toBe(false);
  });

  test("the manual's samples embed a gate and draw a card", async () => {
    const { start } = homeIn(app);
    const [, embed, draw] = samples();
    const embedded = start("node", [embed]);
    const { button } = await signIn(embedded.running);
    await press(button("Verify once"));
    await press(button("Simulate scan"));
    expect(await embedded.done).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/Deploying\.\n$/),
    });

    const requests = JSON.parse((await start("node", [draw]).done).stdout);
    expect(JSON.stringify(requests)).toMatch(/sendMessage.*deploy\.sh production.*Allow once/);
  });

  test.each(Object.entries(LOADS))("countersign-gate%s loads only %j", async (path, packages) => {
    const { imported } = await traced(["-e", `import("countersign-gate${path}")`]);
    const entry = manifest.exports[`.${path}`].replace("dist/", "");
    const loaded = [entry, ...imported].flatMap((name) =>
      name.startsWith("./") ? inlinedIn(name).filter(isOurChoice) : name,
    );
    expect(new Set(loaded)).toEqual(new Set(packages));
  });

  test("/receipts checks a receipt in a browser, which has nothing of Node", async () => {
    const { publicKey, privateKey } = generateKeyPairSync("ed25519");
    const call = { args: {}, tool: "deploy" };
    const body = [
      { alg: "EdDSA", typ: "countersign-receipt+jwt" },
      { digest: hash("sha256", JSON.stringify(call)), basis: "person", iat: 0, approvers: [] },
    ]
      .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
      .join(".");
    const receipt = `${body}.${sign(null, Buffer.from(body), privateKey).toString("base64url")}`;

    const page = await newPage();
    await page.route("http://localhost/**", (route) => {
      const file = basename(route.request().url());
      return route.fulfill(file.endsWith(".js") ? { path: join(installed, "dist", file) } : {});
    });
    await page.goto("http://localhost/blank");
    const check = (options) =>
      page.evaluate(`import("/receipts.js")
        .then(({ verifyReceipt }) => verifyReceipt("${receipt}", ${JSON.stringify(options)}))
        .then(({ basis }) => basis, ({ code }) => code)`);
    const keys = publicKey.export({ format: "jwk" });
    expect(await check({ keys, call })).toBe("person");
    expect(await check({ keys, call: { ...call, tool: "wire" } })).toBe("RECEIPT_OTHER_CALL");
  });

  test("the hook loads one file, and blocks while there is no gate", async () => {
    const { stdout, imported } = await traced([bin, "hook", "claude-code"], HOOK_EVENT);
    expect(stdout).toContain('"permissionDecision":"deny"');
    expect(imported).toEqual([expect.stringMatching(/^\.\/hook-\w+\.cjs$/)]);
    expect(sourcesNamedIn(join(installed, "dist", imported[0]))).toEqual([]);
  });

  test("a hook whose line names dist/main.js still runs", async () => {
    const line = [join(installed, "dist/main.js"), "hook", "codex"];
    expect(await homeIn(app).start("node", line, HOOK_EVENT).done).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("no usable host token"),
    });
  });

  test("every export type-checks from a strict consumer, declarations included", async () => {
    const paths = Object.keys(manifest.exports).filter((path) => path !== "./package.json");
    const uses = paths.map((path, index) => {
      const name = `entry${index}`;
      return `import * as ${name} from "countersign-gate${path.slice(1)}";
        // @ts-expect-error Unless it resolved to nothing, and so to any.
        ${name}.missing;`;
    });
    writeFileSync(join(app, "consumer.ts"), uses.join("\n"));
    const flags = "--noEmit --strict --module nodenext --target esnext --types node".split(" ");
    const files = [join(app, "consumer.ts"), ...samples()];
    const { start } = homeIn(app);
    const check = start(join(ROOT, "node_modules/.bin/tsc"), [...flags, ...files]);
    expect(await check.done).toMatchObject({ status: 0, stdout: "" });
  });

  test("every file in dist loads, and none names a workspace folder", async () => {
    const files = globSync(join(installed, "dist/**/*.*"));
    const naming = files.filter((file) => readFileSync(file, "utf8").includes("@countersign/"));
    expect(naming).toEqual([]);

    const chunks = globSync(join(installed, "dist/*.js")).filter(
      (file) => basename(file) !== "main.js",
    );
    const script = `for (const file of ${JSON.stringify(chunks)}) await import(file);`;
    const loading = homeIn(app).start("node", ["--input-type=module", "-e", script]);
    expect(await loading.done).toMatchObject({ status: 0, stderr: "" });
  });

  test("every command has its code, and OpenClaw finds its plugin", async () => {
    const { start } = homeIn(app);
    const helps = createProgram().commands.map(async (command) => {
      const { stdout, stderr } = await start(bin, [command.name(), "--help"]).done;
      expect(stdout + stderr).toContain(`Usage: countersign ${command.name()}`);
    });
    await Promise.all(helps);
    const plugin = ["openclaw.plugin.json", ...manifest.openclaw.extensions];
    expect(plugin.filter((file) => !existsSync(join(installed, file)))).toEqual([]);
  });

  test.each(["20.20.2", "24.15.0"])("Node %s gets one line, and a hook blocks", async (version) => {
    const { start } = homeIn(app, { node: await olderNode(version) });
    for (const args of [[], ["hook", "claude-code"]]) {
      expect(await start(bin, args, HOOK_EVENT).done).toEqual({
        status: 2,
        stdout: "",
        stderr: expect.stringMatching(`^countersign: needs Node 24.16 or later.*${version}.*\n$`),
      });
    }
  });
});
