import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "tsdown";
import { LIBRARY } from "../../scripts/build/library.ts";

const TOP_LEVEL = /^(?=(?:import|export|declare|interface|type) )/m;
const DECLARATION =
  /^(?:export )?(?:declare )?(?:abstract )?(?:interface|type|function|class|const) ([\w$]+)/;

/**
 * The library's declarations as the package ships them, less their comments: the names that each
 * entry exports, and every type that those lead to, in an order that moving code does not change.
 */
export async function libraryTypes() {
  const files = await declarationFiles();
  const exported = Object.keys(LIBRARY).map((entry) => [
    entry,
    namesIn(files.get(`${entry}.d.ts`)),
  ]);
  const declarations = [...files.values()]
    .flat()
    .filter((statement) => DECLARATION.test(statement))
    .map((statement) => statement.replace(/^(export )?(declare )?/, ""))
    .map((statement) => [`${DECLARATION.exec(statement)[1]} ${statement}`, statement])
    .toSorted(([a], [b]) => (a < b ? -1 : 1))
    .map(([, statement]) => statement);
  return { exported: Object.fromEntries(exported), declarations };
}

async function declarationFiles() {
  const outDir = mkdtempSync(join(tmpdir(), "countersign-surface-"));
  try {
    await build({
      config: false,
      cwd: join(import.meta.dirname, "../.."),
      entry: LIBRARY,
      outDir,
      fixedExtension: false,
      dts: { emitDtsOnly: true },
      logLevel: "error",
    });
    const read = (name) => statementsOf(readFileSync(join(outDir, name), "utf8"));
    return new Map(readdirSync(outDir).map((name) => [name, read(name)]));
  } finally {
    rmSync(outDir, { recursive: true });
  }
}

function statementsOf(source) {
  const bare = source.replaceAll(/\/\*\*[^]*?\*\/|^\/\/.*$/gm, "").replaceAll(/\s*\n/g, "\n");
  return bare.split(TOP_LEVEL).map((statement) => statement.trim());
}

/** A name that is only a type starts with "type ". */
function namesIn(statements) {
  const names = statements.flatMap((statement) => {
    const [, types, list] = /^export (type )?\{(.*)\}/.exec(statement) ?? [];
    if (list !== undefined) {
      return list.split(",").map((item) => (types ?? "") + item.trim().replace(/\S+ as /, ""));
    }
    if (!statement.startsWith("export ")) return [];
    const isType = /^export (interface|type) /.test(statement);
    return (isType ? "type " : "") + DECLARATION.exec(statement)[1];
  });
  return [...new Set<string>(names)].filter(Boolean).toSorted();
}
