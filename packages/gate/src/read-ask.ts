import {
  type Ask,
  canonicalJson,
  CountersignError,
  isJsonObject,
  type JsonObject,
  parseExactJson,
} from "@countersign/call";
import { closest } from "fastest-levenshtein";
import { z } from "zod";
import type { Limits } from "./policy.ts";

const MAX_NAME_LENGTH = 512;
const MAX_PATH_LENGTH = 4096;
/** A host may run on another system than the gate, so Windows's drives and shares count anywhere. */
const ABSOLUTE_PATH = /^(?:\/|[a-z]:[\\/]|\\\\)/i;
const NO_TOOL = 'tool is missing. Give the name of the tool, such as "exec".';
const BAD_REASON = "reason must be a string of valid Unicode text.";
const BAD_DECISION =
  'decisions may list only "allow-once", "allow-always", "allow-project" and "deny".';
const BAD_LINKS = "links must be an object that maps each path, as written, to its real path.";
const BAD_TIMEOUT = "timeoutSeconds must be a number above 0.";
const BAD_ECHO = "echo must be an object with an id and a digest.";
const BAD_RETRY =
  "retryOf must be an object with the id and the expiresAt of the ask that was lost.";
const BAD_PARK = "park must be an object with an id, and afterSeconds of 0 or more.";

/** `null` and the empty string count as absent. */
function optional<Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> {
  return schema.nullish().transform((value) => (value === "" ? undefined : (value ?? undefined)));
}

function text(field: string, maxLength = MAX_NAME_LENGTH): z.ZodString {
  const invalid = `${field} must be a string of valid Unicode text, without NUL.`;
  return z
    .string(invalid)
    .refine((value) => value.isWellFormed() && !value.includes("\0"), invalid)
    .refine(
      (value) => value.length <= maxLength,
      `${field} is longer than ${maxLength} characters. Use a shorter name.`,
    );
}

function absolutePath(field: string): z.ZodString {
  return text(field, MAX_PATH_LENGTH).regex(
    ABSOLUTE_PATH,
    `${field} must be an absolute path, such as "/home/ada". The gate cannot resolve a relative one, or "~".`,
  );
}

function folder(field: string): z.ZodType<string | undefined> {
  return optional(z.unknown()).pipe(absolutePath(field).optional());
}

/** Chat platforms number their users, and hosts pass those numbers on. */
function name(field: string): z.ZodType<string | undefined> {
  return optional(
    z.preprocess((value) => (typeof value === "number" ? String(value) : value), text(field)),
  );
}

function requiredName(field: string, missing: string): z.ZodType<string> {
  return name(field).pipe(z.string(missing));
}

const decision = z.preprocess(
  (value) => (typeof value === "string" ? value.trim().toLowerCase() : value),
  z.enum(["allow-once", "allow-always", "allow-project", "deny"], BAD_DECISION),
);

/** Read as entries, because `z.record` would drop the link of a file named `__proto__`. */
const links = z
  .custom<JsonObject>(isJsonObject, BAD_LINKS)
  .transform((given): unknown => Object.entries(given))
  .pipe(z.array(z.tuple([z.string(), absolutePath("Each real path in links")])))
  .transform((entries) => Object.fromEntries(entries));

const askSchema = z.object({
  tool: optional(text("tool")).pipe(z.string(NO_TOOL).regex(/\S/, NO_TOOL)),
  args: z.custom<JsonObject>(
    isJsonObject,
    "args must be an object. Use {} for a call with no arguments.",
  ),
  reason: optional(z.string(BAD_REASON).refine((value) => value.isWellFormed(), BAD_REASON)),
  practice: optional(z.boolean("practice must be true or false.")),
  agent: name("agent"),
  session: name("session"),
  sharedSession: optional(z.boolean("sharedSession must be true or false.")),
  run: name("run"),
  requester: name("requester"),
  project: folder("project"),
  home: folder("home"),
  links: optional(links),
  decisions: optional(
    z
      .preprocess((value) => [value].flat(), z.array(decision))
      .transform((all) => all.filter((each) => each !== "deny")),
  ),
  timeoutSeconds: optional(
    z.preprocess(
      (value) => (typeof value === "string" ? Number(value) : value),
      z.number(BAD_TIMEOUT).positive(BAD_TIMEOUT),
    ),
  ),
  echo: optional(
    z.object(
      { id: requiredName("id", BAD_ECHO), digest: requiredName("digest", BAD_ECHO) },
      BAD_ECHO,
    ),
  ),
  echoOf: name("echoOf"),
  park: optional(
    z.object(
      { id: requiredName("id", BAD_PARK), afterSeconds: z.number(BAD_PARK).min(0, BAD_PARK) },
      BAD_PARK,
    ),
  ),
  prompted: optional(z.boolean("prompted must be true or false.")),
  retryOf: optional(
    z.object({ id: requiredName("id", BAD_RETRY), expiresAt: z.number(BAD_RETRY) }, BAD_RETRY),
  ),
});
export const ASK_FIELDS = Object.keys(askSchema.shape);

/** An ask that has passed every check, in a copy that its sender can no longer change. */
export interface CheckedAsk {
  readonly ask: Ask;
  readonly bytes: number;
}

/**
 * The JSON of an ask, given as bytes or as a value, in a copy that its sender can no longer change.
 * @throws {CountersignError} TOO_LARGE, NOT_EXACT_JSON
 */
export function jsonOf(input: unknown, limits: Limits): Uint8Array {
  const json = input instanceof Uint8Array ? input : Buffer.from(canonicalJson(input));
  if (json.byteLength > limits.askBytes) throw askTooLarge(limits);
  // Not a `Buffer`: a short one keeps alive the whole pool that it was cut from.
  return new Uint8Array(json);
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
    .find((key) => !ASK_FIELDS.includes(key))
    ?.slice(0, 64);
  if (unknown !== undefined) {
    refuse(
      `${JSON.stringify(unknown)} is no field of an ask. Did you mean "${closest(unknown, ASK_FIELDS)}"?`,
    );
  }
  const ask = parse(askSchema, body);
  if ((ask.timeoutSeconds ?? 0) > limits.waitSeconds) {
    refuse(`timeoutSeconds is over ${limits.waitSeconds} (limits.wait_seconds). Ask for less.`);
  }
  return { ask, bytes };
}

export function askTooLarge(limits: Limits): CountersignError {
  return new CountersignError(
    "TOO_LARGE",
    `The ask is larger than ${limits.askBytes} bytes (limits.ask_bytes). Send a smaller call.`,
  );
}

/**
 * Checks the name of a run or session to end, as an ask's is checked. The store would refuse some
 * other names on every retry, which would block every ask behind them.
 * @throws {CountersignError} BAD_ASK
 */
export function readName(field: "run" | "session" | "requester", given: string): string {
  return parse(askSchema.shape[field], given) ?? refuse(`Name the ${field} to end.`);
}

function parse<Value>(schema: z.ZodType<Value>, input: unknown): Value {
  const result = schema.safeParse(input);
  return result.success ? result.data : refuse(result.error.issues[0]?.message ?? "");
}

function refuse(message: string): never {
  throw new CountersignError("BAD_ASK", message);
}
