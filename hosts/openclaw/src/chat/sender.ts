import type { Capabilities, Message } from "@countersign/renderer-sdk";
import type { OpenClawConfig, Outbound } from "../api.ts";
import type { Address } from "./address.ts";

/** What the chats need of the running OpenClaw. */
export interface Channels {
  /** Runs the work in the service's name, whichever run or command led to it. */
  asService<Result>(this: void, work: () => Result): Result;
  config(this: void): OpenClawConfig;
  /** Rejects where that channel is not running. */
  outbound(channel: string): Promise<Outbound>;
  /** Edits or deletes. Not through the gateway's `message.action`, which takes no config of ours. */
  act(request: {
    readonly channel: string;
    readonly [field: string]: unknown;
  }): Promise<{ ok?: boolean }>;
}

/** Writes to one kind of channel. */
export interface Sender {
  /** The adapter's id. */
  readonly id: string;
  readonly capabilities: Capabilities;
  /** Whether OpenClaw lets a command go without a reply there. */
  readonly mayStaySilent: boolean;
  send(address: Address, message: Message, key: string): Promise<string>;
  edit?(this: void, address: Address, messageId: string, message: Message): Promise<void>;
  remove?(this: void, address: Address, messageId: string): Promise<void>;
}

export const COMMANDS = { prefix: "/", approveIsTaken: true } as const;
