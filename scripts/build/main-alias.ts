import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Rolldown } from "tsdown";

/**
 * An installed hook may name dist/main.js, and blocks every call if it is gone. That
 * name means an ES module here, so it cannot be the command itself.
 */
export function mainAlias(): Rolldown.Plugin {
  return {
    name: "countersign-main-alias",
    writeBundle({ dir = "dist" }) {
      const text = '#!/usr/bin/env node\nimport "./main.cjs";\n';
      writeFileSync(join(dir, "main.js"), text, { mode: 0o755 });
    },
  };
}
