/** A chat, or one topic in it. */
export interface Place {
  readonly chat: number;
  readonly topic?: number | undefined;
}

const GENERAL_TOPIC = 1;

/** Reads `CHAT`, `CHAT:TOPIC` or `CHAT:topic:TOPIC`, which is how OpenClaw writes it. */
export function parsePlace(id: string | number): Place | undefined {
  const match = /^(-?[1-9]\d{0,15})(?::(?:topic:)?([1-9]\d{0,9}))?$/i.exec(String(id).trim());
  if (!match) return undefined;
  // Telegram refuses General's own id: a message with no topic goes there.
  const topic = Number(match[2] ?? GENERAL_TOPIC);
  return { chat: Number(match[1]), topic: topic === GENERAL_TOPIC ? undefined : topic };
}

export function placeId({ chat, topic }: Place): string {
  return topic === undefined ? String(chat) : `${chat}:topic:${topic}`;
}

/** A private chat has the id of its person; groups and channels count down from zero. */
export function isPrivate({ chat }: Place): boolean {
  return chat > 0;
}

/**
 * Telegram numbers messages chat by chat, and starts again when a group becomes a supergroup, so
 * our id holds the chat too. A caption too long for its attachment makes two messages under one id.
 */
export function messageId(chat: number, ...numbers: number[]): string {
  return [chat, ...numbers].join("/");
}

/** The Telegram messages that an id stands for in this chat: none, if it is another chat's. */
export function messageNumbers(id: string | undefined, chat: number): number[] {
  const [owner, ...numbers] = id?.split("/").map(Number) ?? [];
  return owner === chat ? numbers : [];
}
