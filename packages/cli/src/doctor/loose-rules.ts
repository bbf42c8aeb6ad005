import { compileRules, type Rule } from "@countersign/gate";

const STRICTER_THAN_TAP = ["verify", "verify-once", "deny"];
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

/** The `tap` rules through which any shell command could avoid a stricter `otherwise`. */
export function looseTaps(rules: readonly Rule[], otherwise: Rule["action"]): string[] {
  if (!STRICTER_THAN_TAP.includes(otherwise)) return [];
  return rules.flatMap((rule, index) => {
    const gap = rule.action === "tap" ? gapIn(rule) : undefined;
    if (!gap) return [];
    const stricter = otherwise === "deny" ? "deny" : "verify-once";
    return [
      `Rule ${index + 1} lets any command through on a tap, though otherwise = "${otherwise}": ` +
        `${gap.where}. ${gap.fix} Or change its "tap" to "${stricter}".`,
    ];
  });
}

function problemWith(rule: Rule): string | undefined {
  const { tool, args } = rule;
  if (args === undefined) {
    const shell = SHELL_TOOLS.find((name) => skips({ tool }, name, { command: "ls; reboot" }));
    const fix = "Name the harmless ones, as in args = { command = 'git status' }.";
    return shell && `skips every ${shell} command. ${fix}`;
  }
  const gap = gapIn(rule);
  return gap && `would let a second command slip through unasked: ${gap.where}. ${gap.fix}`;
}

/** The first wildcard in a shell command's pattern that also matches an operator. */
function gapIn({ tool, args = {} }: Rule): { where: string; fix: string } | undefined {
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
      return { where: `in args.${name}, \`${piece}\` also matches ${shown}`, fix };
    }
  }
  return undefined;
}

function skips(when: Omit<Rule, "action">, tool: string, args: Record<string, string>): boolean {
  return compileRules([{ ...when, action: "skip" }]).judge("", { tool, args }).action === "skip";
}
