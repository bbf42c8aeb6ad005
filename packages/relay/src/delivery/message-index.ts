import { keyOf } from "../keys.ts";
import { Recent } from "../recent.ts";

const REMEMBERED = 10_000;

/** Which approval a message is about, so that a reply or a reaction needs no id. */
export class MessageIndex {
  readonly #live = new Map<string, string>();
  readonly #past = new Recent<string>(REMEMBERED);
  readonly #lists = new Recent<true>(REMEMBERED);

  approvalOf(chatId: string, messageId: string): string | undefined {
    const key = keyOf(chatId, messageId);
    return this.#live.get(key) ?? this.#past.get(key);
  }

  isKnown(chatId: string, messageId: string): boolean {
    const isList = this.#lists.get(keyOf(chatId, messageId)) ?? false;
    return isList || this.approvalOf(chatId, messageId) !== undefined;
  }

  /** For a message whose buttons deny, but which is no card. */
  rememberList(chatId: string, messageId: string): void {
    this.#lists.set(keyOf(chatId, messageId), true);
  }

  /** For a pending approval's card, which must resolve however many messages follow it. */
  pin(chatId: string, messageId: string, approvalId: string): void {
    this.#live.set(keyOf(chatId, messageId), approvalId);
  }

  /** For any other message: kept for a while, so that a late answer is told what happened. */
  remember(chatId: string, messageId: string, approvalId: string): void {
    const key = keyOf(chatId, messageId);
    this.#live.delete(key);
    this.#past.set(key, approvalId);
  }
}
