import { CountersignError, isJsonObject, type Json, type JsonObject } from "@countersign/call";

/** The last moment that a `Date` can hold. */
const MAX_TIME = 8.64e15;

export function refuse(path: string, problem: string): never {
  throw new CountersignError("INVALID_PAYLOAD", `${path} ${problem}`);
}

export function objectAt(path: string, value: unknown): JsonObject {
  return isJsonObject(value) ? value : refuse(path, "must be a JSON object, in braces.");
}

/** OpenClaw writes an absent field as `null`. */
export function textAt(path: string, value: unknown): string | undefined {
  if (value === undefined || value === null || value === "") return undefined;
  return typeof value === "string" ? value : refuse(path, "must be a string. Put it in quotes.");
}

export function requiredText(path: string, value: unknown): string {
  const text = textAt(path, value);
  return text?.trim() ? text : refuse(path, "is missing. Give it as a string.");
}

export function timeAt(path: string, value: unknown): number {
  const time = typeof value === "string" && /^\s*\d+\s*$/.test(value) ? Number(value) : value;
  // Ten digits are today in seconds, and no real approval's time in milliseconds.
  const inSeconds = Number(time) >= 1e9 && Number(time) < 1e10;
  if (typeof time === "number" && time >= 0 && time <= MAX_TIME && !inSeconds) return time;
  return refuse(path, "must be a time in milliseconds since 1970, such as 1798216774126.");
}

export function oneOf<T extends string>(path: string, value: unknown, choices: readonly T[]): T {
  const word = typeof value === "string" ? value.trim().toLowerCase() : undefined;
  return (
    choices.find((choice) => choice === word) ??
    refuse(path, `must be one of: ${choices.join(", ")}.`)
  );
}

export function listAt<T>(
  path: string,
  value: Json | undefined,
  read: (path: string, item: Json) => T,
): T[] | undefined {
  if (value === undefined || value === null) return undefined;
  if (!Array.isArray(value)) refuse(path, "must be a list, in square brackets.");
  return value.map((item: Json, index) => read(`${path}[${index}]`, item));
}
