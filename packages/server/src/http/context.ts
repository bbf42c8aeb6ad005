import { CountersignError } from "@countersign/call";
import type { Token } from "@countersign/gate";
import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";
import type { Parts, Term } from "../term.ts";

export type Env = { Bindings: HttpBindings };

/** What the routes work with. */
export interface Backend extends Pick<Parts, "config" | "store" | "access" | "practice" | "log"> {
  readonly loopbackOnly: boolean;
  /** @throws {CountersignError} STANDBY, LEDGER_LOST */
  active(): Term;
}

/**
 * The request's token, where it has one of these roles.
 * @throws {CountersignError} UNAUTHORIZED, FORBIDDEN
 */
export async function caller(
  c: Context<Env>,
  { access }: Backend,
  ...roles: Token["role"][]
): Promise<Token> {
  const token = await access.bearerOf(c.env.incoming.headers.authorization);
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
