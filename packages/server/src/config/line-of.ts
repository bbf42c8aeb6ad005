/**
 * The line of a TOML text that sets this path, or else the nearest part of it. The parser keeps no
 * positions; this reads only headers and keys, and serves only error messages.
 */
export function lineOf(text: string, path: readonly PropertyKey[]): number | undefined {
  const wanted = path.map(fold);
  const seen = new Map<string, number>();
  let section: string[] = [];
  let best: { line: number; depth: number } | undefined;

  for (const [index, line] of text.split("\n").entries()) {
    const header = /^\s*(\[\[?)([^[\]]+)\]\]?\s*(#.*)?$/.exec(line);
    const key = /^\s*([^=#[]+)=/.exec(line)?.[1];
    if (header) {
      const [first = "", ...rest] = split(header[2] ?? "");
      if (header[1] === "[[" && rest.length === 0) seen.set(first, (seen.get(first) ?? -1) + 1);
      // One [rules] table stands for a list of one.
      const position = seen.get(first) ?? (typeof path[1] === "number" ? 0 : undefined);
      section = position === undefined ? [first, ...rest] : [first, String(position), ...rest];
    } else if (key === undefined) continue;

    const here = header ? section : [...section, ...split(key ?? "")];
    const shared = here.slice(0, wanted.length);
    if (shared.every((step, at) => step === wanted[at]) && shared.length > (best?.depth ?? 0)) {
      best = { line: index + 1, depth: shared.length };
    }
  }
  return best?.line;
}

function split(dotted: string): string[] {
  return (dotted.match(/"[^"]*"|'[^']*'|[^.\s]+/g) ?? []).map(fold);
}

function fold(step: PropertyKey): string {
  return String(step)
    .toLowerCase()
    .replaceAll(/["'\s_-]/g, "");
}
