import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Rolldown } from "tsdown";

const PACKAGE_FOLDER = /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;
const README_LICENCE = /^#+ *licen[cs]e\s[^]*copyright[^]*/im;

/** Ships the licence of each third-party package whose code is inlined, and says where. */
export function licences(): Rolldown.Plugin {
  return {
    name: "countersign-licences",
    generateBundle(_options, bundle) {
      const uses = Object.values(bundle)
        .filter((output) => output.type === "chunk")
        .flatMap(({ fileName, moduleIds }) =>
          moduleIds.map((id) => ({ fileName, folder: PACKAGE_FOLDER.exec(id)?.[0] })),
        );
      const source = [...Map.groupBy(uses, ({ folder }) => folder)]
        .flatMap(([folder, each]) =>
          folder ? noticeOf(folder, new Set(each.map(({ fileName }) => fileName))) : [],
        )
        .sort()
        .join("\n\n");
      this.emitFile({ type: "asset", fileName: "THIRD-PARTY-LICENSES.txt", source });
    },
  };
}

function noticeOf(folder: string, chunks: Set<string>): string {
  const read = (file: string): string => readFileSync(join(folder, file), "utf8").trim();
  const readAll = (name: RegExp): string[] =>
    readdirSync(folder)
      .filter((file) => name.test(file))
      .map(read);
  const { name, version, license } = JSON.parse(read("package.json")) as Record<string, string>;
  // Some packages have their licence only at the end of their README.
  const text =
    readAll(/^licen[cs]e/i).join("\n\n") || README_LICENCE.exec(readAll(/^readme/i).join())?.[0];
  if (!text) {
    throw new Error(`${name} has no licence text to ship with its code. Make it a dependency.`);
  }
  const heading = `=== ${name} ${version} (${license}) ===\nIn: ${[...chunks].sort().join(" ")}`;
  return [heading, text, ...readAll(/^notice/i)].join("\n\n");
}
