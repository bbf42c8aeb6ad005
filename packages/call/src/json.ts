import { CountersignError } from "./errors.ts";

export type Json = null | boolean | number | string | readonly Json[] | JsonObject;
export interface JsonObject {
  readonly [key: string]: Json;
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Every value that is no list or object, in order. Unlike `flatMap`, it copies none for each level. */
export function leavesOf(value: Json, leaves: Json[] = []): Json[] {
  if (typeof value !== "object" || value === null) leaves.push(value);
  else for (const member of Object.values(value)) leavesOf(member, leaves);
  return leaves;
}

/** The value, or `undefined` for text that is not JSON. A call's own JSON takes `parseExactJson`. */
export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Above any configurable depth, and below what overflows the stack. A cyclic value hits it too. */
const HARD_DEPTH_LIMIT = 1000;

/**
 * Writes a value as RFC 8785 JSON. A property set to `undefined` counts as absent.
 * @throws {CountersignError} NOT_EXACT_JSON, for anything that JSON would drop or repair.
 */
export function canonicalJson(value: unknown): string {
  const path: (string | number)[] = [];

  function refuse(problem: string): never {
    const where = path.length > 0 ? path.slice(0, 8).join(".").slice(0, 200) : "The value";
    throw new CountersignError("NOT_EXACT_JSON", `${where.toWellFormed()} ${problem}`);
  }

  function writeString(text: string): string {
    if (!text.isWellFormed()) refuse("holds half of a surrogate pair. Send valid Unicode text.");
    return JSON.stringify(text);
  }

  function writeMember(key: string | number, member: unknown): string {
    if (path.push(key) > HARD_DEPTH_LIMIT) refuse("is cyclic or nested too deeply. Flatten it.");
    const written = write(member);
    path.pop();
    return written;
  }

  function write(item: unknown): string {
    if (typeof item === "string") return writeString(item);
    if (item === null || typeof item === "boolean" || Number.isFinite(item)) {
      return JSON.stringify(item);
    }
    if (Array.isArray(item)) {
      return `[${Array.from(item, (member, index) => writeMember(index, member)).join(",")}]`;
    }
    if (!isPlainObject(item)) {
      refuse("cannot be written exactly as JSON. Convert it to a string or a plain object.");
    }
    const members = Object.keys(item)
      .filter((key) => item[key] !== undefined)
      .toSorted()
      .map((key) => `${writeString(key)}:${writeMember(key, item[key])}`);
    return `{${members.join(",")}}`;
  }

  return write(value);
}

function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (!isJsonObject(value)) return false;
  // Compared by shape, not identity, so that objects from another realm pass too.
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

const DEFAULT_MAX_DEPTH = 64;

/**
 * Parses JSON that a person will approve. `JSON.parse` alone rounds long numbers and keeps only the
 * last of two equal keys, so the card could differ from what another parser runs.
 * @throws {CountersignError} INVALID_JSON, NOT_EXACT_JSON, TOO_DEEP
 */
export function parseExactJson(input: Uint8Array | string, maxDepth = DEFAULT_MAX_DEPTH): Json {
  const text = typeof input === "string" ? input.replace(/^\uFEFF/, "") : decodeUtf8(input);
  // Scanned first, so that a deeply nested input is refused before it takes any memory.
  const inexact = findInexact(text, maxDepth);
  let value: Json;
  try {
    value = JSON.parse(text) as Json;
  } catch (error) {
    // The engine's own message quotes the input, which may hold a secret.
    const position = /\(line \d+ column \d+\)/.exec(String(error))?.[0];
    const problem =
      text.trim() === "" ? "is empty" : `is not valid JSON${position ? ` ${position}` : ""}`;
    throw new CountersignError("INVALID_JSON", `The input ${problem}. Send one JSON object.`);
  }
  if (inexact !== undefined) throw new CountersignError("NOT_EXACT_JSON", inexact);
  return value;
}

function decodeUtf8(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new CountersignError("INVALID_JSON", "The input is not UTF-8 text. Save it as UTF-8.");
  }
}

interface Container {
  /** Absent in an array. */
  readonly keys: Set<string> | undefined;
  current: string | number;
  expectsKey: boolean;
}

/** Walks the tokens once. Returns the first thing that parsing would lose, if the text is JSON. */
function findInexact(text: string, maxDepth: number): string | undefined {
  const tokens = /["{}[\],]|-?\d[\d.eE+-]*/g;
  const open: Container[] = [];
  const path = (): string =>
    shorten(open.map((container) => container.current).join(".") || "The input");
  let inexact: string | undefined;

  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    const [token] = match;
    const container = open.at(-1);
    if (token === "{" || token === "[") {
      const isObject = token === "{";
      open.push({ keys: isObject ? new Set() : undefined, current: 0, expectsKey: isObject });
      if (open.length > maxDepth) throw tooDeep(maxDepth);
    } else if (token === "}" || token === "]") {
      open.pop();
    } else if (token === ",") {
      if (container?.keys) container.expectsKey = true;
      else if (container) container.current = Number(container.current) + 1;
    } else if (token === '"') {
      tokens.lastIndex = endOfString(text, match.index);
      if (!container?.keys || !container.expectsKey) continue;
      const key = tryParseJson(text.slice(match.index, tokens.lastIndex));
      if (typeof key !== "string") break;
      container.current = key;
      container.expectsKey = false;
      if (container.keys.has(key)) inexact ??= `${path()} is given twice. Keep one.`;
      container.keys.add(key);
    } else if (!survivesParsing(token)) {
      inexact ??= `${path()} is a number that would be rounded (${shorten(token)}). Send it as a string.`;
    }
  }
  return inexact;
}

function tooDeep(maxDepth: number): CountersignError {
  return new CountersignError(
    "TOO_DEEP",
    `The input is nested more than ${maxDepth} deep (limits.ask_depth). Flatten it.`,
  );
}

function endOfString(text: string, start: number): number {
  const stops = /["\\]/g;
  stops.lastIndex = start + 1;
  for (let stop = stops.exec(text); stop; stop = stops.exec(text)) {
    if (stop[0] === '"') return stops.lastIndex;
    stops.lastIndex += 1;
  }
  return text.length;
}

/** Whether the number would be written back with the same value: `1.50` is, `2^53 + 1` is not. */
function survivesParsing(token: string): boolean {
  const parsed = Number(token);
  const written = String(parsed);
  return (
    written === token ||
    (Number.isFinite(parsed) && normalizeDecimal(written) === normalizeDecimal(token))
  );
}

/** One spelling for each decimal value: its significant digits and their exponent. */
function normalizeDecimal(number: string): string {
  const [mantissa = "", exponent = "0"] = number.replace(/^-/, "").toLowerCase().split("e");
  const [whole = "", fraction = ""] = mantissa.split(".");
  const digits = whole + fraction;
  const first = digits.search(/[1-9]/);
  if (first === -1) return "0";
  let end = digits.length;
  while (digits[end - 1] === "0") end -= 1;
  return `${digits.slice(first, end)}e${Number(exponent) + whole.length - first}`;
}

function shorten(text: string): string {
  return text.length > 120 ? `${text.slice(0, 120).toWellFormed()}…` : text;
}
