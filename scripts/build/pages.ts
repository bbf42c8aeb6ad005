import { globSync, readFileSync } from "node:fs";
import { stripTypeScriptTypes } from "node:module";
import { basename } from "node:path";
import type { Rolldown } from "tsdown";

/** Gathers every `src/page/` folder into `dist/page/`, where the bundled servers look for theirs. */
export function pages(): Rolldown.Plugin {
  return {
    name: "countersign-pages",
    generateBundle() {
      const names = new Set<string>();
      for (const file of globSync("{packages,adapters}/*/src/page/*")) {
        const name = basename(file);
        if (name === "tsconfig.json") continue;
        if (names.has(name)) this.error(`Two pages have a file called ${name}. Rename ${file}.`);
        names.add(name);
        const bytes = readFileSync(file);
        // A page's type imports name workspace folders, which the package does not have.
        const source = name.endsWith(".ts") ? stripTypeScriptTypes(bytes.toString()) : bytes;
        this.emitFile({ type: "asset", fileName: `page/${name}`, source });
      }
    },
  };
}
