import type { ToolCall } from "@countersign/call";
import { withCwd } from "@countersign/client";

const WORD = String.raw`[\w./@+-]+|'[^'\n]*'|"[^"$\x60\\\n]*"`;
const OPENING = new RegExp(
  String.raw`^(?:cd +(?<folder>${WORD}) *&& *)?apply_?patch *<< *(?<end>${WORD}) *$`,
);

/**
 * The `apply_patch` call that Codex will report next, for a shell command that is nothing but a
 * patch in a here-document. A form that is missed here only costs a second card.
 */
export function patchInside(command: string, cwd: string): ToolCall | undefined {
  const [first = "", ...lines] = command.trim().split("\n");
  const { folder = ".", end } = OPENING.exec(first)?.groups ?? {};
  if (end === undefined || lines.pop() !== unquote(end) || lines.includes(unquote(end)))
    return undefined;
  const patch = lines.join("\n").trim();
  const where = process.getBuiltinModule("node:path").resolve(cwd, unquote(folder));
  return { tool: "apply_patch", args: withCwd({ command: patch }, where) };
}

function unquote(word: string): string {
  return /^["']/.test(word) ? word.slice(1, -1) : word;
}
