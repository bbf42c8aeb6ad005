import { defineConfig } from "vitest/config";
import quick from "./vitest.config.ts";

// The heavy cases, and the real agent hosts, which are too large for the workspace's install.
export default defineConfig({
  test: {
    ...quick.test,
    include: ["test/slow/**/*.test.ts"],
    exclude: ["**/node_modules/**"],
    fileParallelism: false,
    isolate: true,
    testTimeout: 180_000,
    // The first run downloads each host.
    hookTimeout: 900_000,
  },
});
