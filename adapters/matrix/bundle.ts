import { normalize } from "node:path";
import { fileURLToPath } from "node:url";
import type { UserConfig } from "tsdown";
import { UNUSED_IMPORTS } from "./src/sdk/unused.ts";

const LOADER = fileURLToPath(new URL("src/sdk/load.ts", import.meta.url));
const EMPTY = "\0countersign-matrix-empty";

/**
 * For the root tsdown config. matrix-bot-sdk is a dev dependency, so tsdown inlines it; the plugin
 * empties the parts that we never call. The published package then installs with no native download
 * and no `request`. The WASM crypto package is a dependency, and stays external.
 */
export const matrixBundle = {
  plugins: [
    {
      name: "countersign-matrix",
      resolveId(source: string, importer = "") {
        const fromSdk = /[\\/]matrix-bot-sdk[\\/]lib[\\/]/.test(importer);
        return fromSdk && UNUSED_IMPORTS.includes(source) ? EMPTY : null;
      },
      load(id: string) {
        if (normalize(id) === LOADER) return 'export * as sdk from "matrix-bot-sdk";';
        return id === EMPTY ? "module.exports = {};" : null;
      },
    },
  ],
} satisfies UserConfig;
