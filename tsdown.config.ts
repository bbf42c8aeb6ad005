import { defineConfig } from "tsdown";
import { matrixBundle } from "./adapters/matrix/bundle.ts";
import manifest from "./package.json" with { type: "json" };
import { licences } from "./scripts/build/licences.ts";
import { pages } from "./scripts/build/pages.ts";

/** The source of each entry under `exports` in package.json. */
export const LIBRARY = {
  index: "packages/server/src/index.ts",
  client: "packages/client/src/public.ts",
  renderer: "packages/renderer-sdk/src/public.ts",
  telegram: "adapters/telegram/src/index.ts",
  matrix: "adapters/matrix/src/index.ts",
  qqbot: "adapters/qqbot/src/index.ts",
  webchat: "adapters/webchat/src/index.ts",
  world: "packages/world/src/index.ts",
  testing: "packages/renderer-sdk/src/testing/index.ts",
};

// dist/ is flat, because every chunk finds its page at ./page/.
export default defineConfig({
  entry: {
    ...LIBRARY,
    main: "packages/cli/src/main.ts",
    openclaw: "hosts/openclaw/src/index.ts",
  },
  platform: "node",
  fixedExtension: false,
  dts: { entry: Object.values(LIBRARY) },
  deps: { onlyBundle: false, onlyImport: Object.keys(manifest.dependencies) },
  // So that importing one name from these does not load the chunks behind the rest of their index.
  treeshake: {
    moduleSideEffects: [
      { test: /packages[\\/](call|client|renderer-sdk)[\\/]src[\\/]/, sideEffects: false },
    ],
  },
  plugins: [...matrixBundle.plugins, pages(), licences()],
  report: false,
  checks: { pluginTimings: false },
  suppressWarnings: ["TypeScript Go is experimental"],
  logLevel: "warn",
});
