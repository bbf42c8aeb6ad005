import { isJsonObject, type Json, type JsonObject } from "./json.ts";
import { findSecrets, isSecretName, isSecretValue, type Usage, usageOf } from "./find-secrets.ts";

const MASK = "[masked]";

/** Arguments that say what runs, or where. One word in them is never taken for a secret. */
const TARGET_NAME =
  /^(?:to|cc|bcc|cwd|cmd|command|program)$|(?:path|file|filename|dir|host|recipient|target|destination|channel|bucket|branch)s?$/i;

/**
 * Hides the literal secrets in a text. People approve what they read, so it hides only inert
 * words: never what could run or says where something goes. When in doubt, it shows.
 */
export function maskText(text: string): string {
  const usage = usageOf([text]);
  return usage.runsData ? text : hide(text, usage);
}

/** Masks text that never runs, such as a reason, even if it mentions `eval` or a decoder. */
export function maskProse(text: string): string {
  return hide(text, usageOf([]));
}

/**
 * Masks a call's arguments, which are read together: one argument may run what another holds.
 * A part with nothing to mask is returned itself, so a large call is not held twice.
 */
export function maskArgs(args: JsonObject): JsonObject {
  const usage = usageOf(stringsIn(args, []));
  return usage.runsData ? args : maskObject(args, usage);
}

/**
 * Masks what `maskArgs` left readable in a call that evaluates data. It is for the stored copy,
 * which nobody approves.
 */
export function maskForRecord(shown: JsonObject): JsonObject {
  const usage = usageOf(stringsIn(shown, []));
  return usage.runsData ? maskObject(shown, usage) : shown;
}

function hide(text: string, usage: Usage): string {
  let masked = "";
  let shownFrom = 0;
  for (const { start, end } of findSecrets(text, usage).toSorted((a, b) => a.start - b.start)) {
    if (start >= shownFrom) masked += text.slice(shownFrom, start) + MASK;
    shownFrom = Math.max(shownFrom, end);
  }
  return masked + text.slice(shownFrom);
}

function maskObject(object: JsonObject, usage: Usage): JsonObject {
  // Headers and variables often come as {name, value}.
  const label = object["name"] ?? object["key"];
  const masked = Object.entries(object).map(([key, value]) => {
    const labelled = key === "value" && typeof label === "string" && isSecretName(label);
    return [key, maskValue(labelled ? label : key, value, usage)] as const;
  });
  return masked.every(([key, value]) => value === object[key])
    ? object
    : Object.fromEntries(masked);
}

function maskValue(name: string, value: Json, usage: Usage): Json {
  if (isJsonObject(value)) return maskObject(value, usage);
  if (typeof value === "string") return maskString(name, value, usage);
  if (typeof value === "number") return /pass(?:word|code)$/i.test(name) ? MASK : value;
  if (!Array.isArray(value)) return value;
  const masked = value.map((item: Json, index) => {
    // A command line as a list: ["--password", "hunter2"].
    const flag: unknown = value[index - 1];
    const flagged = typeof flag === "string" && flag.startsWith("--") && isSecretName(flag);
    const secret = flagged && typeof item === "string" && /\d/.test(item);
    return maskValue(secret ? flag : name, item, usage);
  });
  return masked.every((item, index) => item === value[index]) ? value : masked;
}

function maskString(name: string, value: string, usage: Usage): string {
  if (TARGET_NAME.test(name.slice(-20)) && /^[\w-]*$/.test(value)) return value;
  const scheme = /^(?:Bearer|Basic|Token|Bot) /i.exec(value)?.[0] ?? "";
  if (!usage.variables.has(name) && isSecretValue(name, value.slice(scheme.length))) {
    return scheme + MASK;
  }
  return hide(value, usage);
}

function stringsIn(value: Json, found: string[]): string[] {
  if (typeof value === "string") found.push(value);
  else if (typeof value === "object" && value !== null) {
    for (const member of Object.values(value)) stringsIn(member, found);
  }
  return found;
}
