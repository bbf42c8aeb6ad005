import { messageOf } from "@countersign/call";
import {
  ALLOW_DECISIONS,
  type Input,
  type Intent,
  intentOf,
  parseCommand,
  type Receipt,
} from "@countersign/renderer-sdk";
import { within } from "@countersign/renderer-sdk/transport";
import QuickLRU from "quick-lru";
import type { Cards } from "../cards/cards.ts";
import type { Challenges } from "../challenges/challenges.ts";
import type { Channel } from "../delivery/channel.ts";
import { PersistedMap } from "../delivery/persisted-map.ts";
import { hashOf } from "../keys.ts";
import { viewOf } from "../view.ts";
import {
  answerAnyone,
  canonicalId,
  type CommandOptions,
  type Outcome,
  runCommand,
} from "./commands.ts";
import { Exchange } from "./exchange.ts";

/** At least this many are kept, and at most twice as many. */
const INPUTS_REMEMBERED = 2000;
const BULK_COMMANDS_REMEMBERED = 200;
/** How long the answer to such a command waits for the store to remember it. */
const BULK_COMMAND_WAIT_MS = 100;
const STRANGER_REPLIES = { perSender: 3, perChannel: 15, perMs: 60_000 };
/** How long an inline reply waits for a challenge. */
const CHALLENGE_WAIT_MS = 20_000;
/** Stands in for an unknown card's offers, to tell whether a reaction could be a yes. */
const ANY_OFFER = ALLOW_DECISIONS.map((decision) => ({ kind: "allow", decision }) as const);

interface InboxOptions extends CommandOptions {
  readonly channel: Channel;
  readonly cards: Cards;
  readonly challenges: Challenges;
}

/** Turns one channel's input into gate commands. It queues its answers and waits for none. */
export class Inbox {
  readonly bulkCommands: BulkCommandLog;
  readonly #options: InboxOptions;
  /** Receipts by input id, in two caches so that strangers cannot evict what approvers sent. */
  readonly #seen = {
    approvers: new QuickLRU<string, Promise<Receipt>>({ maxSize: INPUTS_REMEMBERED }),
    strangers: new QuickLRU<string, Promise<Receipt>>({ maxSize: INPUTS_REMEMBERED }),
  };
  readonly #strangers = new StrangerReplyLimit();
  readonly #edits = new EditLog();

  constructor(options: InboxOptions) {
    this.#options = options;
    this.bulkCommands = new BulkCommandLog(options.channel);
  }

  async receive(input: Input): Promise<Receipt> {
    const { channel, challenges } = this.#options;
    const exchange = new Exchange(channel, input);
    try {
      const { content, chat } = input;
      if (content.kind === "edit") return this.#answerEdit(content.text, exchange);
      if (this.#refersToUnknownMessage(exchange)) await channel.awaitInFlight([chat.id]);
      const aboutId =
        content.messageId === undefined
          ? undefined
          : channel.messages.approvalOf(chat.id, content.messageId);
      const intent = await this.#intentOf(input, aboutId);
      if (intent) {
        if (content.kind === "text") this.#edits.noteOriginal(exchange, content.text);
        const adopted = this.#adoptUnknownCard(intent, exchange).catch((error: unknown) => {
          channel.log.warn({}, `Could not look up a tapped card: ${messageOf(error)}`);
        });
        // A yes waits for the adoption, since the check of who wrote the message needs it.
        if (intent.kind === "allow" || intent.kind === "verify") await adopted;
        return await this.#actOnce(intent, aboutId, exchange);
      }
      if (!exchange.isInline) return { status: "ignored" };
      // On an inline channel all input is meant for us, so silence would look like a fault.
      const notices = [{ kind: "malformed", problem: "unknown-command" }] as const;
      return this.#answer({ status: "ignored", notices }, exchange);
    } catch (error) {
      // A rejection would have the adapter repeat this input, and keep a later Deny behind it.
      channel.log.error({ channel: channel.adapter.id }, `Input failed: ${messageOf(error)}`);
      return this.#answer({ status: "failed", notices: [{ kind: "not-stored" }] }, exchange);
    } finally {
      if (input.chat.private && exchange.approver !== undefined) {
        challenges.resume(exchange);
      }
    }
  }

  /** An edit decides nothing, since a message could be changed long after others had read it. */
  #answerEdit(text: string, exchange: Exchange): Receipt {
    const isNews = parseCommand(text) !== undefined && this.#edits.isFirstChange(exchange, text);
    if (!isNews) return { status: "ignored" };
    return this.#answer({ status: "failed", notices: [{ kind: "edited" }] }, exchange);
  }

  /** Whether an approver's answer turns on a message that we do not know, or not yet. */
  #refersToUnknownMessage({ input: { content }, chat, approver }: Exchange): boolean {
    const { messages } = this.#options.channel;
    const { kind, messageId } = content;
    if (approver === undefined || messageId === undefined) return false;
    if (messages.isKnown(chat.id, messageId)) return false;
    const intent = intentOf(content, ANY_OFFER);
    switch (intent?.kind) {
      case "deny":
      case "pause":
      case "resume":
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
    // This is no reply to a card, so it is parsed as a plain command.
    if (content.kind === "text" && aboutId === undefined) {
      return intentOf({ kind: "text", text: content.text });
    }
    if (content.kind !== "reaction") return intentOf(content);
    const approval =
      aboutId === undefined ? undefined : await this.#options.channel.gate.find(aboutId);
    return approval && intentOf(content, viewOf(approval).offers);
  }

  /**
   * Overwrites a tapped message that we do not know with the true card. It may be our own, whose send
   * lost its reply, or a look-alike.
   */
  async #adoptUnknownCard(intent: Intent, exchange: Exchange): Promise<void> {
    const { input, chat, approver, isInline } = exchange;
    const { adapter, gate, messages } = this.#options.channel;
    const { kind, messageId } = input.content;
    if (approver === undefined || input.forgeable || isInline) return;
    if (kind !== "button" || messageId === undefined || !adapter.capabilities.edits) return;
    // Only a card has these buttons.
    if (intent.kind !== "deny" && intent.kind !== "allow" && intent.kind !== "verify") return;
    if (intent.id === undefined || messages.isKnown(chat.id, messageId)) return;

    const found = await gate.find(canonicalId(intent.id));
    if (!found) return;
    // The approval may have changed during the look-up, and no event would tell the new copy so.
    const approval = gate.findPending(found.id) ?? (await gate.find(found.id));
    if (!approval || messages.isKnown(chat.id, messageId)) return;
    this.#options.cards.adopt(approval, chat.id, messageId);
  }

  /** Acts on an input once, however often the platform delivers it. */
  async #actOnce(
    intent: Intent,
    aboutId: string | undefined,
    exchange: Exchange,
  ): Promise<Receipt> {
    const { inputId, approver, isInline } = exchange;
    const act = async (): Promise<Receipt> =>
      this.#answer(await this.#act(intent, aboutId, exchange), exchange);
    // A repeated inline request wants its link again, which is not kept here. The gate spots the repeat.
    if (inputId === undefined || (isInline && intent.kind === "verify")) return act();
    const seen = approver === undefined ? this.#seen.strangers : this.#seen.approvers;
    // `get` would refresh an old entry, which can evict a newer one early.
    const earlier = seen.peek(inputId);
    if (earlier) return { ...(await earlier), status: "stale" };
    if (this.bulkCommands.has(inputId)) return { status: "stale" };
    const receipt = act();
    seen.set(inputId, receipt);
    receipt.catch(() => seen.delete(inputId));
    return receipt;
  }

  async #act(intent: Intent, aboutId: string | undefined, exchange: Exchange): Promise<Outcome> {
    const { approver, inputId } = exchange;
    if (approver !== undefined) {
      const outcome = await runCommand(intent, aboutId, {
        ...this.#options,
        exchange,
        approver,
      });
      const { isStored } = this.#options.channel.gate;
      if (isBulkCommand(intent) && inputId !== undefined) {
        await within(isStored ? BULK_COMMAND_WAIT_MS : 0, this.bulkCommands.add(inputId));
      }
      if (isStored || !isBlock(intent) || outcome.status !== "done") return outcome;
      return { status: "done", notices: [...outcome.notices, { kind: "not-stored-yet" }] };
    }
    if (intent.kind === "help" || intent.kind === "whoami") {
      return answerAnyone(intent.kind, exchange);
    }
    if (exchange.input.anonymous) return { status: "forbidden", notices: [{ kind: "anonymous" }] };
    const mayAllow = await this.#whoMayAllow(intent, aboutId, exchange);
    return { status: "forbidden", notices: [{ kind: "not-approver", mayAllow }] };
  }

  #answer({ status, notices, quiet, proving }: Outcome, exchange: Exchange): Receipt {
    const { channel, challenges } = this.#options;
    const { approver, senderId, isInline } = exchange;
    const toast = notices[0] && channel.renderer.toast(notices[0]);
    let shown = Promise.resolve();
    if (proving) {
      shown = challenges.show(exchange, proving.approval, proving.attempt);
    } else if (isInline) {
      exchange.say(notices);
    } else if (!quiet && (approver || this.#strangers.take(senderId))) {
      exchange.say(notices);
    }
    if (!isInline) return { status, toast };
    const replies = within(
      CHALLENGE_WAIT_MS,
      shown.then(() => true),
    ).then((ready) => {
      if (!ready) exchange.say([{ kind: "still-starting" }]);
      return exchange.takeInline();
    });
    return { status, toast, replies };
  }

  /** Approvers' names are told only to chats that get cards, not to whoever finds the bot. */
  async #whoMayAllow(
    intent: Intent,
    aboutId: string | undefined,
    exchange: Exchange,
  ): Promise<readonly string[]> {
    const { gate, roster } = this.#options.channel;
    const id = "id" in intent && intent.id !== undefined ? canonicalId(intent.id) : aboutId;
    const approval = id === undefined ? undefined : await gate.find(id);
    if (approval && exchange.maySee(approval)) return approval.terms.approvers ?? roster.names();
    return exchange.seesAll ? roster.names() : [];
  }
}

/** These take effect before a slow or failing store has them. */
function isBlock({ kind }: Intent): boolean {
  return ["deny", "deny-all", "revoke", "revoke-all", "pause"].includes(kind);
}

/** Doing any other command twice changes nothing. */
function isBulkCommand({ kind }: Intent): boolean {
  return ["deny-all", "revoke-all", "pause", "resume"].includes(kind);
}

/** The inputs that paused, resumed, or ended everything, stored so that a replay spares what is newer. */
class BulkCommandLog {
  readonly #channel: Channel;
  readonly #stored: PersistedMap<{ readonly inputId: string; readonly at: number }>;
  /** Oldest first. */
  readonly #done = new Set<string>();

  constructor(channel: Channel) {
    this.#channel = channel;
    this.#stored = new PersistedMap(channel, "sweeps");
  }

  async restore(): Promise<void> {
    const stored = await this.#stored.load();
    for (const { inputId } of stored.toSorted((a, b) => a.at - b.at)) this.#done.add(inputId);
  }

  has(inputId: string): boolean {
    return this.#done.has(inputId);
  }

  /** Call it after the command: a crash in between may repeat a revocation, but never lose one. */
  add(inputId: string): Promise<void> {
    this.#done.add(inputId);
    this.#stored.save(inputId, { inputId, at: this.#channel.gate.now() });
    for (const oldest of [...this.#done].slice(0, -BULK_COMMANDS_REMEMBERED)) {
      this.#done.delete(oldest);
      this.#stored.save(oldest, undefined);
    }
    return this.flush();
  }

  flush(): Promise<void> {
    return this.#stored.flush();
  }
}

/** Tells which edits deserve an answer: one for each message, and none that leaves its text alone. */
class EditLog {
  /** By input id: the hash of a command as it was sent, or `true` once an edit has been answered. */
  readonly #messages = new QuickLRU<string, string | true>({ maxSize: INPUTS_REMEMBERED });

  noteOriginal({ inputId }: Exchange, text: string): void {
    if (inputId && !this.#messages.has(inputId)) this.#messages.set(inputId, hashOf(text));
  }

  isFirstChange({ inputId }: Exchange, text: string): boolean {
    if (inputId === undefined) return true;
    const known = this.#messages.peek(inputId);
    if (known === true || known === hashOf(text)) return false;
    this.#messages.set(inputId, true);
    return true;
  }
}

/** Rations replies to people who are not approvers, so that they cannot make the bot flood. */
class StrangerReplyLimit {
  #replies: { readonly senderId: string; readonly at: number }[] = [];

  /** Spends one reply, if there is one left. */
  take(senderId: string): boolean {
    const now = performance.now();
    this.#replies = this.#replies.filter(({ at }) => now - at < STRANGER_REPLIES.perMs);
    const theirs = this.#replies.filter((reply) => reply.senderId === senderId);
    if (
      theirs.length >= STRANGER_REPLIES.perSender ||
      this.#replies.length >= STRANGER_REPLIES.perChannel
    ) {
      return false;
    }
    this.#replies.push({ senderId, at: now });
    return true;
  }
}
