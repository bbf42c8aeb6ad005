// Conditions written in another program's syntax. They would match nothing, and a rule that denies
// would then let its calls fall through without a word.

const AS_A_LIST = 'Write several as a list, such as ["a", "b"]';

/** For a glob on the name of a tool, a host or an agent. */
export function slipInName(glob: string): string | undefined {
  if (/\w\(.*\)$/.test(glob))
    return "has brackets. Give the name alone, and the rest as command or path";
  if (/[,|，]/.test(glob)) return `is not one name. ${AS_A_LIST}`;
  if (/(?:^|_)\.\*/.test(glob)) return "is a glob, and no regular expression. Write * for .*";
  return undefined;
}

export function slipInCommand(words: string): string | undefined {
  return /,\s|，/.test(words) ? `is not one command. ${AS_A_LIST}` : undefined;
}

export function slipInPattern(pattern: string): string | undefined {
  return pattern.includes("\u00A0")
    ? String.raw`holds a no-break space. Type a plain one, or \xA0 if you mean it`
    : undefined;
}
