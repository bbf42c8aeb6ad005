import { messageOf } from "@countersign/call";
import { ChannelError, type ChannelFault } from "@countersign/renderer-sdk";

// OpenClaw passes on each platform's own error, often as text alone. The words are never repeated,
// since they can hold the bot's token.
const FAULTS: readonly (readonly [RegExp, ChannelFault, string])[] = [
  [/message to (edit|delete) not found/i, { kind: "gone" }, "no longer has that message"],
  [/\b403\b|forbidden|chat not found/i, { kind: "unreachable" }, "may not write to that chat"],
  [/wrong http url/i, { kind: "link-refused" }, "refused the link"],
  [/button|reply markup/i, { kind: "markup-refused" }, "refused the buttons"],
  [/\b400\b|bad request|is disabled/i, { kind: "rejected" }, "refused the message"],
];

export function channelError(error: unknown, channel: string): ChannelError {
  if (error instanceof ChannelError) return error;
  const text = messageOf(error);
  const seconds = Number(/retry after (\d+)/i.exec(text)?.[1]);
  if (seconds > 0) {
    const fault = { kind: "rate-limited", retryAfterMs: seconds * 1000 } as const;
    return new ChannelError(fault, `OpenClaw's ${channel} channel is sending too fast.`);
  }
  const [, fault = { kind: "temporary" } as const, what = "failed to send; see OpenClaw's log"] =
    FAULTS.find(([pattern]) => pattern.test(text)) ?? [];
  return new ChannelError(fault, `OpenClaw's ${channel} channel ${what}.`);
}
