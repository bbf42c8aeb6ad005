import { messageOf } from "@countersign/call";
import { activeAttempt, type Approval, type Attempt, type Challenge } from "@countersign/gate";
import type { Cards } from "../cards/cards.ts";
import type { Channel } from "../delivery/channel.ts";
import { Places } from "../delivery/places.ts";
import type { Conversation } from "../input/conversation.ts";
import { stateNotice } from "../input/outcome.ts";
import { Showing } from "./showing.ts";
import { type ChallengePlace, Takedown } from "./takedown.ts";

/** The challenges that people have asked for on one channel. */
export class Challenges {
  readonly #channel: Channel;
  readonly #cards: Cards;
  readonly #places: Places<ChallengePlace>;
  /** By approval, while its attempt is active. */
  readonly #showings = new Map<string, Showing>();

  constructor(channel: Channel, cards: Cards) {
    this.#channel = channel;
    this.#cards = cards;
    this.#places = new Places(channel, "challenges");
  }

  /** No attempt outlives its gate, so whatever an earlier one left comes down. */
  async restore(): Promise<void> {
    for (const place of await this.#places.load()) {
      new Takedown(this.#channel, this.#places, place).begin();
    }
  }

  /**
   * Shows the attempt's challenge to the approver who asked, as soon as there is one. Resolves once
   * they have been answered, and never rejects.
   */
  show(asker: Conversation, approval: Approval, attempt: Attempt): Promise<void> {
    return this.#show(asker, approval, attempt).catch((error: unknown) => this.#logFailure(error));
  }

  async #show(asker: Conversation, approval: Approval, attempt: Attempt): Promise<void> {
    const { gate } = this.#channel;
    const current = gate.pending(approval).find(({ id }) => id === approval.id);
    if (current && activeAttempt(current)?.number === attempt.number) {
      const showing =
        this.#showings.get(approval.id) ??
        new Showing(this.#channel, this.#places, approval, attempt);
      this.#showings.set(approval.id, showing);
      showing.present(gate.challenge(approval.id));
      return showing.ask(asker);
    }
    this.#tell(asker, current ?? (await gate.find(approval.id)) ?? approval);
  }

  presented(approval: Approval, attempt: Attempt, challenge: Challenge): void {
    const showing = this.#showings.get(approval.id);
    if (showing?.attempt.number === attempt.number) showing.present(challenge);
  }

  /** Takes down a challenge whose attempt is no longer the approval's active one. */
  follow(approval: Approval): void {
    const showing = this.#showings.get(approval.id);
    if (!showing) return;
    if (!approval.ending && activeAttempt(approval)?.number === showing.attempt.number) return;
    this.#showings.delete(approval.id);
    showing.end();
    for (const asker of showing.askers.values()) this.#tell(asker, approval);
  }

  /** A chat has woken, or an approver has written in private: a waiting challenge may now go. */
  carryOn(opened?: Conversation): void {
    for (const showing of this.#showings.values()) {
      if (opened && showing.attempt.approver !== opened.approver) continue;
      showing.carryOn(opened).catch((error: unknown) => this.#logFailure(error));
    }
  }

  endAll(): void {
    for (const showing of this.#showings.values()) showing.end();
    this.#showings.clear();
  }

  flush(): Promise<void> {
    return this.#places.flush();
  }

  #logFailure(error: unknown): void {
    const { log, adapter } = this.#channel;
    log.error({ channel: adapter.id }, `Could not show a challenge: ${messageOf(error)}`);
  }

  /** Says how an attempt ended, unless the card in that chat says it loudly enough. */
  #tell(asker: Conversation, approval: Approval): void {
    const { ending, attempts } = approval;
    const failed = !ending && attempts.at(-1)?.state === "failed";
    const theirOwn = ending?.state === "denied" && ending.by === asker.approver;
    const hasCard = this.#cards.isShownIn(asker.chat.id, approval.id);
    // An edit makes no sound, and after a failure it is the person's move.
    const silent = this.#channel.adapter.capabilities.edits;
    const news = failed ? silent || !hasCard : ending !== undefined && !hasCard && !theirOwn;
    if (asker.isInline || news) asker.say(asker.about(approval, [stateNotice(approval)]));
  }
}
