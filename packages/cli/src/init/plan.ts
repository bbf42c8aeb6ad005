import { CountersignError, messageOf } from "@countersign/call";
import { type Config, parseConfig } from "@countersign/server/operator";
import type { HostKind } from "./starter-rules.ts";

export const CHANNELS = ["telegram", "matrix", "qqbot", "webchat"] as const;

export interface InitOptions {
  readonly host?: readonly HostKind[];
  readonly channel?: (typeof CHANNELS)[number];
  readonly approver: string;
  readonly user?: string;
  readonly chat?: string;
  readonly homeserver?: string;
  readonly qqAppId?: string;
  readonly apiRoot?: string;
  readonly tap?: boolean;
  readonly worldAppId?: string;
  readonly worldRpId?: string;
  readonly yes?: boolean;
}

/** A table of the config, with the one secret that belongs to it. */
export interface Section {
  readonly name: string;
  readonly values: Readonly<Record<string, string | readonly string[] | undefined>>;
  /** `key` is the config key that names its file. */
  readonly secret: { readonly key: string; readonly value: string };
}

export interface ChannelSection extends Section {
  /** The approver's id there. */
  readonly user: string;
}

/** All that the answers amount to. Nothing has been written yet. */
export interface Plan {
  readonly hosts: readonly HostKind[];
  readonly approver: string;
  /** Absent: a tap allows. */
  readonly world: Section | undefined;
  /** Absent: the web chat and the terminal alone. */
  readonly channel: ChannelSection | undefined;
}

/**
 * Holds an answer to the config's own rules, so that `init` writes nothing that `serve` refuses.
 * @throws {CountersignError} BAD_ANSWER
 */
export function checked(subject: string, fragment: object): Config {
  try {
    return parseConfig(fragment);
  } catch (error) {
    const [problem = ""] = messageOf(error).split("\n");
    const message = problem.replace(/^In the config: .+? (?=must|is) ?/, `${subject} `);
    throw new CountersignError("BAD_ANSWER", message);
  }
}
