import type { Approval, Attempt, Challenge } from "@countersign/gate";
import type { ChallengeView, Chat } from "@countersign/renderer-sdk";
import type { Channel } from "../delivery/channel.ts";
import type { Places } from "../delivery/places.ts";
import type { Conversation } from "../input/conversation.ts";
import { viewOf } from "../view.ts";
import { type Arrival, ChallengeCopy } from "./copy.ts";
import { findPrivateChat } from "./private-chat.ts";
import { type ChallengePlace, Takedown } from "./takedown.ts";

type Scan = Extract<Challenge, { kind: "scan" }>;

/** A chat, and which approvals it may see. */
type Audience = Pick<Conversation, "chat" | "maySee">;

/** Gets one attempt's challenge to its approver on one channel, and takes it down afterwards. */
export class Showing {
  readonly attempt: Attempt;
  /** The latest input that asked for it, by chat. */
  readonly askers = new Map<string, Conversation>();
  readonly #channel: Channel;
  readonly #places: Places<ChallengePlace>;
  readonly #approval: Approval;
  readonly #copies = new Map<string, ChallengeCopy>();
  /** Undefined when the attempt ended without one. */
  readonly #presented = Promise.withResolvers<Scan | undefined>();
  readonly #ended = Promise.withResolvers<true>();
  #over = false;
  /** Set while the approver has been asked to open a private chat. */
  #awaitingPrivateChat: { readonly scan: Scan; readonly asker: Conversation } | undefined;

  constructor(
    channel: Channel,
    places: Places<ChallengePlace>,
    approval: Approval,
    attempt: Attempt,
  ) {
    this.#channel = channel;
    this.#places = places;
    this.#approval = approval;
    this.attempt = attempt;
  }

  present(challenge: Challenge | undefined): void {
    if (challenge?.kind === "scan") this.#presented.resolve(challenge);
  }

  end(): void {
    this.#over = true;
    this.#presented.resolve(undefined);
    this.#ended.resolve(true);
    for (const copy of this.#copies.values()) copy.end();
  }

  /** Resolves once the asker has been answered, or the attempt has ended. */
  async ask(asker: Conversation): Promise<void> {
    const askedBefore = this.askers.has(asker.chat.id);
    this.askers.set(asker.chat.id, asker);
    const scan = await this.#presented.promise;
    if (!scan || this.#over) return;
    const { id } = this.#approval;
    if (asker.isPrivate || (!scan.private && asker.maySee(this.#approval))) {
      asker.returnInline(() => this.#channel.draw.challenge(this.#viewOf(scan, asker)));
      const arrival = this.#showIn(asker, scan, asker);
      if (asker.isInline || askedBefore) return;
      if ((await arrival).kind === "refused" && !this.#over) {
        asker.say([{ kind: "challenge-refused", id }]);
      }
    } else if (!askedBefore) {
      await this.#showPrivately(asker, scan);
    }
  }

  /** A private chat may have opened: the one that the approver has just written in, if any. */
  async carryOn(opened?: Conversation): Promise<void> {
    if (!this.#awaitingPrivateChat) return;
    const { scan, asker } = this.#awaitingPrivateChat;
    const arrival = opened?.isPrivate
      ? await this.#showIn(opened, scan, opened)
      : await this.#seek(asker, scan);
    if (arrival.kind === "delivered") this.#awaitingPrivateChat = undefined;
  }

  async #showPrivately(asker: Conversation, scan: Scan): Promise<void> {
    const { id } = this.#approval;
    const arrival = await this.#seek(asker, scan);
    if (this.#over) return;
    if (arrival.kind === "unreachable") {
      this.#awaitingPrivateChat = { scan, asker };
      asker.say([{ kind: "open-private-chat", id, openLink: arrival.openLink }]);
    } else if (arrival.kind === "refused") {
      asker.say([{ kind: "challenge-refused", id }]);
    } else if (!asker.chat.private) {
      asker.say([{ kind: "sent-privately", id }]);
    }
  }

  /** Tries each of the approver's ids: some platforms give one in groups and another in private. */
  async #seek(asker: Conversation, scan: Scan): Promise<Arrival> {
    const identities = this.#channel.roster.identitiesOf(this.attempt.approver ?? "");
    let best: Arrival = { kind: "refused" };
    for (const userId of new Set([asker.senderId, ...identities])) {
      if (this.#over) break;
      const arrival = await this.#showTo(userId, scan, asker);
      if (arrival.kind === "delivered") return arrival;
      if (best.kind === "refused") best = arrival;
    }
    return best;
  }

  async #showTo(userId: string, scan: Scan, asker: Conversation): Promise<Arrival> {
    const found = await findPrivateChat(this.#channel.adapter, userId, this.#ended.promise);
    if (found.kind === "unreachable") return found;
    const chat = { id: found.chatId, private: true };
    return this.#showIn({ chat, maySee: () => true }, scan, asker);
  }

  async #showIn(audience: Audience, scan: Scan, asker: Conversation): Promise<Arrival> {
    if (this.#over) return { kind: "refused" };
    const { chat } = audience;
    const copy = this.#copies.get(chat.id) ?? this.#newCopy(chat, this.#viewOf(scan, audience));
    if (asker.chat.id === chat.id) copy.answers = () => asker.spendReply();
    this.#channel.offer(chat, copy);
    return copy.arrival;
  }

  #newCopy(chat: Chat, view: ChallengeView): ChallengeCopy {
    const place = {
      approvalId: this.#approval.id,
      attempt: this.attempt.number,
      chat,
      messageIds: [],
    };
    const takedown = new Takedown(this.#channel, this.#places, place);
    const copy = new ChallengeCopy(this.#channel, chat, view, takedown);
    this.#copies.set(chat.id, copy);
    return copy;
  }

  #viewOf({ link, qrPng, code }: Scan, audience: Audience): ChallengeView {
    const { id, call } = this.#approval;
    const { number, decision, alsoReleases } = this.attempt;
    const seen = this.#channel.gate.pending(this.#approval).filter((each) => audience.maySee(each));
    const argsOf = new Map(seen.map((each) => [each.id, each.call.args]));
    return {
      approvalId: id,
      attempt: number,
      tool: call.tool,
      args: audience.maySee(this.#approval) ? call.args : undefined,
      decision,
      link,
      qrPng,
      code,
      alsoReleases: alsoReleases.map((other) => ({ id: other, args: argsOf.get(other) })),
      trust: decision === "allow-always" ? viewOf(this.#approval).trust : undefined,
      practice: call.practice,
    };
  }
}
