import { DEFAULT_LIMITS, type Limits } from "@countersign/gate";
import { z } from "zod";
import { identities, matrix, qqbot, telegram } from "./channels.ts";
import { action, rule } from "./rules.ts";
import {
  flag,
  list,
  matching,
  oneOf,
  positiveNumber,
  table,
  text,
  webAddress,
  wholeNumber,
} from "./values.ts";
import { agentbook, delegate, world } from "./world.ts";

export const DEFAULT_LISTEN = { host: "127.0.0.1", port: 7433 };
/** What a host or an approver may be called. */
export const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.@-]{0,63}$/u;
export const NAME_FIX = "takes up to 64 letters, digits and _ . @ -";

/** A timer cannot be set for much longer. */
const THREE_WEEKS_SECONDS = 21 * 24 * 60 * 60;

const listen = text.transform((value, context) => {
  const { host, port } =
    /^(?:(?<host>\[[\da-f:.]+\]|[\w.-]*):)?(?<port>\d{1,5})$/i.exec(value)?.groups ?? {};
  if (Number(port) <= 65_535) {
    return {
      host: host?.replaceAll(/[[\]]/g, "").toLowerCase() || DEFAULT_LISTEN.host,
      port: Number(port),
    };
  }
  context.addIssue('must be a port, or an address and a port, such as "0.0.0.0:7433"');
  return z.NEVER;
});

const approvers = z
  .record(z.string(), identities, "must be written as [approvers.NAME], with the ids below it")
  .transform((given, context) => {
    const named = new Map<string, z.output<typeof identities>>();
    const owners = new Map<string, string>();
    const refuse = (path: string[], message: string): void =>
      context.addIssue({ code: "custom", path, message });
    for (const [written, ids] of Object.entries(given)) {
      const name = written.trim().toLowerCase();
      if (!NAME.test(name)) refuse([written], `is no usable name: a name ${NAME_FIX}`);
      if (named.has(name)) refuse([written], "is given twice");
      named.set(name, ids);
      for (const [channel, each] of Object.entries(ids)) {
        for (const id of each) {
          const owner = owners.get(`${channel} ${id}`) ?? name;
          if (owner !== name)
            refuse([written, channel], `is also ${owner}'s. An id belongs to one approver`);
          owners.set(`${channel} ${id}`, name);
        }
      }
    }
    return Object.fromEntries(named.size > 0 ? named : [["owner", identities.parse({})]]);
  });

const limits = table({
  ask_bytes: wholeNumber(1, 64 * 1024 * 1024).default(DEFAULT_LIMITS.askBytes),
  ask_depth: wholeNumber(2, 512).default(DEFAULT_LIMITS.askDepth),
  pending_per_session: wholeNumber(1, 1e6).default(DEFAULT_LIMITS.pendingPerSession),
  pending_per_host: wholeNumber(1, 1e6).default(DEFAULT_LIMITS.pendingPerHost),
  pending_bytes_per_host: wholeNumber(1, 2 ** 32).default(DEFAULT_LIMITS.pendingBytesPerHost),
  attempts: wholeNumber(1, 1000).default(DEFAULT_LIMITS.attempts),
  wait_seconds: wholeNumber(1, THREE_WEEKS_SECONDS).default(DEFAULT_LIMITS.waitSeconds),
}).transform((given): Limits => ({
  askBytes: given.ask_bytes,
  askDepth: given.ask_depth,
  pendingPerSession: given.pending_per_session,
  pendingPerHost: given.pending_per_host,
  pendingBytesPerHost: given.pending_bytes_per_host,
  attempts: given.attempts,
  waitSeconds: given.wait_seconds,
}));

const locale = z.preprocess(
  (value) =>
    typeof value === "string"
      ? value.replace(/^\s*zh(-hans)?\s*$/i, "zh-CN").replace(/^\s*en[-_]\w+\s*$/i, "en")
      : value,
  oneOf(["en", "zh-CN"]),
);

export const configSchema = table({
  listen: listen.default(DEFAULT_LISTEN),
  public_url: webAddress.optional(),
  allow_http: flag.default(false),
  locale: locale.optional(),
  otherwise: action.default("verify"),
  timeout_seconds: positiveNumber(THREE_WEEKS_SECONDS).optional(),
  trust_minutes: positiveNumber(THREE_WEEKS_SECONDS / 60).default(30),
  history_days: positiveNumber(36_500).optional(),
  database_url: matching(/^postgres(ql)?:\/\//, "must start with postgres://").optional(),
  database_url_file: text.optional(),
  limits: limits.prefault({}),
  approvers: approvers.prefault({}),
  rules: list(rule).default([]),
  world: world.optional(),
  delegates: list(delegate).default([]),
  agentbook: agentbook.optional(),
  telegram: telegram.optional(),
  matrix: matrix.optional(),
  qqbot: qqbot.optional(),
}).check(({ value, issues }) => {
  const refuse = (path: string[], message: string): void =>
    void issues.push({ code: "custom", input: value, path, message });
  if ((value.timeout_seconds ?? 0) > value.limits.waitSeconds) {
    refuse(["timeout_seconds"], `is over limits.wait_seconds (${value.limits.waitSeconds})`);
  }
  if (value.telegram?.webhook && !value.public_url) {
    refuse(
      ["telegram", "webhook"],
      "needs public_url, the address at which Telegram reaches the gate",
    );
  }
});

/** A checked config. `folder` is where its relative paths start. */
export type Config = z.output<typeof configSchema> & { readonly folder: string };
