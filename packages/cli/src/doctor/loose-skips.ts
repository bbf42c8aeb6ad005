import { compileRules, type Rule } from "@countersign/gate";

const SHELL_TOOLS = ["exec", "Bash"];
const SHELL_ARGUMENT = /^(command|cmd|script)$/i;
/** With any of these, a shell runs a second command or writes a file. The worst comes first. */
const OPERATORS = [";", "\n", "&", "|", "`", "$", ">"];

/** One piece of an RE2 pattern: a quotation, a class, an escape or a character. */
const PIECE = /\\Q.*?(?:\\E|$)|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]|\\p(?:\{[^}]*\}|.)|\\.|./gis;
/** An operator that is spelt out was meant; one that a wildcard lets in was not. */
const WILDCARD = /^(\.|\[.*|\\[dswp].*)$/is;

/** The `skip` rules through which a shell command could carry a second one, each with its fix. */
export function looseSkips(rules: readonly Rule[]): string[] {
  return rules.flatMap((rule, index) => {
    const problem = rule.action === "skip" ? problemWith(rule) : undefined;
    return problem === undefined ? [] : [`Rule ${index + 1} ${problem}`];
  });
}

function problemWith({ tool, args }: Rule): string | undefined {
  if (args === undefined) {
    const shell = SHELL_TOOLS.find((name) => skips({ tool }, name, { command: "ls; reboot" }));
    const fix = "Name the harmless ones, as in args = { command = 'git status' }.";
    return shell && `skips every ${shell} command. ${fix}`;
  }
  // Codex calls a patch `command`, and no shell reads it.
  if (tool?.every((name) => name === "apply_patch")) return undefined;

  for (const [name, pattern] of Object.entries(args)) {
    if (!SHELL_ARGUMENT.test(name)) continue;
    const wildcards = (pattern.match(PIECE) ?? []).filter((piece) => WILDCARD.test(piece));
    for (const operator of OPERATORS) {
      const piece = wildcards.find((it) => skips({ args: { it } }, "any", { it: operator }));
      if (piece === undefined) continue;
      const [shown, fix] =
        operator === "\n" && piece === "\\s"
          ? ["a new line", "Write a space in its place."]
          : [
              operator === "\n" ? "a new line" : `\`${operator}\``,
              String.raw`List what may stand there, as in 'ls( [\w./-]+)*'.`,
            ];
      return `would let a second command slip through unasked: in args.${name}, \`${piece}\` also matches ${shown}. ${fix}`;
    }
  }
  return undefined;
}

function skips(when: Omit<Rule, "action">, tool: string, args: Record<string, string>): boolean {
  return compileRules([{ ...when, action: "skip" }]).judge("", { tool, args }).action === "skip";
}
