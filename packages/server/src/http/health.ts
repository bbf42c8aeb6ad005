import { CountersignError, messageOf, within } from "@countersign/call";
import type { ChannelHealth } from "@countersign/relay";
import type { Context } from "hono";
import { credentialsOf } from "../access.ts";
import type { ActiveGate } from "../active-gate.ts";
import type { Backend, Env } from "./request.ts";

/** Tokens are in the store, which may be what is stuck. */
const TOKEN_WAIT_MS = 250;
const WHERE_DETAIL_IS = "The gate's log has the cause, and so does this route, given a token.";

/** `GET /healthz`. A channel that is down fails no probe: a restart would only cancel what waits. */
export async function health(c: Context<Env>, backend: Backend): Promise<Response> {
  const practice = backend.practice !== undefined;
  let active: ActiveGate | undefined;
  let storeProblem: string | undefined;
  try {
    active = backend.active();
    storeProblem = await active.gate.storeProblem();
  } catch (error) {
    if (error instanceof CountersignError && error.code === "STANDBY") {
      return c.json({ ok: false, state: "standby", practice, channels: {} }, 503);
    }
    storeProblem = messageOf(error);
  }

  const all = Object.entries(active?.relay.health() ?? {});
  const channels = Object.fromEntries(all.map(([id, { state }]) => [id, state]));
  const faults = all.flatMap(([id, each]) =>
    each.state === "down" ? { id, detail: each.problem, outline: outlineOf(each) } : [],
  );
  const ok = storeProblem === undefined;
  if (storeProblem !== undefined) {
    faults.push({ id: "store", detail: storeProblem, outline: "The store is failing." });
  }
  const inFull = faults.length > 0 && (await maySeeDetail(c, backend));
  const problems = faults.map(({ id, detail, outline }) => [
    id,
    inFull ? detail : `${outline} ${WHERE_DETAIL_IS}`,
  ]);
  return c.json(
    {
      ok,
      state: ok ? "active" : "store-failing",
      practice,
      channels,
      ...(problems.length > 0 && { problems: Object.fromEntries(problems) }),
    },
    ok ? 200 : 503,
  );
}

/** A cause may name a bot, a chat or a file, so it is for this machine, or for whoever holds a token. */
async function maySeeDetail(c: Context<Env>, backend: Backend): Promise<boolean> {
  const { forwarded, "x-forwarded-for": forwardedFor } = c.env.incoming.headers;
  const isBehindProxy = (backend.config().public_url ?? forwarded ?? forwardedFor) !== undefined;
  if (backend.loopbackOnly && !isBehindProxy) return true;
  const bearer = backend.access.bearerOf(credentialsOf(c.req.raw.headers));
  return within(TOKEN_WAIT_MS, bearer).then(Boolean, () => false);
}

function outlineOf(down: ChannelHealth): string {
  return "chats" in down ? "A chat cannot be posted to." : "The gate is not connected to it.";
}
