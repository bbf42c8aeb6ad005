// What every route does with a request: authenticate it, and read its body within a limit.
import type { IncomingMessage } from "node:http";
import { CountersignError, parseExactJson, readAtMost } from "@countersign/call";
import type { Token } from "@countersign/gate";
import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";
import type { z } from "zod";
import { credentialsOf } from "../access.ts";
import type { ActiveGate, GateDependencies } from "../active-gate.ts";
import type { Upload } from "./uploads.ts";

export type Env = { Bindings: HttpBindings };

/** What the routes work with. */
export interface Backend extends Pick<
  GateDependencies,
  "config" | "store" | "access" | "notary" | "practice" | "verifiers" | "log" | "metrics"
> {
  readonly loopbackOnly: boolean;
  readonly credentials: (approver: string) => Promise<object[]>;
  /** @throws {CountersignError} STANDBY, LEDGER_LOST */
  active(): ActiveGate;
}

/**
 * The request's token, where it has one of these roles.
 * @throws {CountersignError} UNAUTHORIZED, FORBIDDEN
 */
export async function authenticate(
  c: Context<Env>,
  { access }: Backend,
  ...roles: Token["role"][]
): Promise<Token> {
  const token = await access.bearerOf(credentialsOf(c.req.raw.headers));
  if (token && roles.includes(token.role)) return token;
  const fix = `Make one with \`countersign tokens add ${roles[0]} NAME\`.`;
  const wanted = roles[0] === "host" ? "a host's token" : "an approver's token";
  throw token
    ? new CountersignError("FORBIDDEN", `This takes ${wanted}, and no other kind. ${fix}`)
    : new CountersignError(
        "UNAUTHORIZED",
        `This takes ${wanted}, and the gate knows none like that: it is missing, revoked or another gate's. ${fix}`,
      );
}

const SMALL_BODY_KIB = 16;

/**
 * Resolves with nothing as soon as the body is known to be over the limit.
 * @throws {CountersignError} BAD_REQUEST, GATE_BUSY
 */
export async function readBody(
  request: IncomingMessage,
  maxBytes: number,
  upload?: Upload,
): Promise<Buffer | undefined> {
  const declared = Number(request.headers["content-length"] ?? 0);
  if (declared > maxBytes) return undefined;
  upload?.growTo(declared);
  // The request is left open, so that the refusal can still be written.
  const chunks = request.iterator({ destroyOnReturn: false });
  return readAtMost(chunks, maxBytes, upload?.growTo).catch((error: unknown) => {
    if (error instanceof CountersignError) throw error;
    throw new CountersignError("BAD_REQUEST", "The request's body broke off.");
  });
}

export async function readJson<Shape>(
  request: IncomingMessage,
  schema: z.ZodType<Shape>,
): Promise<Shape> {
  const body = await readBody(request, SMALL_BODY_KIB * 1024);
  if (!body) throw new CountersignError("TOO_LARGE", `The body is over ${SMALL_BODY_KIB} KiB.`);
  return checked(parseExactJson(body), schema);
}

export function checked<Shape>(input: unknown, schema: z.ZodType<Shape>): Shape {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const problems = result.error.issues.slice(0, 3).map(({ path, message }) => {
    const field = path.join(".").slice(0, 64);
    return field
      ? `${field} ${message}${/[.?]$/.test(message) ? "" : "."}`
      : "The body must be a JSON object.";
  });
  throw new CountersignError("BAD_REQUEST", problems.join(" "));
}
