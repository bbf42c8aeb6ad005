import type { ToolCall } from "./ask.ts";

const WORD = String.raw`[\w./@+-]+|'[^'\n]*'|"[^"$\x60\\\n]*"`;
const OPENING = new RegExp(
  String.raw`^(?:cd +(?<folder>${WORD}) *&& *)?apply_?patch *<< *(?<end>${WORD}) *$`,
);

/**
 * The `apply_patch` call that Codex will report next, for a `Bash` call that is nothing but a
 * patch in a here-document. A form that is missed here only costs a second card.
 */
export function patchInside({ tool, args }: ToolCall): ToolCall | undefined {
  const { command, cwd, ...others } = args;
  if (tool !== "Bash" || typeof command !== "string" || typeof cwd !== "string") return undefined;
  // Any other argument could name another folder.
  if (!cwd.startsWith("/") || Object.keys(others).some((name) => name !== "description")) {
    return undefined;
  }
  const [first = "", ...lines] = command.trim().split("\n");
  const { folder = ".", end } = OPENING.exec(first)?.groups ?? {};
  if (end === undefined || lines.pop() !== unquote(end) || lines.includes(unquote(end))) {
    return undefined;
  }
  const patch = lines.join("\n").trim();
  const where = process.getBuiltinModule("node:path").posix.resolve(cwd, unquote(folder));
  return { tool: "apply_patch", args: { command: patch, cwd: where } };
}

function unquote(word: string): string {
  return /^["']/.test(word) ? word.slice(1, -1) : word;
}
