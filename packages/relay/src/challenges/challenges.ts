import { messageOf } from "@countersign/call";
import {
  activeAttempt,
  type Approval,
  type Attempt,
  attemptsOf,
  type Challenge,
  confirmedBy,
} from "@countersign/gate";
import type { Cards } from "../cards/cards.ts";
import type { Channel } from "../delivery/channel.ts";
import { PersistedMap } from "../delivery/persisted-map.ts";
import type { Exchange } from "../input/exchange.ts";
import { keyOf } from "../keys.ts";
import { stateNotice } from "../view.ts";
import { ChallengeDelivery } from "./delivery.ts";
import { type SentChallenge, Takedown } from "./takedown.ts";

/** The challenges that people have asked for on one channel. */
export class Challenges {
  readonly #channel: Channel;
  readonly #cards: Cards;
  readonly #stored: PersistedMap<SentChallenge>;
  /** By approval and attempt number, while that attempt is active. */
  readonly #deliveries = new Map<string, ChallengeDelivery>();

  constructor(channel: Channel, cards: Cards) {
    this.#channel = channel;
    this.#cards = cards;
    this.#stored = new PersistedMap(channel, "challenges");
  }

  /** No attempt outlives its gate, so whatever an earlier one left comes down. */
  async restore(): Promise<void> {
    for (const sent of await this.#stored.load()) {
      new Takedown(this.#channel, this.#stored, sent).begin();
    }
  }

  /**
   * Shows the attempt's challenge to the approver who asked, as soon as there is one. Resolves once
   * they have been answered, and never rejects.
   */
  show(asker: Exchange, approval: Approval, attempt: Attempt): Promise<void> {
    return this.#show(asker, approval, attempt).catch((error: unknown) => this.#logFailure(error));
  }

  async #show(asker: Exchange, approval: Approval, attempt: Attempt): Promise<void> {
    const { gate } = this.#channel;
    const current = gate.findPending(approval.id);
    if (current && activeAttempt(current, attempt.approver)?.number === attempt.number) {
      const key = keyOf(approval.id, attempt.number);
      const delivery =
        this.#deliveries.get(key) ??
        new ChallengeDelivery(this.#channel, this.#stored, approval, attempt);
      this.#deliveries.set(key, delivery);
      delivery.setChallenge(gate.challenge(approval.id, attempt.approver));
      return delivery.showTo(asker);
    }
    this.#reportEnding(asker, current ?? (await gate.find(approval.id)) ?? approval);
  }

  onChallengeReady(approval: Approval, attempt: Attempt, challenge: Challenge): void {
    this.#deliveries.get(keyOf(approval.id, attempt.number))?.setChallenge(challenge);
  }

  /** Takes down the challenges of that approval's attempts that have ended. */
  takeDownIfEnded(approval: Approval): void {
    for (const { number, state } of approval.attempts) {
      const key = keyOf(approval.id, number);
      const delivery = this.#deliveries.get(key);
      if (!delivery || (state === "active" && !approval.ending)) continue;
      this.#deliveries.delete(key);
      delivery.end();
      for (const asker of delivery.askers.values()) this.#reportEnding(asker, approval);
    }
  }

  /** A chat has woken, or an approver has written in private: a waiting challenge may now go. */
  resume(opened?: Exchange): void {
    for (const delivery of this.#deliveries.values()) {
      if (opened && delivery.attempt.approver !== opened.approver) continue;
      delivery.resume(opened).catch((error: unknown) => this.#logFailure(error));
    }
  }

  endAll(): void {
    for (const delivery of this.#deliveries.values()) delivery.end();
    this.#deliveries.clear();
  }

  flush(): Promise<void> {
    return this.#stored.flush();
  }

  #logFailure(error: unknown): void {
    const { log, adapter } = this.#channel;
    log.error({ channel: adapter.id }, `Could not show a challenge: ${messageOf(error)}`);
  }

  /** Says how an attempt ended, unless the person will notice it from the card in that chat. */
  #reportEnding(asker: Exchange, approval: Approval): void {
    const { ending } = approval;
    const { approver = "" } = asker;
    const failed = !ending && attemptsOf(approval, approver).at(-1)?.state === "failed";
    const isNews = ending !== undefined || confirmedBy(approval).includes(approver);
    const theirOwn = ending?.state === "denied" && ending.by === asker.approver;
    const hasCard = this.#cards.isShownIn(asker.chat.id, approval.id);
    // An edit raises no notification, and after a failure the person must act.
    const editsSilently = this.#channel.adapter.capabilities.edits;
    const mustTell = failed ? editsSilently || !hasCard : isNews && !hasCard && !theirOwn;
    if (asker.isInline || mustTell)
      asker.say(asker.about(approval, [stateNotice(this.#channel.gate, approval, approver)]));
  }
}
