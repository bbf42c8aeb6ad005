import type { ChannelFault } from "@countersign/renderer-sdk";

/** Most urgent first. */
export const LANES = ["answer", "update", "notice", "card", "stranger"] as const;
export type Lane = (typeof LANES)[number];

/** These leave a part of each rate unused, for the others. */
export function canWait(lane: Lane): boolean {
  return lane === "card" || lane === "stranger";
}

/** A fault that trying the same thing again would not cure. */
export type Refusal = Exclude<ChannelFault["kind"], "rate-limited" | "temporary" | "unreachable">;

/**
 * A difference between what a chat shows and what it should. A job holds no prepared request: it
 * looks at the present when its turn comes, so changes that pile up cost one message.
 */
export interface Job {
  readonly lane: Lane;
  /** Within a lane, hosts take turns. */
  readonly host?: string;
  due(): boolean;
  /** Makes one call to the platform, and rejects as the adapter does. */
  step(): Promise<void>;
  /** Falls back, or gives up: the same step must not be due again. */
  refused(refusal: Refusal): void;
  /** The chat is held from now until it wakes. A job that is still due waits for that. */
  unreachable?(openLink: string | undefined): void;
}
