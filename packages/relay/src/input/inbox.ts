import { messageOf } from "@countersign/call";
import { type Input, type Intent, intentOf, type Receipt } from "@countersign/renderer-sdk";
import { within } from "@countersign/renderer-sdk/transport";
import type { Cards } from "../cards/cards.ts";
import type { Challenges } from "../challenges/challenges.ts";
import type { Channel } from "../delivery/channel.ts";
import { Recent } from "../recent.ts";
import { viewOf } from "../view.ts";
import { answerAnyone, carryOut, type CommandOptions } from "./commands.ts";
import { Conversation } from "./conversation.ts";
import { canonicalId } from "./ids.ts";
import type { Outcome } from "./outcome.ts";
import { StrangerAllowance } from "./strangers.ts";
import { Strays } from "./strays.ts";
import { isSweep, Sweeps } from "./sweeps.ts";

const INPUTS_REMEMBERED = 2000;
/** How long an inline reply waits for a challenge. */
const CHALLENGE_WAIT_MS = 20_000;
/** Tells a reaction that could be a yes from chatter, before its card is known. */
const ANY_OFFER = [
  { kind: "allow", decision: "allow-once" },
  { kind: "allow", decision: "allow-always" },
] as const;

interface InboxOptions extends CommandOptions {
  readonly channel: Channel;
  readonly cards: Cards;
  readonly challenges: Challenges;
}

/** Turns one channel's input into gate commands. It queues its answers and waits for none. */
export class Inbox {
  readonly sweeps: Sweeps;
  readonly #options: InboxOptions;
  readonly #strays: Strays;
  /** Apart, so that strangers cannot push out what approvers sent. */
  readonly #seen = {
    approvers: new Recent<Promise<Receipt>>(INPUTS_REMEMBERED),
    strangers: new Recent<Promise<Receipt>>(INPUTS_REMEMBERED),
  };
  readonly #strangers = new StrangerAllowance();

  constructor(options: InboxOptions) {
    this.#options = options;
    this.sweeps = new Sweeps(options.channel);
    this.#strays = new Strays(options.channel, options.cards);
  }

  async receive(input: Input): Promise<Receipt> {
    const { channel, challenges } = this.#options;
    const conversation = new Conversation(channel, input);
    try {
      const { content, chat } = input;
      if (this.#needsItsMessage(conversation)) await channel.awaitInFlight([chat.id]);
      const aboutId =
        content.messageId === undefined
          ? undefined
          : channel.messages.approvalOf(chat.id, content.messageId);
      const intent = await this.#intentOf(input, aboutId);
      if (intent) {
        const adopted = this.#strays.notice(intent, conversation);
        // Only a yes depends on what becomes of the message.
        if (intent.kind === "allow" || intent.kind === "verify") await adopted;
        return await this.#once(intent, aboutId, conversation);
      }
      if (!conversation.isInline) return { status: "ignored" };
      // Nobody else is listening there, so silence would look like a fault.
      const notices = [{ kind: "malformed", problem: "unknown-command" }] as const;
      return this.#answer({ status: "ignored", notices }, conversation);
    } catch (error) {
      // A rejection would have the adapter repeat this input, and keep a later Deny behind it.
      channel.log.error({ channel: channel.adapter.id }, `Input failed: ${messageOf(error)}`);
      return this.#answer({ status: "failed", notices: [{ kind: "not-stored" }] }, conversation);
    } finally {
      if (input.chat.private && conversation.approver !== undefined) {
        challenges.carryOn(conversation);
      }
    }
  }

  /** Whether an approver's answer turns on a message that we do not know, or not yet. */
  #needsItsMessage({ input: { content }, chat, approver }: Conversation): boolean {
    const { messages } = this.#options.channel;
    const { kind, messageId } = content;
    if (approver === undefined || messageId === undefined) return false;
    if (messages.isKnown(chat.id, messageId)) return false;
    const intent = intentOf(content, ANY_OFFER);
    switch (intent?.kind) {
      case "deny":
        return intent.id === undefined;
      case "allow":
      case "verify":
      case "simulate-scan":
        return intent.id === undefined || kind === "button";
      default:
        return false;
    }
  }

  async #intentOf({ content }: Input, aboutId: string | undefined): Promise<Intent | undefined> {
    // In a reply to something else, the word after `deny` is an id like any other.
    if (content.kind === "text" && aboutId === undefined) {
      return intentOf({ kind: "text", text: content.text });
    }
    if (content.kind !== "reaction") return intentOf(content);
    const approval =
      aboutId === undefined ? undefined : await this.#options.channel.gate.find(aboutId);
    return approval && intentOf(content, viewOf(approval).offers);
  }

  /** Acts on an input once, however often the platform delivers it. */
  async #once(
    intent: Intent,
    aboutId: string | undefined,
    conversation: Conversation,
  ): Promise<Receipt> {
    const { inputId, approver, isInline } = conversation;
    const act = async (): Promise<Receipt> =>
      this.#answer(await this.#act(intent, aboutId, conversation), conversation);
    // A repeated request wants the link again, and no link is kept here. The gate knows the repeat.
    if (inputId === undefined || (isInline && intent.kind === "verify")) return act();
    const seen = approver === undefined ? this.#seen.strangers : this.#seen.approvers;
    const earlier = seen.get(inputId);
    if (earlier) return { ...(await earlier), status: "stale" };
    if (this.sweeps.has(inputId)) return { status: "stale" };
    const receipt = act();
    seen.set(inputId, receipt);
    receipt.catch(() => seen.delete(inputId));
    return receipt;
  }

  async #act(
    intent: Intent,
    aboutId: string | undefined,
    conversation: Conversation,
  ): Promise<Outcome> {
    const { approver, inputId } = conversation;
    if (approver !== undefined) {
      const outcome = await carryOut(intent, aboutId, { ...this.#options, conversation, approver });
      if (isSweep(intent) && inputId !== undefined) await this.sweeps.add(inputId);
      return outcome;
    }
    if (intent.kind === "help" || intent.kind === "whoami") {
      return answerAnyone(intent.kind, conversation);
    }
    const mayAllow = await this.#whoMayAllow(intent, aboutId, conversation);
    return { status: "forbidden", notices: [{ kind: "not-approver", mayAllow }] };
  }

  #answer({ status, notices, quiet, proving }: Outcome, conversation: Conversation): Receipt {
    const { channel, challenges } = this.#options;
    const { approver, senderId, isInline } = conversation;
    const toast = notices[0] && channel.draw.toast(notices[0]);
    let shown = Promise.resolve();
    if (proving) {
      shown = challenges.show(conversation, proving.approval, proving.attempt);
    } else if (isInline) {
      conversation.say(notices);
    } else if (!quiet && (approver || this.#strangers.take(senderId, channel.gate.now()))) {
      conversation.say(notices);
    }
    if (!isInline) return { status, toast };
    const replies = within(
      CHALLENGE_WAIT_MS,
      shown.then(() => true),
    ).then((ready) => {
      if (!ready) conversation.say([{ kind: "still-starting" }]);
      return conversation.takeInline();
    });
    return { status, toast, replies };
  }

  /** Names are for chats that get cards, and not for whoever finds the bot. */
  async #whoMayAllow(
    intent: Intent,
    aboutId: string | undefined,
    conversation: Conversation,
  ): Promise<readonly string[]> {
    const { gate, roster } = this.#options.channel;
    const id = "id" in intent && intent.id !== undefined ? canonicalId(intent.id) : aboutId;
    const approval = id === undefined ? undefined : await gate.find(id);
    if (approval && conversation.maySee(approval))
      return approval.terms.approvers ?? roster.names();
    return conversation.seesAll ? roster.names() : [];
  }
}
