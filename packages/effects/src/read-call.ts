import type { ToolCall, Workspace } from "@countersign/call";
import { resolve, type Roots, rootsOf, UNKNOWN_FOLDER } from "./paths/path.ts";
import { homeWord } from "./shell/expand.ts";
import { type Budget, LIMITS } from "./shell/script.ts";
import type { Location } from "./step-draft.ts";
import { isGrave, type Path, type Step } from "./step.ts";
import { graveEffectsOfServerTool } from "./task-names.ts";
import { CLAUDE_CODE } from "./tools/claude-code.ts";
import { CODEX } from "./tools/codex.ts";
import { FILESYSTEM } from "./tools/filesystem.ts";
import { OPENCLAW } from "./tools/openclaw.ts";
import { ToolReader } from "./tools/tool-reader.ts";
import type { Tool } from "./tools/tool.ts";
import { exact, names } from "./word.ts";

/** What a call does. Its `project` and `home` are the ask's, where those can be believed. */
export interface Reading extends Roots {
  /** Never empty. */
  readonly steps: readonly Step[];
  /** Whether the tool is one that we know. */
  readonly isKnownTool: boolean;
  /** The names of the arguments that change no effect. */
  readonly inertArgs: readonly string[];
}

interface KnownTool {
  readonly read: Tool["read"];
  readonly inertArgs: readonly string[];
  readonly args: readonly string[];
}

/** Hosts add the folder, and agents a label. */
const ALWAYS_INERT = ["cwd", "description"];

const TOOLS = indexOf({ ...CLAUDE_CODE, ...CODEX, ...OPENCLAW, ...FILESYSTEM });
const FILESYSTEM_TOOLS = indexOf(FILESYSTEM);
const PATH_ARGUMENT = /(?:path|file|filename|dir|directory|folder)s?$/i;
const CODE_ARGUMENT = /^(?:code|script|sql|javascript|expression|function)$/i;

/** Reads a call into steps. It is pure, and never throws: what cannot be read is a step that says so. */
export function readCall(call: ToolCall & Workspace): Reading {
  return read(call, undefined);
}

/** About as much as takes a few milliseconds to read, judge and mask. */
const BRIEF = { work: 32 * 1024, steps: 64 };

/**
 * The same reading, or nothing where it is long work. A call's size does not tell: three nested
 * loops fit in one line.
 */
export function readCallIfBrief(call: ToolCall & Workspace): Reading | undefined {
  const budget = { left: BRIEF.work };
  const reading = read(call, budget);
  return budget.left >= 0 && reading.steps.length <= BRIEF.steps ? reading : undefined;
}

function read(call: ToolCall & Workspace, budget: Budget | undefined): Reading {
  const roots = rootsOf(call);
  const known = TOOLS.get(call.tool);
  const folder = folderOf(call, roots, known?.inertArgs.includes("workdir"));
  const location = { roots: { ...roots, start: folder.text }, folders: [folder] };
  const reader = new ToolReader(call, location, budget);
  if (known) {
    known.read(reader);
    const isUnderstood = ([name, value]: [string, unknown]): boolean =>
      name === "cwd" || name === "workdir"
        ? typeof value === "string" && known.inertArgs.includes(name)
        : known.args.includes(name) || known.inertArgs.includes(name);
    const [unknown] = Object.entries(call.args).find((entry) => !isUnderstood(entry)) ?? [];
    if (unknown !== undefined)
      reader.unread(`we do not know its argument ${JSON.stringify(unknown.slice(0, 40))}`);
    if (reader.steps.length === 0) reader.unread("it names nothing to act on");
  } else {
    readUnknownTool(call, reader, new ToolReader(call, location, budget), location);
  }
  return {
    ...location.roots,
    steps: reader.steps,
    isKnownTool: known !== undefined,
    inertArgs: known?.inertArgs ?? ALWAYS_INERT,
  };
}

/** It is one step, which runs. What its name and its arguments seem to say can only add grave effects. */
function readUnknownTool(
  call: ToolCall & Workspace,
  reader: ToolReader,
  guess: ToolReader,
  location: Location,
): void {
  const { command } = call.args;
  if (typeof command === "string") guess.runsShell(command);
  const sources =
    typeof command === "string" ? guess.steps.flatMap((step) => step.sources ?? []) : undefined;
  const unread = guess.steps.find((step) => step.unread)?.unread;
  // Under a client's prefix, we cannot know which server it is.
  FILESYSTEM_TOOLS.get(call.tool.slice(call.tool.lastIndexOf("__") + 2))?.read(guess);

  reader.step(
    "",
    (draft) => {
      draft.does("run", ...graveEffectsOfServerTool(call.tool));
      if (unread !== undefined) draft.unread(unread);
      for (const { impacts, mentions } of guess.steps)
        draft.adopts(
          impacts.filter(({ effect }) => isGrave(effect)),
          [...mentions, ...impacts.flatMap(({ path }) => path ?? [])],
        );
      for (const [name, value] of Object.entries(call.args)) {
        if (CODE_ARGUMENT.test(name) && typeof value === "string" && /[\s(]/.test(value))
          draft.runsCode();
        const paths = PATH_ARGUMENT.test(name) ? [value].flat() : [];
        if (paths.length > LIMITS.steps) draft.unread(`it names over ${LIMITS.steps} paths`);
        for (const path of paths.slice(0, LIMITS.steps))
          if (typeof path === "string")
            draft.mentions(exact(path.replace(/^~(?=\/)/, homeWord(location.roots.home).text)));
      }
    },
    sources,
  );
}

/** A call with no `cwd` starts in its project. */
function folderOf({ args }: ToolCall, { project, home }: Roots, takesWorkdir = false): Path {
  const start: Path = project === undefined ? UNKNOWN_FOLDER : exact(project);
  return [args["cwd"], takesWorkdir ? args["workdir"] : undefined].reduce((folder: Path, given) => {
    if (typeof given !== "string") return folder;
    // Hosts disagree on whether these are trimmed or expanded.
    const text = given.trim().replace(/^~(?=\/|$)/, homeWord(home).text);
    return resolve({ text, kind: text === given ? "exact" : "unknown" }, folder);
  }, start);
}

function indexOf(tools: Readonly<Record<string, Tool>>): ReadonlyMap<string, KnownTool> {
  return new Map(
    Object.entries(tools).flatMap(([list, { args, inert, read }]) => {
      const inertArgs = [...ALWAYS_INERT, "title", ...names(inert)];
      return names(list).map((name) => [name, { read, inertArgs, args: names(args) }] as const);
    }),
  );
}
