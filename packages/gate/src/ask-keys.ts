// When two asks are the same call: a repeat, an echo, or a host's own prompt.
import { hash } from "node:crypto";
import { type Ask, canonicalJson, digestOf, patchInside } from "@countersign/call";
import { type CallKeys, type CallRecord, callKeysOf } from "./approval.ts";

export interface AskKeys extends CallKeys {
  readonly echoKey: string | undefined;
  readonly incomingEchoKey: string | undefined;
  readonly promptKey: string | undefined;
}

export function keysOf(ask: Ask, call: CallRecord, mayWait: boolean): AskKeys {
  return {
    ...callKeysOf(ask, call.digest),
    echoKey: mayWait ? expectedEcho(ask, call) : undefined,
    incomingEchoKey: ask.echoOf && echoKey(call, call.digest, ask.echoOf),
    promptKey: call.session === undefined ? undefined : promptKeyOf(ask, call),
  };
}

/**
 * A repeat may come in a later run. Where no session is named, the run stands in for it. In another
 * workspace the same arguments can do something else, so that is no repeat.
 */
export function parkingKeyOf(ask: Ask, call: CallRecord, parkId: string): string {
  const { agent, session, run, requester, digest } = call;
  return keyOf(parkId, agent, session ?? [run], requester, digest, workspaceJson(ask));
}

/** The host's word is not enough: the gate reads the patch out of the command that the card shows. */
function expectedEcho(ask: Ask, call: CallRecord): string | undefined {
  const patch = ask.echo && call.session !== undefined ? patchInside(ask) : undefined;
  if (!patch || digestOf(patch) !== ask.echo?.digest) return undefined;
  return echoKey(call, ask.echo.digest, ask.echo.id);
}

function promptKeyOf(ask: Ask, { agent, requester, digest }: CallRecord): string {
  return keyOf("prompt", agent, requester, digest, workspaceJson(ask));
}

function workspaceJson({ project, home, links }: Ask): string {
  return canonicalJson({ project, home, links });
}

function echoKey({ agent, run, requester }: CallRecord, digest: string, echoId: string): string {
  return keyOf(agent, run, requester, digest, echoId);
}

function keyOf(...parts: unknown[]): string {
  return hash("sha256", JSON.stringify(parts));
}
