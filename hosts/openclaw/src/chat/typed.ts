import { parseCommand } from "@countersign/renderer-sdk";
import type { ChatCommand, MessageContext } from "../api.ts";
import type { TypedCommand } from "./adapter.ts";

/** `/agentkit …`, which OpenClaw routes to us. It does not say what the command replied to. */
export function routedCommand(command: ChatCommand): TypedCommand {
  const { channel, accountId: account = "default", senderId, from = "", args = "" } = command;
  return { channel, account, conversation: from, senderId, text: `/agentkit ${args}`.trim() };
}

/**
 * A command of ours that OpenClaw would hand to the agent as a prompt, such as `!agentkit …`,
 * which people type where their chat app keeps `/` for itself.
 */
export function unroutedCommand(text: string, context: MessageContext): TypedCommand | undefined {
  const { channelId: channel, accountId: account = "default", conversationId, senderId } = context;
  if (!channel || !conversationId) return undefined;
  if (text.trimStart().startsWith("/") || !parseCommand(text)) return undefined;
  const place = { channel, account, conversation: conversationId, senderId };
  return { ...place, text, id: context.messageId, replyTo: context.replyToId };
}
