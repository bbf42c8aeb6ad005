import type { KnipConfig } from "knip";

export default {
  // A signature often names a type that no other file imports.
  ignoreExportsUsedInFile: true,
  ignoreBinaries: ["codex", "openssl", "prlimit"],
  ignoreDependencies: [
    // grammY's declarations need it, and do not bring it.
    "@types/node-fetch",
    // Discord's SDK imports these. They come with no licence text, so they cannot be inlined with it.
    "@sapphire/async-queue",
    "@sapphire/snowflake",
    // The tests run it by its path.
    "@modelcontextprotocol/server-filesystem",
  ],
  // What a browser, the bundler or a person starts, and no file imports.
  workspaces: {
    ".": { entry: ["examples/*.ts"] },
    "packages/*": { entry: ["src/public.ts"] },
    "packages/call": { entry: ["test/thread-jobs.ts"] },
    "packages/passkeys": { entry: ["src/page/passkey.js"] },
    "adapters/*": { entry: ["bundle.ts"] },
    "adapters/webchat": {
      entry: ["src/page/main.tsx", "src/page/worker/worker.ts", "src/page-files.built.ts"],
    },
    bench: { entry: ["*.ts", "faults/*.ts", "support/*.js"] },
    test: { entry: ["mutation/vitest.config.ts"] },
  },
} satisfies KnipConfig;
