import { type Adapter, ChannelError } from "@countersign/renderer-sdk";
import { backoffMs, within } from "@countersign/renderer-sdk/transport";

const TRIES = 5;

export type PrivateChat =
  | { readonly kind: "found"; readonly chatId: string }
  | { readonly kind: "unreachable"; readonly openLink: string | undefined };

/** Asks the platform for a user's private chat, waiting out passing faults until `ended`. */
export async function findPrivateChat(
  adapter: Adapter,
  userId: string,
  ended: Promise<true>,
): Promise<PrivateChat> {
  for (let tries = 1; tries <= TRIES; tries += 1) {
    try {
      return { kind: "found", chatId: await adapter.privateChat(userId) };
    } catch (error) {
      const fault = error instanceof ChannelError ? error.fault : ({ kind: "temporary" } as const);
      if (fault.kind === "unreachable") return { kind: "unreachable", openLink: fault.openLink };
      if (fault.kind !== "temporary" && fault.kind !== "rate-limited") break;
      const wait = fault.kind === "rate-limited" ? fault.retryAfterMs : backoffMs(tries);
      if (await within(wait, ended)) break;
    }
  }
  // Writing to the bot shows it the chat, whatever kept it from finding one.
  return { kind: "unreachable", openLink: undefined };
}
