import type { IncomingMessage } from "node:http";
import { CountersignError, parseExactJson, readAtMost } from "@countersign/call";
import type { z } from "zod";

const SMALL_BODY_KIB = 16;

/** Resolves with nothing as soon as the body is known to be over the limit. */
export async function readBody(
  request: IncomingMessage,
  maxBytes: number,
): Promise<Buffer | undefined> {
  if (Number(request.headers["content-length"]) > maxBytes) return undefined;
  // The request is left open, so that the refusal can still be written.
  return readAtMost(request.iterator({ destroyOnReturn: false }), maxBytes).catch(() => {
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
