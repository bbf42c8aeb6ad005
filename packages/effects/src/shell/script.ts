// Walks a shell script in the order that it would run. Only the syntax named here is understood.
import {
  type AndOr,
  type Assignment,
  type Command,
  type For,
  forEachChild,
  type If,
  type Pipeline,
  type Redirection,
  type SyntaxNode,
  type TestExpression,
} from "unbash";
import { type Location, StepDraft } from "../step-draft.ts";
import { isGrave, type Step } from "../step.ts";
import { ANY_WORDS, perhapsDropped, type Word } from "../word.ts";
import { assign, type Flow, readBuiltin } from "./builtins.ts";
import { type Origin, readCommand, type Shell } from "./command.ts";
import { isDisputed } from "./disputed.ts";
import { type Expander, expandText, expandWord } from "./expand.ts";
import { filesReadBy, withLosses } from "./overwrites.ts";
import { parseShell, TooLarge } from "./parse.ts";
import { emptiesTarget, readRedirection } from "./redirection.ts";
import { either, LOST_FOLDER, type Prefix, type Scope, unknownValue } from "./scope.ts";

/** Past any of these, the text is unread. They keep the time to read it linear in its length. */
export const LIMITS = { characters: 128 * 1024, steps: 1000, depth: 24 } as const;
/** Loops and variables repeat text. All that is looked at, counted in characters, stays under this. */
const MAX_WORK = 8 * LIMITS.characters;
const WORK_PER_NODE = 32;
const MAX_LOOP_VALUES = 32;

/** In `[[ ]]`, any other operator evaluates its operands as arithmetic or as a variable's name. */
const PLAIN_TEST = /^(?:-[a-hknprsuwxzGLNOS]|==?|!=|=~|[<>]|-nt|-ot|-ef)$/;

/** How much more a reader may look at. Below zero, it has stopped short. */
export interface Budget {
  left: number;
}

/** The steps of a shell command. It never throws: what cannot be read is a step that says so. */
export function readShell(
  text: string,
  location: Location,
  prefixes: readonly Prefix[],
  budget: Budget = { left: MAX_WORK },
): Step[] {
  const reader = new ScriptReader(text, budget);
  const scope = {
    ...location,
    variables: new Map(prefixes.map(({ name, value }) => [name, value])),
    prefixes,
    writtenPrefixes: "",
    wrappers: [],
    depth: 0,
  };
  try {
    reader.read(text, scope);
    if (reader.steps.length === 0) reader.unread("we found no command in it", { text }, scope);
  } catch (error) {
    const why = error instanceof TooLarge ? error.message : "the reader failed on it";
    reader.steps.push(unreadStep(why, { text }, location));
  }
  return reader.steps;
}

function unreadStep(why: string, origin: Origin, location: Location): Step {
  const draft = new StepDraft(location);
  draft.unread(why);
  return draft.finish({ ...origin, commands: [], sources: [origin.text] }, undefined);
}

class ScriptReader implements Shell {
  readonly steps: Step[] = [];
  /** The text that the nodes in hand were parsed from. */
  #source: string;
  readonly #outermost: string;
  /** Where it has its line breaks. */
  readonly #breaks: number[];
  readonly #emptiers = new WeakSet<Step>();
  readonly #budget: Budget;
  #nesting = 0;

  constructor(text: string, budget: Budget) {
    this.#budget = budget;
    this.#source = this.#outermost = text;
    this.#breaks = Array.from(
      text.slice(0, LIMITS.characters).matchAll(/\n/g),
      ({ index }) => index,
    );
  }

  add(step: Step, emptiesFirst = false): void {
    if (emptiesFirst) this.#emptiers.add(step);
    this.spend(step.text.length + WORK_PER_NODE * step.impacts.length);
    if (this.steps.length >= LIMITS.steps) throw new TooLarge(`it has over ${LIMITS.steps} steps`);
    this.steps.push(step);
  }

  guess(read: () => void): void {
    const start = this.steps.length;
    read();
    const guessed = this.steps.splice(start);
    this.steps.push(
      ...guessed.filter(({ impacts }) => impacts.some(({ effect }) => isGrave(effect))),
    );
  }

  spend(work: number): void {
    this.#budget.left -= work;
    if (this.#budget.left < 0) throw new TooLarge("it expands to too much text");
  }

  unread(why: string, origin: Origin, scope: Scope): void {
    this.add(unreadStep(why, origin, scope));
  }

  read(text: string, scope: Scope): void {
    if (text.length > LIMITS.characters)
      throw new TooLarge(`it is over ${LIMITS.characters} characters long`);
    this.spend(text.length);
    if (/[\0\r]/.test(text))
      this.unread("it holds a NUL or a carriage return", { text, line: scope.line }, scope);
    this.#within(text, () => this.#walk(parseShell(text), this.#placed(text, scope)));
  }

  /** A script of several lines that stands in its word as it runs keeps each line's own number. */
  #placed(script: string, scope: Scope): Scope {
    if (scope.line === undefined || !script.includes("\n")) return scope;
    const start = (this.#breaks[scope.line - 2] ?? -1) + 1;
    const end = this.#breaks[scope.line - 1] ?? start;
    const at = this.#outermost.slice(start, end + script.length).indexOf(script);
    return at < 0 ? scope : { ...scope, line: undefined, offset: start + at };
  }

  #within<Result>(source: string, work: () => Result): Result {
    const outer = this.#source;
    this.#source = source;
    const result = work();
    this.#source = outer;
    return result;
  }

  #originOf({ pos, end }: { pos: number; end: number }, scope: Scope): Origin {
    const line = scope.line ?? lineAt(this.#breaks, pos + (scope.offset ?? 0));
    return { text: this.#source.slice(pos, end), line };
  }

  #walk(node: SyntaxNode, scope: Scope): Flow {
    this.spend(WORK_PER_NODE + scope.variables.size + scope.prefixes.length);
    this.#nesting += 1;
    if (this.#nesting > 4 * LIMITS.depth || scope.depth > LIMITS.depth)
      throw new TooLarge("it is nested too deeply");
    if (isDisputed(node, this.#source))
      this.unread("shells refuse or disagree on its syntax", this.#originOf(node, scope), scope);
    const flow = this.#visit(node, scope);
    this.#nesting -= 1;
    return flow;
  }

  #visit(node: SyntaxNode, scope: Scope): Flow {
    switch (node.type) {
      case "Script":
        return this.#within(node.source ?? this.#source, () => {
          if (node.errors?.length)
            this.unread("it is not valid shell", this.#originOf(node, scope), scope);
          return this.#sequence(node.commands, scope);
        });
      case "CompoundList":
        return this.#sequence(node.commands, scope);
      case "Statement": {
        const flow = this.#walk(node.command, scope);
        return node.background ? unchanged(scope) : flow;
      }
      case "AndOr":
        return this.#andOr(node, scope);
      case "Pipeline":
        return this.#pipeline(node, scope);
      case "Subshell":
        this.#walk(node.body, scope);
        return unchanged(scope);
      case "BraceGroup":
        return this.#walk(node.body, scope);
      case "Redirected": {
        const start = this.steps.length;
        const input = this.#redirect(node.redirects, scope) ? { words: undefined } : scope.input;
        const end = this.steps.length;
        const flow = this.#walk(node.command, { ...scope, input });
        this.#findLosses(start, end, new Set(filesReadBy(this.steps.slice(start))), scope);
        return withInput(flow, scope);
      }
      case "If":
        return this.#conditional(node, scope);
      case "While":
        return this.#loop(scope, (start) =>
          after(this.#walk(node.body, after(this.#walk(node.clause, start)))),
        );
      case "For":
        return this.#for(node, scope);
      case "Case": {
        for (const word of [node.word, ...node.items.flatMap(({ pattern }) => pattern)]) {
          expandText(word, this.#expander(node, scope));
        }
        const end = node.items.reduce(
          (start, { body }) => either(start, after(this.#walk(body, start))),
          scope,
        );
        return unchanged(end);
      }
      case "TestCommand": {
        const draft = new StepDraft(scope);
        this.#test(node.expression, this.#expander(node, scope), draft);
        if (draft.isEmpty) draft.does("read");
        const origin = this.#originOf(node, scope);
        this.add(draft.finish({ ...origin, commands: [], sources: [origin.text] }, undefined));
        return unchanged(scope);
      }
      case "Command":
        return this.#command(node, scope);
      default:
        this.unread(
          "it has syntax that we do not read, such as a function",
          this.#originOf(node, scope),
          scope,
        );
        this.#search(node, scope);
        return unchanged(scope);
    }
  }

  /** Reads every command under a node that is not understood, since its grave effects still count. */
  #search(node: SyntaxNode, scope: Scope): void {
    forEachChild(node, (child) => {
      if (child.type === "Script" || child.type === "Statement" || child.type === "Command")
        this.#walk(child, scope);
      else this.#search(child, scope);
    });
  }

  #sequence(nodes: readonly SyntaxNode[], scope: Scope): Flow {
    const flow = nodes.reduce((before, node) => this.#walk(node, after(before)), unchanged(scope));
    return nodes.length === 1 ? flow : { ...flow, prints: undefined };
  }

  #andOr({ commands, operators }: AndOr, scope: Scope): Flow {
    let flow = unchanged(scope);
    for (const [at, command] of commands.entries()) {
      const operator = operators[at - 1];
      const { passed, failed } = this.#walk(command, operator === "||" ? flow.failed : flow.passed);
      flow = {
        passed: operator === "||" ? either(passed, flow.passed) : passed,
        failed: operator === "&&" ? either(failed, flow.failed) : failed,
      };
    }
    return flow;
  }

  #pipeline({ commands, prefixes }: Pipeline, scope: Scope): Flow {
    let flow = unchanged(scope);
    const read = new Set<string>();
    for (const [at, command] of commands.entries()) {
      const start = this.steps.length;
      flow = this.#walk(
        command,
        at === 0 ? scope : { ...scope, input: { words: perhapsDropped(flow.prints) } },
      );
      this.#findLosses(start, this.steps.length, read, scope);
      for (const file of filesReadBy(this.steps.slice(start))) read.add(file);
    }
    if (commands.length === 1 && !prefixes.some(({ type }) => type === "Negation")) return flow;
    // Only zsh runs the last command in the shell itself.
    return { ...unchanged(either(scope, after(flow))), prints: flow.prints };
  }

  /** Marks those of the steps from `start` to `end` that empty a file which is being read. */
  #findLosses(start: number, end: number, read: ReadonlySet<string>, { roots }: Scope): void {
    for (const [at, step] of this.steps.slice(start, end).entries())
      if (this.#emptiers.has(step)) this.steps[start + at] = withLosses(step, read, roots);
  }

  #conditional(node: If, scope: Scope): Flow {
    const ends: Scope[] = [];
    let otherwise = scope;
    for (const { clause, then } of [node, ...node.elif]) {
      const { passed, failed } = this.#walk(clause, otherwise);
      ends.push(after(this.#walk(then, passed)));
      otherwise = failed;
    }
    return unchanged(
      ends.reduce(either, node.else ? after(this.#walk(node.else, otherwise)) : otherwise),
    );
  }

  #for(node: For, scope: Scope): Flow {
    const expander = this.#expander(node, scope);
    const listed = node.wordlist?.flatMap((word) => expandWord(word, expander)) ?? [ANY_WORDS];
    const name = node.name.value;
    const values = listed.length > MAX_LOOP_VALUES || listed.length === 0 ? [ANY_WORDS] : listed;
    return this.#loop(
      scope,
      (start) =>
        values.reduce((before, value) => {
          const bound = assign(
            name,
            { ...value, splits: false },
            { ...before, variables: without(before, name) },
          );
          if (bound.prefixes !== before.prefixes)
            expander.unread(`its loop sets ${name}, which may steer programs`);
          const end = after(this.#walk(node.body, bound));
          return { ...either(bound, end), variables: without(either(bound, end), name) };
        }, start),
      name,
    );
  }

  /** A body that changes the folder or a variable is read again, with those unknown. */
  #loop(scope: Scope, body: (start: Scope) => Scope, counter?: string): Flow {
    let end = either(scope, body(scope));
    const moved =
      end.folders.length !== scope.folders.length || end.folders[0] !== scope.folders[0];
    const changed = scope.variables
      .entries()
      .some(([name, value]) => name !== counter && end.variables.get(name) !== value);
    if (moved || changed || end.prefixes.length !== scope.prefixes.length) {
      if (moved) end = { ...end, folders: [...end.folders, LOST_FOLDER] };
      end = either(end, body(end));
    }
    if (counter === undefined) return unchanged(end);
    return unchanged({
      ...end,
      variables: new Map(end.variables).set(counter, unknownValue(counter)),
    });
  }

  #test(expression: TestExpression, expander: Expander, draft: StepDraft): void {
    if (expression.type === "TestLogical") {
      for (const operand of expression.operands) this.#test(operand, expander, draft);
    } else if (expression.type === "TestNot" || expression.type === "TestGroup") {
      this.#test(
        expression.type === "TestNot" ? expression.operand : expression.expression,
        expander,
        draft,
      );
    } else {
      const operands =
        expression.type === "TestUnary"
          ? [expression.operand]
          : [expression.left, expression.right];
      const words = operands.map((word) => expandText(word, expander));
      if (words.some(({ inherits }) => inherits === "secret")) draft.does("secret");
      const areNumbers = words.every(({ text }) => /^\d+(?:\$[?#$])?$/.test(text));
      if (!PLAIN_TEST.test(expression.operator) && !areNumbers)
        draft.unread("it has a test that can run code");
    }
  }

  #command(node: Command, scope: Scope): Flow {
    const expander = this.#expander(node, scope);
    const assignments = node.prefix.filter((each) => each.type === "Assignment");
    const expandAssignment = (assignment: Assignment): Word =>
      this.#assignment(assignment, expander);
    const words = [...(node.name ? [node.name] : []), ...node.args].flatMap((word) =>
      word.type === "Word" ? expandWord(word, expander) : [expandAssignment(word)],
    );
    const variables = assignments.map(expandAssignment);

    const { line } = this.#originOf(node, scope);
    const written = (nodes: readonly { text: string }[]): string =>
      nodes.map(({ text }) => text).join(" ");
    const prefixes = [scope.writtenPrefixes, written(assignments)].filter(Boolean).join(" ");
    const text = [prefixes, node.name?.text, written(node.args)].filter(Boolean).join(" ");
    const redirectsAt = this.steps.length;
    const input = this.#redirect(node.redirects, scope) ?? scope.input;
    const redirections = this.steps.splice(redirectsAt);

    const call = { words, variables, origin: { text, line } };
    const flow =
      readBuiltin(call, scope, this) ??
      ({
        ...unchanged(scope),
        prints: readCommand(call, { ...scope, input, writtenPrefixes: prefixes }, this),
      } satisfies Flow);
    const end = this.steps.push(...redirections);
    if (redirections.length > 0) {
      const read = new Set(filesReadBy(this.steps.slice(redirectsAt)));
      this.#findLosses(end - redirections.length, end, read, scope);
    }
    // Redirected, it may print nothing, or its errors too.
    const printsPlainly = node.redirects.every((each) =>
      /^2> *\/dev\/null$/.test(this.#originOf(each, scope).text),
    );
    return printsPlainly ? flow : { ...flow, prints: undefined };
  }

  /** As one word, `name=value`. */
  #assignment(node: Assignment, expander: Expander): Word {
    if (node.value.type === "ArrayValue" || node.index) {
      expander.substitute(node);
      expander.unread("it sets an array");
      return { text: node.text, kind: "unknown" };
    }
    const value = expandText(node.value, expander);
    return {
      ...value,
      text: `${node.name}=${value.text}`,
      kind: node.append ? "unknown" : value.kind,
    };
  }

  /** Returns the input that these give a command, if any. */
  #redirect(redirections: readonly Redirection[], scope: Scope): Scope["input"] {
    let input: Scope["input"];
    for (const node of redirections) {
      const { step, feeds } = readRedirection(
        node,
        this.#originOf(node, scope),
        this.#expander(node, scope),
      );
      if (step) this.add(step, emptiesTarget(node));
      input = feeds ?? input;
    }
    return input;
  }

  #expander(owner: SyntaxNode, scope: Scope): Expander {
    return {
      scope,
      unread: (why) => this.unread(why, this.#originOf(owner, scope), scope),
      spend: (characters) => this.spend(characters),
      substitute: (node) => {
        const isBackticks = node.type === "CommandExpansion" && node.text.startsWith("`");
        const line = isBackticks ? this.#originOf(owner, scope).line : scope.line;
        const inner = { ...scope, line, depth: scope.depth + 1 };
        if (node.type !== "CommandExpansion" && node.type !== "ProcessSubstitution") {
          this.#search(node, inner);
          return undefined;
        }
        if (!node.script) throw new TooLarge("it is nested too deeply");
        const isFed = node.type === "ProcessSubstitution" && node.operator === ">";
        return this.#walk(node.script, isFed ? { ...inner, input: { words: undefined } } : inner)
          .prints;
      },
    };
  }
}

function unchanged(scope: Scope): Flow {
  return { passed: scope, failed: scope };
}

/** What holds after a command whose result nothing tests. */
function after({ passed, failed }: Flow): Scope {
  return either(passed, failed);
}

function withInput({ passed, failed }: Flow, scope: Scope): Flow {
  // A redirection that fails runs none of the command.
  return { passed: { ...passed, input: scope.input }, failed: either(scope, failed) };
}

function without({ variables }: Scope, name: string): Map<string, Word> {
  const rest = new Map(variables);
  rest.delete(name);
  return rest;
}

function lineAt(breaks: readonly number[], position: number): number {
  let [low, high] = [0, breaks.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((breaks[middle] ?? position) < position) low = middle + 1;
    else high = middle;
  }
  return low + 1;
}
