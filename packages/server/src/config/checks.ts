// Checks on a config that the schema has accepted.
import { CountersignError, isLoopback } from "@countersign/call";
import { findShadowedRules, mayAllow, type Rule } from "@countersign/gate";
import { configuredChannels } from "./channels.ts";
import type { Config } from "./schema.ts";
import { configuredVerifiers, PROOFS } from "./verifiers.ts";

/** Lists likely mistakes that a working gate can have too, such as a new bot that knows no chat yet. */
export function configWarnings(config: Config): string[] {
  const warnings: string[] = [];
  for (const { rule, by } of findShadowedRules(config.rules)) {
    warnings.push(
      `Rule ${rule} is shadowed by rule ${by}, which matches first. Move it above rule ${by}, or remove it.`,
    );
  }
  for (const { channel, table } of configuredChannels(config, config.knownChannels)) {
    const { id } = channel;
    const chats = channel.chats(table);
    if (Object.values(chats).flat().length === 0)
      warnings.push(`No card goes to ${id}. List a chat in ${id}.${Object.keys(chats)[0]}.`);
    if (Object.values(config.approvers).every((ids) => !ids[id]?.length)) {
      warnings.push(
        `Nobody can answer on ${id}. Send the bot /agentkit whoami, and set ${id} under [approvers.NAME].`,
      );
    }
  }
  return warnings;
}

/** Each part of the config that asks for a proof, as a person would name it, with those that count. */
function needsOfProof({
  rules,
  otherwise,
  proof,
}: Config): { name: string; proof: Rule["proof"] }[] {
  return [
    ...rules.map((rule, index) => ({ ...rule, name: `Rule ${index + 1}` })),
    { action: otherwise, proof, name: `otherwise = "${otherwise}" (the default is "verify")` },
  ]
    .filter(({ action }) => action.startsWith("verify"))
    .map((need) => ({ name: need.name, proof: need.proof ?? proof }));
}

export function needsProof(config: Config): boolean {
  return needsOfProof(config).length > 0;
}

/** Why a real gate could take no proof that some rule needs, with the fix. */
export function missingProof(config: Config): string | undefined {
  for (const { name, proof } of needsOfProof(config)) {
    const counting = PROOFS.filter(({ id }) => proof?.includes(id) ?? true);
    if (configuredVerifiers(config, counting).length > 0) continue;
    const ways = counting.map(({ title, howToSetUp }) => `For a ${title}, ${howToSetUp}.`);
    return `${name} needs a proof, and ${proof ? "none that it takes" : "none"} is set up. ${ways.join(" ")} Or use "tap" to allow with a button alone, or try it with --practice.`;
  }
  return undefined;
}

/**
 * The first rule that names or needs somebody whom the config does not have, with the fix. Only a
 * reload that removes an approver may leave one, since refusing it would keep that approver.
 */
export function missingApprovers({ rules, approvers, delegates }: Config): string | undefined {
  for (const [index, { action, confirmations = 1, approvers: named }] of rules.entries()) {
    const rule = `Rule ${index + 1}`;
    const able = mayAllow(Object.keys(approvers), named);
    if (confirmations > 1 && able.length < confirmations) {
      const who = able.length > 0 ? `only ${able.join(" and ")}` : "nobody";
      return `${rule} takes ${confirmations} confirmations, and ${who} may allow it. Add [approvers.NAME]${named ? " and name them in the rule" : ""}, or lower confirmations.`;
    }
    const unknown = named?.find((name) => !able.includes(name));
    if (unknown !== undefined)
      return `${rule} names ${unknown}, who is no approver. Correct the rule's approvers, or add [approvers.${unknown}].`;
    if (action === "delegate" && delegates.length === 0)
      return `${rule} delegates, but no wallet is listed. Add [[delegates]].`;
  }
  return undefined;
}

/** How tokens and verdicts would cross a network in the clear, if they would. */
export function plainHttpRisk({ listen, public_url }: Config): string | undefined {
  const published = URL.parse(public_url ?? "");
  if (published?.protocol === "https:") return undefined;
  const risk = "where anyone on the way can read a token and forge a yes";
  if (!isLoopback(listen.host))
    return `The gate would listen on ${listen.host} with plain HTTP, ${risk}.`;
  if (published && !isLoopback(published.hostname)) return `public_url is plain HTTP, ${risk}.`;
  return undefined;
}

/** Why a real gate does not start at this address, with the fix. */
export function plainHttpRefusal(config: Config): string | undefined {
  const risk = config.allow_http ? undefined : plainHttpRisk(config);
  return (
    risk &&
    `${risk} Put an HTTPS proxy in front, and set public_url to its https:// address. ` +
      "On a network that encrypts by itself, such as a VPN, set allow_http = true."
  );
}

/** @throws {CountersignError} UNKNOWN_APPROVER */
export function approverNamed({ approvers }: Config, typed: string): string {
  const name = typed.trim().toLowerCase();
  if (Object.hasOwn(approvers, name)) return name;
  throw new CountersignError(
    "UNKNOWN_APPROVER",
    `${JSON.stringify(typed)} is no approver. The config has: ${Object.keys(approvers).join(", ")}. ` +
      "Add [approvers.NAME] to it, or name another with --config.",
  );
}
