// Every key of the config: the rules, World, and then the whole, with the channels' own tables.
import { hash } from "node:crypto";
import { isIPv6 } from "node:net";
import { messageOf } from "@countersign/call";
import { CHANNELS } from "@countersign/channels";
import { type Effect, problemWithGlob } from "@countersign/effects";
import {
  compileRules,
  DEFAULT_LIMITS,
  type Limits,
  type Policy,
  problemWithCommand,
  problemWithEffect,
  problemWithRuling,
  type Rule,
  RULE_ACTIONS,
  type RuleFunction,
  TRUST_KINDS,
} from "@countersign/gate";
import type { ChannelDefinition } from "@countersign/renderer-sdk/definition";
import { z } from "zod";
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
} from "@countersign/call/setup";
import { assertUsable, channelTables, configuredChannels, identitiesTable } from "./channels.ts";
import { slipInCommand, slipInName, slipInPattern } from "./rule-slips.ts";
import { OWN_SECRETS } from "./secrets.ts";
import { PROOFS, verifierKeys } from "./verifiers.ts";

export const DEFAULT_LISTEN = { host: "127.0.0.1", port: 7433 };
/** What a host or an approver may be called. */
export const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.@-]{0,63}$/u;
export const NAME_FIX = "takes up to 64 letters, digits and _ . @ -";

/** A timer cannot be set for much longer. */
const THREE_WEEKS_SECONDS = 21 * 24 * 60 * 60;
const DEFAULT_TIMEOUT_SECONDS = 600;

export const action = oneOf(RULE_ACTIONS);

// An empty list would match nothing, and so switch its rule off without a word.
function someOf<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return list(item).refine((all) => all.length > 0, "is empty. Leave it out to match all");
}

function without(
  problemWith: (value: string) => string | undefined,
  given: z.ZodType<string> = text,
): z.ZodType<string> {
  return given.check(({ value, issues }) => {
    const message = problemWith(value);
    if (message) issues.push({ code: "custom", input: value, message });
  });
}

const globs = someOf(without(slipInName));
const lowerCase = text.transform((word) => word.toLowerCase());
const trust = oneOf(TRUST_KINDS);
const proof = list(oneOf(PROOFS.map(({ id }) => id))).refine(
  (all) => all.length > 0,
  "is empty. Leave it out to take every proof that is set up",
);

const pattern = z.string("must be a regular expression, in quotes").check((context) => {
  try {
    compileRules([{ action: "deny", args: { it: context.value } }]);
  } catch (error) {
    const message = messageOf(error).replace(/^.*? is not /, "is not ");
    context.issues.push({ code: "custom", input: context.value, message });
  }
});

export const rule = table({
  tool: globs.optional(),
  host: globs.optional(),
  agent: globs.optional(),
  args: z
    .record(
      z.string(),
      without(slipInPattern, pattern),
      "must be a table, such as { command = 'ls' }",
    )
    .optional(),
  effect: someOf(without(problemWithEffect, lowerCase) as z.ZodType<Effect>).optional(),
  command: someOf(without(slipInCommand, without(problemWithCommand))).optional(),
  path: someOf(without(problemWithGlob)).optional(),
  then: action,
  approvers: list(lowerCase).optional(),
  confirmations: wholeNumber(1, 100).optional(),
  proof: proof.optional(),
  trust: trust.optional(),
  trust_per: list(text).optional(),
})
  .transform(({ then, trust_per, ...rest }): Rule => ({
    ...rest,
    action: then,
    trustPer: trust_per,
  }))
  .check(({ value, issues }) => {
    const problem = problemWithRuling(value);
    if (problem)
      issues.push({ code: "custom", input: value, path: [problem.key], message: problem.text });
  });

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

type Identities = Record<string, string[]>;

const approversWith = (identities: z.ZodType<Identities>): z.ZodType<Record<string, Identities>> =>
  z
    .record(z.string(), identities, "must be written as [approvers.NAME], with the ids below it")
    .transform((given, context) => {
      const named = new Map<string, Identities>();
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
  upload_bytes: wholeNumber(1, 2 ** 32).default(DEFAULT_LIMITS.uploadBytes),
  daily_bytes_per_host: wholeNumber(1, 2 ** 50).default(DEFAULT_LIMITS.dailyBytesPerHost),
  pending_per_session: wholeNumber(1, 1e6).default(DEFAULT_LIMITS.pendingPerSession),
  pending_per_host: wholeNumber(1, 1e6).default(DEFAULT_LIMITS.pendingPerHost),
  pending_bytes_per_host: wholeNumber(1, 2 ** 32).default(DEFAULT_LIMITS.pendingBytesPerHost),
  attempts: wholeNumber(1, 1000).default(DEFAULT_LIMITS.attempts),
  wait_seconds: wholeNumber(1, THREE_WEEKS_SECONDS).default(DEFAULT_LIMITS.waitSeconds),
}).transform((given): Limits => ({
  askBytes: given.ask_bytes,
  askDepth: given.ask_depth,
  uploadBytes: Math.max(given.upload_bytes, given.ask_bytes),
  dailyBytesPerHost: given.daily_bytes_per_host,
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

const pushHost = matching(
  /^(\*\.)?[\w-]+(\.[\w-]+)*(:\d{1,5})?$/,
  'must be a host with no scheme or path, such as "push.example.org" or "*.example.org"',
).transform((host) => host.toLowerCase());

/** The keys that are the same whatever the channels. */
const ownKeys = {
  listen: listen.default(DEFAULT_LISTEN),
  public_url: webAddress.optional(),
  allow_http: flag.default(false),
  locale: locale.optional(),
  otherwise: action.default("verify"),
  trust: trust.optional(),
  proof: proof.optional(),
  timeout_seconds: positiveNumber(THREE_WEEKS_SECONDS).optional(),
  trust_minutes: positiveNumber(THREE_WEEKS_SECONDS / 60).default(30),
  project_trust_days: positiveNumber(365).default(30),
  pause_after_denials: wholeNumber(0, 1000).optional(),
  remind: flag.default(false),
  history_days: positiveNumber(36_500).optional(),
  push_hosts: list(pushHost).default([]),
  database_url: matching(/^postgres(ql)?:\/\//, "must start with postgres://").optional(),
  database_url_file: text.optional(),
  audit_key_file: text.optional(),
  limits: limits.prefault({}),
  rules: list(rule).default([]),
  ...verifierKeys,
};

type Settings = z.output<z.ZodObject<typeof ownKeys>> & { approvers: Record<string, Identities> };

/** A checked config. Each channel's table stands under its id. */
export type Config = Settings & {
  /** Where its relative paths start. */
  readonly folder: string;
  /** The channels that it could have turned on. */
  readonly knownChannels: readonly ChannelDefinition[];
};

/** @throws {CountersignError} BAD_CONFIG, DUPLICATE_CHANNEL */
export function configSchemaWith(channels: readonly ChannelDefinition[]): z.ZodType<Settings> {
  const keys = { ...ownKeys, approvers: approversWith(identitiesTable(channels)).prefault({}) };
  assertUsable(channels, [...Object.keys(keys), "folder"], OWN_SECRETS);
  return table({ ...keys, ...channelTables(channels) }).check(({ value, issues }) => {
    const refuse = (path: string[], message: string): void =>
      void issues.push({ code: "custom", input: value, path, message });
    if ((value.timeout_seconds ?? 0) > value.limits.waitSeconds) {
      refuse(["timeout_seconds"], `is over limits.wait_seconds (${value.limits.waitSeconds})`);
    }
    for (const { channel, table } of configuredChannels(value, channels)) {
      const key = channel.needsPublicUrl?.(table);
      if (key === undefined || value.public_url) continue;
      const message = `needs public_url, the address at which ${channel.title} reaches the gate`;
      refuse([channel.id, key], message);
    }
  });
}

export const configSchema = configSchemaWith(CHANNELS);

export function policyOf(config: Config, rules?: RuleFunction): Policy {
  return {
    rules: compileRules(rules ?? config.rules, config.otherwise, config.trust, config.proof),
    approvers: Object.keys(config.approvers),
    timeoutSeconds:
      config.timeout_seconds ?? Math.min(DEFAULT_TIMEOUT_SECONDS, config.limits.waitSeconds),
    trustMinutes: config.trust_minutes,
    projectTrustDays: config.project_trust_days,
    pauseAfterDenials: config.pause_after_denials,
    limits: config.limits,
    digest: digestOfPolicy(config, rules),
  };
}

/** Of all that decides who may allow what, and nothing secret. */
function digestOfPolicy(config: Config, rules: RuleFunction | undefined): string {
  const { otherwise, proof, trust, approvers, limits, public_url } = config;
  const times = [
    config.timeout_seconds,
    config.trust_minutes,
    config.project_trust_days,
    config.history_days,
  ];
  const verifiers = Object.entries(config).filter(([key]) => key in verifierKeys);
  const all = { otherwise, proof, verifiers, public_url, trust, approvers, limits, times };
  return hash(
    "sha256",
    JSON.stringify([rules?.toString() ?? config.rules, config.pause_after_denials, all]),
  );
}

/** Where a program on the same machine reaches a gate that listens there. */
export function localUrl({ host, port }: Config["listen"]): string {
  const reachable = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
}
