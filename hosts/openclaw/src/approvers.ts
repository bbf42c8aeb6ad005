import { CountersignError } from "@countersign/call";
import type { OpenClawConfig, PluginConfig } from "./api.ts";

/** Whoever operates the gateway: they can deny in OpenClaw's own dialog. */
export const OPERATOR = "operator";

/** Each approver's ids, written as OpenClaw writes its owners: `telegram:42`. */
export type People = ReadonlyMap<string, readonly string[]>;

const PREFIXED = /^([a-z][\w-]*)\s*:\s*(\S.*)$/i;

/** @throws {CountersignError} BAD_CONFIG */
export function peopleOf({ approvers }: PluginConfig, openclaw: OpenClawConfig): People {
  const people = new Map(approvers ? listed(approvers) : owners(openclaw));
  return people.set(OPERATOR, people.get(OPERATOR) ?? []);
}

function listed(approvers: NonNullable<PluginConfig["approvers"]>): [string, string[]][] {
  const taken = new Set<string>();
  return Object.entries(approvers).map(([name, written]) => {
    const refuse = (problem: string): never => {
      throw new CountersignError(
        "BAD_CONFIG",
        `In the plugin's config, approvers.${name} ${problem}`,
      );
    };
    const ids = new Set(
      [written].flat().map((each) => {
        const id = personId(each);
        if (id === undefined)
          return refuse('needs a channel and an id, such as "telegram:1234567".');
        return taken.has(id) ? refuse(`repeats ${id}. An id belongs to one approver.`) : id;
      }),
    );
    for (const id of ids) taken.add(id);
    return [name.trim().toLowerCase(), [...ids]];
  });
}

/** One approver for each entry, under a name that adding another owner does not change. */
function owners({ commands, channels = {} }: OpenClawConfig): [string, string[]][] {
  const entries = (commands?.ownerAllowFrom ?? []).map((entry) => String(entry).trim());
  return entries
    .filter((entry) => entry !== "" && !entry.endsWith("*"))
    .map((entry) => {
      const id = personId(entry);
      const name = (id ?? `owner:${entry}`).toLowerCase().replaceAll(/[^\p{L}\p{N}_.@]+/gu, "-");
      // As in OpenClaw, an id with no channel counts on every channel.
      const everywhere = Object.keys(channels).map((channel) => `${channel}:${entry}`);
      return [name.slice(0, 64), id === undefined ? everywhere : [id]];
    });
}

function personId(written: string): string | undefined {
  const [, channel, id] = PREFIXED.exec(written.trim()) ?? [];
  if (channel === undefined || id === undefined || id === "*") return undefined;
  return `${channel.toLowerCase().replace(/^tg$/, "telegram")}:${id.replace(/^user:/i, "")}`;
}
