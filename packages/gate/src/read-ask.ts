import {
  type AllowDecision,
  type Ask,
  canonicalJson,
  CountersignError,
  isJsonObject,
  type JsonObject,
  parseExactJson,
} from "@countersign/call";
import { closest } from "fastest-levenshtein";
import type { Limits } from "./limits.ts";

const FIELDS = [
  "tool",
  "args",
  "agent",
  "session",
  "run",
  "requester",
  "reason",
  "decisions",
  "timeoutSeconds",
  "practice",
  "echo",
  "echoOf",
];
const MAX_NAME_LENGTH = 512;

/** An ask that has passed every check, in a copy that its sender can no longer change. */
export interface CheckedAsk {
  readonly ask: Ask;
  readonly bytes: number;
}

/**
 * Checks an ask, given as the bytes of its JSON or as a value.
 * @throws {CountersignError} BAD_ASK, TOO_LARGE, and the codes of `parseExactJson`
 */
export function readAsk(input: unknown, limits: Limits): CheckedAsk {
  const json = input instanceof Uint8Array ? input : canonicalJson(input);
  const bytes = Buffer.byteLength(json);
  if (bytes > limits.askBytes) throw askTooLarge(limits);
  const body = parseExactJson(json, limits.askDepth);
  if (!isJsonObject(body)) refuse('An ask is an object, such as {"tool":"exec","args":{}}.');

  // A misspelt `decisions` would otherwise widen the choices silently.
  const unknown = Object.keys(body)
    .find((key) => !FIELDS.includes(key))
    ?.slice(0, 64);
  if (unknown !== undefined) {
    refuse(
      `${JSON.stringify(unknown)} is no field of an ask. Did you mean "${closest(unknown, FIELDS)}"?`,
    );
  }
  const tool = readName(body, "tool");
  if (!tool?.trim()) refuse('tool is missing. Give the name of the tool, such as "exec".');
  const { args, reason = null, practice = null } = body;
  if (!isJsonObject(args)) refuse("args must be an object. Use {} for a call with no arguments.");
  if (reason !== null && (typeof reason !== "string" || !reason.isWellFormed())) {
    refuse("reason must be a string of valid Unicode text.");
  }
  if (practice !== null && typeof practice !== "boolean") refuse("practice must be true or false.");

  const ask: Ask = {
    tool,
    args,
    agent: readName(body, "agent"),
    session: readName(body, "session"),
    run: readName(body, "run"),
    requester: readName(body, "requester"),
    reason: reason || undefined,
    decisions: readDecisions(body),
    timeoutSeconds: readTimeout(body, limits),
    practice: practice ?? undefined,
    echo: readEcho(body),
    echoOf: readName(body, "echoOf"),
  };
  return { ask, bytes };
}

export function askTooLarge(limits: Limits): CountersignError {
  return new CountersignError(
    "TOO_LARGE",
    `The ask is larger than ${limits.askBytes} bytes (limits.ask_bytes). Send a smaller call.`,
  );
}

function refuse(message: string): never {
  throw new CountersignError("BAD_ASK", message);
}

/**
 * A run or session as an ask would have named it. Any other name would end nothing, or be refused
 * by the store for ever and block every ask behind it.
 * @throws {CountersignError} BAD_ASK
 */
export function nameOf(field: "run" | "session", given: string): string {
  return readName({ [field]: given }, field) ?? refuse(`Name the ${field} to end.`);
}

function readName(body: JsonObject, field: string): string | undefined {
  const given = body[field] ?? "";
  // Chat platforms number their users, and hosts pass those numbers on.
  const value = field !== "tool" && typeof given === "number" ? String(given) : given;
  if (typeof value !== "string" || !value.isWellFormed() || value.includes("\0")) {
    refuse(`${field} must be a string of valid Unicode text, without NUL.`);
  }
  if (value.length > MAX_NAME_LENGTH) {
    refuse(`${field} is longer than ${MAX_NAME_LENGTH} characters. Use a shorter name.`);
  }
  return value || undefined;
}

function readEcho({ echo = null }: JsonObject): Ask["echo"] {
  if (echo === null) return undefined;
  const [id, digest] = isJsonObject(echo) ? [readName(echo, "id"), readName(echo, "digest")] : [];
  if (!id || !digest) refuse("echo must be an object with an id and a digest.");
  return { id, digest };
}

function readDecisions({ decisions = null }: JsonObject): AllowDecision[] | undefined {
  if (decisions === null) return undefined;
  return [decisions].flat().flatMap((given): AllowDecision[] => {
    const decision = typeof given === "string" ? given.trim().toLowerCase() : given;
    if (decision === "allow-once" || decision === "allow-always") return [decision];
    if (decision === "deny") return [];
    return refuse('decisions may list only "allow-once", "allow-always" and "deny".');
  });
}

function readTimeout({ timeoutSeconds = null }: JsonObject, limits: Limits): number | undefined {
  if (timeoutSeconds === null) return undefined;
  const seconds = typeof timeoutSeconds === "string" ? Number(timeoutSeconds) : timeoutSeconds;
  if (typeof seconds !== "number" || !(seconds > 0)) {
    refuse("timeoutSeconds must be a number above 0.");
  }
  if (seconds > limits.waitSeconds) {
    refuse(`timeoutSeconds is over ${limits.waitSeconds} (limits.wait_seconds). Ask for less.`);
  }
  return seconds;
}
