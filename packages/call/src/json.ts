import { CountersignError } from "./errors.ts";

export type Json = null | boolean | number | string | readonly Json[] | JsonObject;
export interface JsonObject {
  readonly [key: string]: Json;
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Far past any configurable limit, and short of the call stack's. Also ends a cyclic value. */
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
