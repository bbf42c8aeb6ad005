import { isJsonObject, type JsonObject } from "@countersign/call";

/** Past this many changed lines, finding the shortest diff takes longer than it is worth. */
const MAX_EDIT_LENGTH = 1000;

/**
 * Rewrites the text of a Claude Code file edit as one `diff` argument. No line is left out as
 * context, so the diff determines the edit and the digest still covers exactly what runs. Input of
 * any other shape is kept as it is.
 */
export async function showAsDiff(tool: string, input: JsonObject): Promise<JsonObject> {
  if ("diff" in input) return input;
  if (tool === "Write") {
    const { content, ...rest } = input;
    return typeof content === "string" ? { ...rest, diff: wholeFile(content) } : input;
  }
  if (tool === "Edit") {
    const { old_string, new_string, ...rest } = input;
    const diff = await replacements([{ old_string, new_string }]);
    return diff === undefined ? input : { ...rest, diff };
  }
  if (tool === "MultiEdit") {
    const { edits, ...rest } = input;
    const diff = Array.isArray(edits) ? await replacements(edits) : undefined;
    return diff === undefined ? input : { ...rest, diff };
  }
  return input;
}

/** The old file is not read: it could change before the write, and may be a secret. */
function wholeFile(content: string): string {
  const lines = content.split("\n");
  const endsWithNewline = lines.at(-1) === "";
  if (endsWithNewline) lines.pop();
  return [
    "--- whatever the file holds now",
    "+++ the whole new file",
    `@@ -0,0 +1,${lines.length} @@`,
    ...lines.map((line) => `+${line}`),
    ...(endsWithNewline ? [] : ["\\ No newline at end of file"]),
  ].join("\n");
}

async function replacements(edits: readonly unknown[]): Promise<string | undefined> {
  const hunks: string[] = [];
  for (const edit of edits) {
    if (!isJsonObject(edit)) return undefined;
    const { old_string: before, new_string: after, replace_all: all = false, ...unknown } = edit;
    const isKnown = typeof all === "boolean" && Object.keys(unknown).length === 0;
    if (!isKnown || typeof before !== "string" || typeof after !== "string") return undefined;
    hunks.push(await hunk(before.split("\n"), after.split("\n"), all));
  }
  return ["--- text to find", "+++ its replacement", ...hunks].join("\n");
}

async function hunk(before: string[], after: string[], everywhere: boolean): Promise<string> {
  const { diffArrays } = await import("diff/lib/diff/array.js");
  const changes = diffArrays(before, after, { maxEditLength: MAX_EDIT_LENGTH }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  return [
    `@@ -1,${before.length} +1,${after.length} @@${everywhere ? " every occurrence" : ""}`,
    ...changes.flatMap(({ value, added, removed }) =>
      value.map((line) => (added ? "+" : removed ? "-" : " ") + line),
    ),
  ].join("\n");
}
