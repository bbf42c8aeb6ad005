import { defineConfig, type UserConfig } from "tsdown";
import manifest from "./package.json" with { type: "json" };
import { adapterPlugins } from "./scripts/build/adapters.ts";
import { LIBRARY } from "./scripts/build/library.ts";
import { licences } from "./scripts/build/licences.ts";
import { mainAlias } from "./scripts/build/main-alias.ts";
import { privateUndici, withoutKerberos } from "./scripts/build/network.ts";
import { nodeCheck } from "./scripts/build/node-check.ts";
import { pages } from "./scripts/build/pages.ts";

const shared = {
  platform: "node",
  fixedExtension: false,
  treeshake: {
    moduleSideEffects: [
      // So that one name from these does not load the chunks behind the rest of their index.
      { test: /packages[\\/](call|client|renderer-sdk)[\\/]src[\\/]/, sideEffects: false },
    ],
  },
  report: false,
  checks: { pluginTimings: false },
  // zod's declarations are read on the way to ours, and no public type names them.
  suppressWarnings: ["TypeScript Go is experimental", /zod[\\/].* uses CommonJS dts syntax/],
  logLevel: "warn",
} satisfies UserConfig;

// Every dev dependency that the source imports is inlined, in the chunk that needs it. What stays
// under `dependencies` finds files of its own at run time (WASM, add-ons, qq-guild-bot's HTTP
// client), shares classes or types with the user's copy (grammY), is a few files anyway, or has no
// licence text to ship.
const onlyImport = Object.keys(manifest.dependencies);

export default defineConfig([
  // dist/ is flat, because every chunk finds its page at ./page/.
  {
    ...shared,
    entry: {
      ...LIBRARY,
      program: "packages/cli/src/program.ts",
      openclaw: "hosts/openclaw/src/index.ts",
      // Worker threads start from these.
      "ask-thread": "packages/gate/src/ask-thread.ts",
      "card-thread": "packages/relay/src/delivery/card-thread.ts",
    },
    dts: { entry: Object.values(LIBRARY) },
    deps: { onlyBundle: false, onlyImport },
    // Its main entry is UMD, whose calls of `require` no bundler can follow.
    alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
    plugins: [...(await adapterPlugins()), privateUndici(), withoutKerberos(), pages(), licences()],
  },
  // The command, and the hook, which runs before every tool call. Built apart, the hook is one file
  // and not a dozen shared chunks; as CommonJS, it does without Node's module loader.
  {
    ...shared,
    entry: { main: "packages/cli/src/main.ts" },
    format: "cjs",
    dts: false,
    checks: { ...shared.checks, legacyCjs: false },
    deps: { onlyBundle: ["diff"], onlyImport },
    plugins: [
      {
        name: "countersign-program",
        resolveId: (source) =>
          source === "./program.ts" ? { id: "./program.js", external: true } : null,
      },
      mainAlias(),
    ],
    banner: ({ fileName }) =>
      fileName === "main.cjs" ? nodeCheck(manifest.engines.node) : undefined,
  },
]);
