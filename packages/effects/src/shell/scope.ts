import type { Location } from "../step-draft.ts";
import type { Path, Step } from "../step.ts";
import type { Word } from "../word.ts";

/** A variable that a program is given. */
export interface Prefix {
  readonly name: string;
  readonly value: Word;
}

/** What a command inherits from all that came before it in the line. */
export interface Scope extends Location {
  /** The variables that the line has set. */
  readonly variables: ReadonlyMap<string, Word>;
  /** Those that reach programs. */
  readonly prefixes: readonly Prefix[];
  /** Those written before the command or its wrappers, as they were written. */
  readonly writtenPrefixes: string;
  readonly input?: { readonly words: readonly Word[] | undefined } | undefined;
  readonly wrappers: Step["commands"];
  /** A wrapper may have made the command do other than its name says. */
  readonly isAltered?: boolean | undefined;
  /** A wrapper is a copy that the project has installed. */
  readonly isProjectTool?: boolean | undefined;
  /** A wrapper runs the project's code first. */
  readonly loadsProject?: boolean | undefined;
  /** The whole command of a wrapper that may change what this one does. Trust is in those words. */
  readonly within?: readonly Word[] | undefined;
  /** The line of the outermost command, for a script inside a word. */
  readonly line?: number | undefined;
  /** Or where that script starts in the outermost text. */
  readonly offset?: number | undefined;
  readonly depth: number;
}

/** More possible folders than this count as one that is unknown. */
const MAX_FOLDERS = 8;

export const LOST_FOLDER: Path = { text: "$PWD", kind: "unknown" };

export function distinctFolders(folders: readonly Path[]): readonly Path[] {
  const all = [...new Map(folders.map((folder) => [folder.text, folder])).values()];
  return all.length > MAX_FOLDERS ? [LOST_FOLDER] : all;
}

export function unknownValue(name: string, inherits?: Word["inherits"]): Word {
  return { text: `$${name}`, kind: "unknown", expanded: true, inherits };
}

/** What holds after either of two ways through the line. */
export function either(first: Scope, second: Scope): Scope {
  if (first === second) return first;
  let { variables } = first;
  if (variables !== second.variables) {
    const merged = new Map<string, Word>();
    for (const name of [...variables.keys(), ...second.variables.keys()]) {
      const [one, other] = [variables.get(name), second.variables.get(name)];
      // Where it may not have been set, it may be the inherited one.
      const inherits = one && other ? (one.inherits ?? other.inherits) : "variable";
      merged.set(name, one && one === other ? one : unknownValue(name, inherits));
    }
    variables = merged;
  }
  const folders = distinctFolders([...first.folders, ...second.folders]);
  return {
    ...first,
    variables,
    folders,
    prefixes: [...new Set([...first.prefixes, ...second.prefixes])],
  };
}
