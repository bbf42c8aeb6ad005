const WINDOW_MS = 60_000;
const REPLIES_PER_SENDER = 3;
const REPLIES_PER_CHANNEL = 15;

/** Rations replies to people who are not approvers, so that they cannot make the bot flood. */
export class StrangerAllowance {
  #replies: { readonly senderId: string; readonly at: number }[] = [];

  /** Spends one reply, if there is one left. */
  take(senderId: string, now: number): boolean {
    this.#replies = this.#replies.filter(({ at }) => now - at < WINDOW_MS);
    const theirs = this.#replies.filter((reply) => reply.senderId === senderId);
    if (theirs.length >= REPLIES_PER_SENDER || this.#replies.length >= REPLIES_PER_CHANNEL) {
      return false;
    }
    this.#replies.push({ senderId, at: now });
    return true;
  }
}
