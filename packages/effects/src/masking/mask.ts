// People approve what they read, so a card hides a value only where nothing can hide under it.
// What is stored is approved by nobody, and hides the doubtful values too.
import {
  isJsonObject,
  type Json,
  type JsonObject,
  leavesOf,
  type Workspace,
} from "@countersign/call";
import { readCall, type Reading } from "../read-call.ts";
import { MASK, type Range, type Secret } from "./candidate.ts";
import {
  absentFrom,
  copiesIn,
  type Found,
  isDistinctive,
  type Spelling,
  spellingsInPlace,
  spellingsOf,
} from "./copies.ts";
import { distinctMarks, hide } from "./hide.ts";
import { kindOfName } from "./names.ts";
import { Search } from "./search.ts";
import { findTokens } from "./tokens.ts";

/** Past this many secrets in one call, looking for each in every text would not be linear. */
const MAX_SECRETS = { inFragments: 1000, inArguments: 200 };
/** The two sides of an edit, which a card shows as a diff. */
const EDIT_SIDE = /^(?:old|new)_?(?:text|str|string)$/i;
const LABELS = ["title", "description"];

export type Mask = (text: string) => string;
type Purpose = "card" | "record";

/** A call's arguments as a card shows them. A part with nothing to mask is returned itself. */
export function maskArgs(args: JsonObject): JsonObject {
  return new CallSecrets(args).masked("card");
}

/** A call's arguments as the ledger and the log may hold them. Only unmasked ones give away every copy. */
export function maskForRecord(args: JsonObject): JsonObject {
  return new CallSecrets(args).masked("record");
}

/** Masks text that never runs and belongs to no call, such as the name of a session. */
export function maskText(text: string): string {
  return hide(text, rangesOf(new Search().text(text)));
}

/**
 * Returns the mask for what a card says of a call with these unmasked arguments: a step, a path, a
 * host. It hides what `maskArgs` hides, but no word that the masked call still comes to, so the
 * agent cannot hide a target by calling it a password. With `call`, that includes its folders.
 * Mask a text before you clip it: half a secret is not recognised.
 */
export function fragmentMasker(
  args: JsonObject,
  call: Workspace & { readonly tool: string } = { tool: "Bash" },
): Mask {
  let mask: Mask | undefined;
  const create = (): Mask => {
    const secrets = new CallSecrets(args);
    const found = secrets.hidden("card");
    const shown = secrets.masked("card");
    const written = stringsIn(shown);
    const readable =
      found.length === 0 ? [] : [...written, ...wordsOf(readCall({ ...call, args: shown }))];
    const spellings = [...spellingsOf(found), ...spellingsInPlace(found)];
    if (spellings.length > MAX_SECRETS.inFragments) {
      const whole = new Set(readable);
      return (text) => (whole.has(text) ? text : MASK);
    }
    const known = absentFrom(readable, spellings);
    const joined = written.join("\n");
    return (text) => {
      // A token may also come from outside the arguments, as in the project's path.
      const tokens = findTokens(text).filter(
        ({ start, end }, at) =>
          at >= MAX_SECRETS.inArguments || !joined.includes(text.slice(start, end)),
      );
      return hide(text, [...copiesIn(text, known), ...tokens]);
    };
  };
  return (text) => (mask ??= create())(text);
}

/**
 * The same for text that is stored, such as a shape or a reason. It hides all that `maskForRecord`
 * hides in the call, even where the text lacks the name or the flag that gave it away.
 */
export function recordMasker(args: JsonObject): Mask {
  let mask: Mask | undefined;
  return (text) => (mask ??= secretsMasker(recordedSecrets(args)))(text);
}

/** What `recordMasker` looks for, as data. One past the limit stands for all the rest. */
export function recordedSecrets(args: JsonObject): Spelling[] {
  const secrets = new CallSecrets(args);
  const all = spellingsOf(secrets.hidden("record")).slice(0, MAX_SECRETS.inFragments + 1);
  if (all.length === 0 || all.length > MAX_SECRETS.inFragments) return all;
  // In `PASSWORD=rm; rm -r x` the word stays readable in the call, and so it must in a shape.
  const readable = stringsIn(secrets.masked("record")).join("\n");
  return all.filter((spelling) => copiesIn(readable, [spelling]).length === 0);
}

export function secretsMasker(known: readonly Spelling[]): Mask {
  if (known.length > MAX_SECRETS.inFragments) return () => MASK;
  return (text) => hide(text, [...copiesIn(text, known), ...rangesOf(new Search().text(text))]);
}

/** What a call names once its quotes, variables and folders are resolved. */
function wordsOf({ project, home, steps }: Reading): string[] {
  const words = steps.flatMap(({ text, commands, impacts, mentions, folders }) => [
    text,
    ...commands.flatMap((command) => command.words.flat()),
    ...impacts.flatMap(({ path, host }) => [path?.text, host]),
    ...[...mentions, ...folders].map((path) => path.text),
  ]);
  return [...new Set([project, home, ...words])].filter((word) => word !== undefined);
}

function rangesOf(secrets: readonly Secret[]): Range[] {
  return secrets.flatMap(({ ranges }) => ranges);
}

/** Gives a part of the arguments, with each of its strings as `mask` makes it. */
type Masked<Part> = (
  mask: (name: string, text: string, secrets: readonly Secret[]) => string,
) => Part;

/** All arguments are searched before any is masked, since one may run what another holds. */
class CallSecrets {
  readonly #search: Search;
  readonly #found: Found[] = [];
  readonly #editSides: string[] = [];
  readonly #args: JsonObject;
  readonly #masked: Masked<JsonObject> | undefined;

  constructor(args: JsonObject) {
    this.#args = args;
    this.#search = new Search(args);
    this.#masked = this.#object(args);
  }

  hidden(purpose: Purpose): Found[] {
    if (purpose === "record" || this.#found.length === 0) return this.#found;
    this.#search.finish();
    return this.#found.filter(({ secret }) => !this.#search.usage.mustShow(secret));
  }

  masked(purpose: Purpose): JsonObject {
    if (!this.#masked) return this.#args;
    const found = this.hidden(purpose);
    const hidden = new Set(found.map(({ secret }) => secret));
    const markOf = distinctMarks(this.#editSides);
    const args = this.#masked((name, text, secrets) => {
      const ranges = rangesOf(secrets.filter((secret) => hidden.has(secret)));
      return hide(text, ranges, EDIT_SIDE.test(name) ? markOf : undefined);
    });
    // A copy may be what the call acts on, so a card hides one only in a label.
    const copied = purpose === "record" ? found.filter(({ secret }) => isDistinctive(secret)) : [];
    const limited = (some: Found[]): Spelling[] =>
      spellingsOf(some).slice(0, MAX_SECRETS.inArguments);
    return withoutCopiesInLabels(withoutCopies(args, limited(copied)), limited(found));
  }

  /** Each of these returns nothing for a part that holds no secret. */
  #value(name: string, value: Json, program?: string): Masked<Json> | undefined {
    if (typeof value === "string") {
      if (EDIT_SIDE.test(name)) this.#editSides.push(value);
      return this.#string(value, this.#search.string(name, value), name);
    }
    if (isJsonObject(value)) return this.#object(value);
    if (typeof value === "number")
      return /pass(?:word|code)$/i.test(name) && kindOfName(name) ? this.#number(value) : undefined;
    if (!Array.isArray(value)) return undefined;
    const items: readonly Json[] = value;
    const words =
      items.every((item) => typeof item === "string" || typeof item === "number") &&
      items.some((item) => typeof item === "string")
        ? items.map(String)
        : undefined;
    const parts = words
      ? this.#search
          .list(name, words, program)
          .map((secrets, at) => this.#string(words[at] ?? "", secrets))
      : items.map((item) => this.#value(name, item));
    if (!parts.some(Boolean)) return undefined;
    return (mask) => items.map((item, at) => parts[at]?.(mask) ?? item);
  }

  #object(object: JsonObject): Masked<JsonObject> | undefined {
    // Headers and variables often come as {name, value}, and a command as {command, args}.
    const label = object["name"] ?? object["key"] ?? object["Name"] ?? object["Key"];
    const program = object["command"] ?? object["cmd"] ?? object["program"];
    const parts = Object.entries(object).map(([key, value]) => {
      const name =
        /^value$/i.test(key) && typeof label === "string" && kindOfName(label) ? label : key;
      const runs =
        /^arg(?:s|v|uments)$/.test(key) && typeof program === "string" ? program : undefined;
      const inKey = key.length > 16 ? this.#string(key, this.#search.text(key)) : undefined;
      return { key, value, inKey, inValue: this.#value(name, value, runs) };
    });
    if (!parts.some(({ inKey, inValue }) => inKey ?? inValue)) return undefined;
    return (mask) => {
      const masked = new Map<string, Json>();
      for (const [at, { key, value, inKey, inValue }] of parts.entries()) {
        let shown = inKey?.(mask) ?? key;
        // Two names that look alike once masked are still two arguments.
        while (shown !== key && (masked.has(shown) || Object.hasOwn(object, shown)))
          shown += ` ${at + 1}`;
        masked.set(shown, inValue?.(mask) ?? value);
      }
      return Object.fromEntries(masked);
    };
  }

  #number(value: number): Masked<Json> | undefined {
    const text = String(value);
    return this.#string(text, [
      { value: text, ranges: [{ start: 0, end: text.length }], isDoubtful: false },
    ]);
  }

  #string(text: string, secrets: readonly Secret[], name = ""): Masked<string> | undefined {
    if (secrets.length === 0) return undefined;
    for (const secret of secrets) this.#found.push({ text, secret });
    return (mask) => mask(name, text, secrets);
  }
}

/** A part that holds no copy is returned itself. */
function withoutCopies<Part extends Json>(value: Part, spellings: readonly Spelling[]): Part {
  if (typeof value === "string") return hide(value, copiesIn(value, spellings)) as Part;
  if (typeof value !== "object" || value === null || spellings.length === 0) return value;
  const before: [string, Json][] = Object.entries(value);
  const after = before.map(([key, member]) => [key, withoutCopies(member, spellings)] as const);
  if (after.every(([, member], at) => member === before[at]?.[1])) return value;
  return (Array.isArray(value) ? after.map(([, item]) => item) : Object.fromEntries(after)) as Part;
}

/** Beside a command, or by themselves, these two only speak of a call. Elsewhere they may be its target. */
function withoutCopiesInLabels(args: JsonObject, spellings: readonly Spelling[]): JsonObject {
  const { labels = [], rest = [] } = Object.groupBy(Object.entries(args), ([key]) =>
    LABELS.includes(key) ? "labels" : "rest",
  );
  const actsOnLabels = !("command" in args) && rest.some(([key]) => key !== "cwd");
  if (labels.length === 0 || actsOnLabels) return args;
  const unseen = absentFrom(stringsIn(Object.fromEntries(rest)), spellings);
  return { ...args, ...withoutCopies(Object.fromEntries(labels), unseen) };
}

function stringsIn(value: Json): string[] {
  return leavesOf(value).filter((leaf) => typeof leaf === "string");
}
