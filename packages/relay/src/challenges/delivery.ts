import { type Approval, type Attempt, type Challenge, startOfArgs } from "@countersign/gate";
import {
  type Adapter,
  type ChallengeView,
  ChannelError,
  type Chat,
} from "@countersign/renderer-sdk";
import { backoffMs, within } from "@countersign/renderer-sdk/transport";
import type { Channel } from "../delivery/channel.ts";
import type { PersistedMap } from "../delivery/persisted-map.ts";
import type { Exchange } from "../input/exchange.ts";
import { viewOf } from "../view.ts";
import { ChallengeCopy, type DeliveryResult } from "./copy.ts";
import { type SentChallenge, Takedown } from "./takedown.ts";

const PRIVATE_CHAT_TRIES = 5;

/** Any challenge that a person answers. */
type Shown = Extract<Challenge, { link: string }>;

/** A chat, and which approvals it may see. */
type Audience = Pick<Exchange, "chat" | "maySee">;

/** Gets one attempt's challenge to its approver on one channel, and takes it down afterwards. */
export class ChallengeDelivery {
  readonly attempt: Attempt;
  /** The latest input that asked for the challenge, by chat. */
  readonly askers = new Map<string, Exchange>();
  readonly #channel: Channel;
  readonly #stored: PersistedMap<SentChallenge>;
  readonly #approval: Approval;
  readonly #copies = new Map<string, ChallengeCopy>();
  /** Resolves with undefined if the attempt ends without a challenge. */
  readonly #challenge = Promise.withResolvers<Shown | undefined>();
  readonly #ended = Promise.withResolvers<true>();
  #hasEnded = false;
  /** Set while the approver has been asked to open a private chat. */
  #awaitingPrivateChat: { readonly shown: Shown; readonly asker: Exchange } | undefined;

  constructor(
    channel: Channel,
    stored: PersistedMap<SentChallenge>,
    approval: Approval,
    attempt: Attempt,
  ) {
    this.#channel = channel;
    this.#stored = stored;
    this.#approval = approval;
    this.attempt = attempt;
  }

  setChallenge(challenge: Challenge | undefined): void {
    if (challenge && "link" in challenge) this.#challenge.resolve(challenge);
  }

  end(): void {
    this.#hasEnded = true;
    this.#challenge.resolve(undefined);
    this.#ended.resolve(true);
    for (const copy of this.#copies.values()) copy.end();
  }

  /** Resolves once the asker has been answered, or the attempt has ended. */
  async showTo(asker: Exchange): Promise<void> {
    const askedBefore = this.askers.has(asker.chat.id);
    this.askers.set(asker.chat.id, asker);
    const shown = await this.#challenge.promise;
    if (!shown || this.#hasEnded) return;
    const { id } = this.#approval;
    if (asker.isPrivate || (!shown.private && asker.maySee(this.#approval))) {
      asker.returnInline(() => this.#channel.renderer.challenge(this.#viewOf(shown, asker)));
      const result = this.#sendToChat(asker, shown, asker);
      if (asker.isInline || askedBefore) return;
      if ((await result).kind === "refused" && !this.#hasEnded) {
        asker.say([{ kind: "challenge-refused", id }]);
      }
    } else if (!askedBefore) {
      await this.#showPrivately(asker, shown);
    }
  }

  /** Tries again to reach the approver in private. `opened` is input that they have just sent there. */
  async resume(opened?: Exchange): Promise<void> {
    if (!this.#awaitingPrivateChat) return;
    const { shown, asker } = this.#awaitingPrivateChat;
    const result = opened?.isPrivate
      ? await this.#sendToChat(opened, shown, opened)
      : await this.#sendToApprover(asker, shown);
    if (result.kind === "delivered") this.#awaitingPrivateChat = undefined;
  }

  async #showPrivately(asker: Exchange, shown: Shown): Promise<void> {
    const { id } = this.#approval;
    const result = await this.#sendToApprover(asker, shown);
    if (this.#hasEnded) return;
    if (result.kind === "unreachable") {
      this.#awaitingPrivateChat = { shown, asker };
      asker.say([{ kind: "open-private-chat", id, openLink: result.openLink }]);
    } else if (result.kind === "refused") {
      asker.say([{ kind: "challenge-refused", id }]);
    } else if (!asker.chat.private) {
      asker.say([{ kind: "sent-privately", id }]);
    }
  }

  /** Tries each of the approver's ids: some platforms give one in groups and another in private. */
  async #sendToApprover(asker: Exchange, shown: Shown): Promise<DeliveryResult> {
    const identities = this.#channel.roster.identitiesOf(this.attempt.approver ?? "");
    let best: DeliveryResult = { kind: "refused" };
    for (const userId of new Set([asker.senderId, ...identities])) {
      if (this.#hasEnded) break;
      const result = await this.#sendToUser(userId, shown, asker);
      if (result.kind === "delivered") return result;
      if (best.kind === "refused") best = result;
    }
    return best;
  }

  async #sendToUser(userId: string, shown: Shown, asker: Exchange): Promise<DeliveryResult> {
    const found = await findPrivateChat(this.#channel.adapter, userId, this.#ended.promise);
    if (found.kind === "unreachable") return found;
    const chat = { id: found.chatId, private: true };
    return this.#sendToChat({ chat, maySee: () => true }, shown, asker);
  }

  async #sendToChat(audience: Audience, shown: Shown, asker: Exchange): Promise<DeliveryResult> {
    if (this.#hasEnded) return { kind: "refused" };
    const { chat } = audience;
    const copy = this.#copies.get(chat.id) ?? this.#newCopy(chat, this.#viewOf(shown, audience));
    if (asker.chat.id === chat.id) copy.takeReplyToId = () => asker.spendReply();
    this.#channel.offer(chat, copy);
    return copy.result;
  }

  #newCopy(chat: Chat, view: ChallengeView): ChallengeCopy {
    const sent = {
      approvalId: this.#approval.id,
      attempt: this.attempt.number,
      chat,
      messageIds: [],
    };
    const takedown = new Takedown(this.#channel, this.#stored, sent);
    const copy = new ChallengeCopy(this.#channel, chat, view, takedown);
    this.#copies.set(chat.id, copy);
    return copy;
  }

  #viewOf(shown: Shown, audience: Audience): ChallengeView {
    const { id, call, terms } = this.#approval;
    const { number, decision, alsoReleases, verifier, approver = "" } = this.attempt;
    const { proofs = [], bar } = this.#channel.gate.standings(this.#approval).get(approver) ?? {};
    const seen = this.#channel.gate.pending(this.#approval).filter((each) => audience.maySee(each));
    const released = seen.filter((each) => alsoReleases.includes(each.id));
    const argsOf = new Map(released.map((each) => [each.id, startOfArgs(each.call)]));
    return {
      approvalId: id,
      attempt: number,
      tool: call.tool,
      args: audience.maySee(this.#approval) ? startOfArgs(call) : undefined,
      decision,
      ...shown,
      verifier,
      approver: audience.chat.private ? undefined : approver,
      alternatives: bar ? [] : proofs.filter((other) => other !== verifier),
      isOneOfSeveral: terms.confirmations !== undefined,
      alsoReleases: alsoReleases.map((other) => ({ id: other, args: argsOf.get(other) })),
      trust: viewOf(this.#approval).trust,
      practice: call.practice,
    };
  }
}

type PrivateChat =
  | { readonly kind: "found"; readonly chatId: string }
  | { readonly kind: "unreachable"; readonly openLink: string | undefined };

/** Asks the platform for a user's private chat, waiting out passing faults until `ended`. */
async function findPrivateChat(
  adapter: Adapter,
  userId: string,
  ended: Promise<true>,
): Promise<PrivateChat> {
  for (let tries = 1; tries <= PRIVATE_CHAT_TRIES; tries += 1) {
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
  // Whatever the fault was, the person can get round it by writing to the bot first.
  return { kind: "unreachable", openLink: undefined };
}
