import { CountersignError } from "@countersign/call";
import {
  type Adapter,
  ChannelError,
  type ChannelState,
  type Chat,
  type Health,
  type Input,
  type Receipt,
} from "./adapter.ts";
import { type Capabilities, type Locale, withoutMarkup } from "./capabilities.ts";
import { refersTo } from "./command.ts";
import { drawCard, isHeld, isOpen } from "./draw.ts";
import { fitCard, type FitOptions, fitUpdate } from "./fit.ts";
import { type ActionIntent, intentOf } from "./intent.ts";
import type { Message } from "./message.ts";
import { readPayload } from "./payload.ts";
import { IN_FLIGHT_WAIT_MS, within } from "./transport.ts";
import type { ApprovalView, ViewState } from "./view.ts";
import { wording } from "./wording/index.ts";

export interface ApprovalChannelOptions {
  /** Return `"forbidden"` for a sender who may not answer. If it throws, the input comes again. */
  readonly onAnswer: (answer: Answer) => "forbidden" | void | Promise<"forbidden" | void>;
  readonly onHealth?: ((health: Health) => void) | undefined;
  readonly locale?: Locale | undefined;
  /** Keeps the adapter's input cursor across restarts. By default it is kept in memory. */
  readonly state?: ChannelState | undefined;
}

/** A choice that a card offered, and who made it. Whether they may is for the host to decide. */
export interface Answer {
  /** `verify` asks for a proof to begin: it is not a yes. `id` is the payload's own. */
  readonly intent: Extract<ActionIntent, { kind: "deny" | "allow" | "verify" }> & {
    readonly id: string;
  };
  readonly senderId: string;
  readonly chat: Chat;
  /** The same when the platform delivers the input again. */
  readonly inputId: string | undefined;
}

interface ShownCard {
  readonly view: ApprovalView;
  /** The card's own, and its `related`. */
  readonly messageIds: readonly string[];
  readonly canAllow: boolean;
}

interface Copy {
  readonly chatId: string;
  readonly messageId: string;
  /** What went before the card of a long call, and the follow-ups that stand in for edits. */
  readonly related: string[];
  readonly capabilities: Capabilities;
  /** False where the chat may not have shown the whole call. */
  readonly canAllow: boolean;
}

interface OpenApproval {
  view: ApprovalView;
  readonly copies: Copy[];
  /** Sends and edits run in order, so that an ending is never drawn over by an earlier state. */
  queue: Promise<unknown>;
}

/**
 * Approval cards on one adapter, for a bot that has its own host: no gate, no store and no queue.
 *
 * ```ts
 * const channel = new ApprovalChannel(adapter, { onAnswer: ({ intent, senderId }) => … });
 * await channel.start();
 * const id = await channel.send(payload);
 * await channel.update(id, { kind: "denied", by: "Ada" });
 * ```
 */
export class ApprovalChannel {
  readonly #adapter: Adapter;
  readonly #options: ApprovalChannelOptions;
  readonly #locale: Locale;
  readonly #open = new Map<string, OpenApproval>();

  constructor(adapter: Adapter, options: ApprovalChannelOptions) {
    this.#adapter = adapter;
    this.#options = options;
    this.#locale = options.locale ?? adapter.capabilities.defaultLocale;
  }

  start(): Promise<void> {
    return this.#adapter.start({
      receive: (input) => this.#receive(input),
      wake: () => {},
      health: (health) => this.#options.onHealth?.(health),
      state: this.#options.state ?? stateInMemory(),
    });
  }

  stop(): Promise<void> {
    return this.#adapter.stop();
  }

  /**
   * Shows a host payload in each of the adapter's chats that lacks it, and resolves with its id.
   * @throws {CountersignError} INVALID_PAYLOAD, ID_IN_USE, or a `ChannelError`: call it again to retry.
   */
  async send(payload: unknown): Promise<string> {
    const view = readPayload(payload);
    const approval = this.#open.get(view.id) ?? { view, copies: [], queue: Promise.resolve() };
    const asSent = { ...approval.view, attempts: view.attempts, state: view.state };
    if (JSON.stringify(asSent) !== JSON.stringify(view)) {
      throw new CountersignError(
        "ID_IN_USE",
        "Another open approval has this id. Give each its own.",
      );
    }
    this.#open.set(view.id, approval);
    await enqueue(approval, () =>
      this.#adapter
        .chats()
        .filter((chat) => !approval.copies.some(({ chatId }) => chatId === chat.id))
        .map((chat) => this.#deliver(approval, chat.id, this.#adapter.capabilities)),
    );
    return view.id;
  }

  /**
   * Redraws every copy of a card. The first ending stands, and frees the approval's memory; only a
   * held yes gives way to one more.
   * @throws {ChannelError} Call it again to retry.
   */
  async update(id: string, state: ViewState): Promise<void> {
    const approval = this.#open.get(id);
    if (!approval) return;
    const before = approval.view.state;
    if (isOpen(before.kind) || (isHeld(before) && !isOpen(state.kind))) {
      const attempts = approval.view.attempts + (state.kind === "proving" ? 1 : 0);
      approval.view = { ...approval.view, state, attempts };
    }
    const { view } = approval;
    await enqueue(approval, () => approval.copies.map((copy) => this.#redraw(view, copy)));
    if (!isOpen(view.state.kind) && !isHeld(view.state)) this.#open.delete(id);
  }

  async #deliver(
    approval: OpenApproval,
    chatId: string,
    capabilities: Capabilities,
  ): Promise<void> {
    const { view } = approval;
    const options = this.#fitOptions(capabilities);
    const related: string[] = [];
    let withheld = false;
    try {
      for (const [index, message] of fitCard(drawCard(view, options), options).entries()) {
        const key = `${view.id}:${view.createdAt}:${chatId}:${index}:${capabilities.markup}`;
        const messageId = await this.#adapter.send(chatId, message, { key });
        withheld ||= this.#adapter.isWithheld?.(messageId) ?? false;
        if (message.subject) {
          const canAllow = offersAllow(message) && !withheld;
          approval.copies.push({ chatId, messageId, related, capabilities, canAllow });
        } else {
          related.push(messageId);
        }
      }
    } catch (error) {
      const refused = error instanceof ChannelError && error.fault.kind === "markup-refused";
      if (!refused || capabilities !== this.#adapter.capabilities) throw error;
      await this.#deliver(approval, chatId, withoutMarkup(capabilities));
    }
  }

  async #redraw(view: ApprovalView, copy: Copy): Promise<void> {
    const { chatId, messageId, capabilities, related } = copy;
    const options = this.#fitOptions(capabilities);
    const card = drawCard(view, options);
    if (!this.#adapter.edit) {
      const key = `${messageId}:${view.attempts}:${view.state.kind}`;
      const update = fitUpdate(card, options);
      related.push(await this.#adapter.send(chatId, update, { key, about: messageId }));
      return;
    }
    try {
      for (const message of fitCard(card, options).slice(-1)) {
        await this.#adapter.edit(chatId, messageId, message);
      }
    } catch (error) {
      if (!(error instanceof ChannelError && error.fault.kind === "gone")) throw error;
    }
  }

  async #receive(input: Input): Promise<Receipt> {
    let answer = this.#read(input);
    if ("status" in answer && this.#mayAnswerUnconfirmedCard(input)) {
      const queues = [...this.#open.values()].map(({ queue }) => queue);
      await within(IN_FLIGHT_WAIT_MS, Promise.all(queues));
      answer = this.#read(input);
    }
    if ("status" in answer) return answer;
    if ((await this.#options.onAnswer(answer)) !== "forbidden") return { status: "done" };
    return { status: "forbidden", toast: wording(this.#locale).cards.answers.forbidden };
  }

  #read(input: Input): Answer | Receipt {
    const here = [...this.#open.values()].flatMap(({ view, copies }) =>
      copies
        .filter(({ chatId }) => chatId === input.chat.id)
        .map(({ messageId, related, canAllow }) => ({
          view,
          messageIds: [messageId, ...related],
          canAllow,
        })),
    );
    const open = [...this.#open.values()].filter(({ view }) => isOpen(view.state.kind));
    return readAnswer(
      input,
      here,
      open.map(({ view }) => view.id),
      this.#locale,
    );
  }

  /** Only input that could be an answer waits for a send. The bot's other traffic never does. */
  #mayAnswerUnconfirmedCard({ content }: Input): boolean {
    return [...this.#open.values()].some(({ view }) => intentOf(content, view.offers));
  }

  #fitOptions(capabilities: Capabilities): FitOptions {
    return { capabilities, locale: this.#locale, now: Date.now() };
  }
}

/**
 * Matches input to a card in its chat. Where it is no answer, the receipt says why.
 * @param openIds Every open approval, whether or not its card is known to be here.
 */
function readAnswer(
  input: Input,
  here: readonly ShownCard[],
  openIds: readonly string[],
  locale: Locale,
): Answer | Receipt {
  const { id: inputId, chat, senderId, content, forgeable } = input;
  const words = wording(locale).cards;
  const repliedTo = here.find(({ messageIds }) =>
    messageIds.some((id) => id === content.messageId),
  );
  const intent = intentOf(content, repliedTo?.view.offers);
  if (intent?.kind !== "deny" && intent?.kind !== "allow" && intent?.kind !== "verify") {
    return { status: "ignored" };
  }

  const { id } = intent;
  const target =
    id === undefined
      ? repliedTo
      : (here.find(({ view }) => view.id === id) ?? here.find(({ view }) => refersTo(id, view.id)));
  // The bot may have an /approve of its own, but a button of ours is always ours.
  if (!target && content.kind !== "button") return { status: "ignored" };
  if (!target && id !== undefined && openIds.some((open) => refersTo(id, open))) {
    return { status: "forbidden", toast: words.answers.notOurCard };
  }
  if (!target || !isOpen(target.view.state.kind))
    return { status: "stale", toast: words.answers.ended };
  const { view, canAllow } = target;
  if (Date.now() >= view.expiresAt) return { status: "stale", toast: words.headings.expired };

  if (intent.kind !== "deny") {
    const tapped = content.kind === "button" ? content.messageId : undefined;
    if (tapped !== undefined && !target.messageIds.includes(tapped)) {
      return { status: "forbidden", toast: words.answers.notOurCard };
    }
    const offered = view.offers.some(
      ({ kind, decision }) => kind === intent.kind && decision === intent.decision,
    );
    const authentic = intent.kind === "allow" ? !forgeable : inputId !== undefined;
    if (!offered || !authentic || !canAllow)
      return { status: "forbidden", toast: words.answers.notOffered };
    const { state, attempts } = view;
    // The card may be redrawn between the two halves of a double click.
    const isUnderWay = state.kind === "proving" && state.decision === intent.decision;
    const drawnAfter = intent.kind === "verify" ? intent.drawnAfter : undefined;
    if (drawnAfter !== undefined && (drawnAfter !== attempts || isUnderWay)) {
      return { status: "stale", toast: words.headings[state.kind] };
    }
  }
  return { intent: { ...intent, id: view.id }, senderId, chat, inputId };
}

/** Runs the work for every chat to its end, so that one dead chat costs no other its card. */
async function enqueue(approval: OpenApproval, work: () => Promise<void>[]): Promise<void> {
  const settled = approval.queue.then(() => Promise.allSettled(work()));
  approval.queue = settled;
  for (const result of await settled) if (result.status === "rejected") throw result.reason;
}

function offersAllow({ subject }: Message): boolean {
  return subject?.kind === "card" && subject.card.actions.some(({ kind }) => kind !== "deny");
}

function stateInMemory(): ChannelState {
  const values = new Map<string, string | undefined>();
  return {
    get: async (key) => values.get(key),
    set: async (key, value) => void values.set(key, value),
  };
}
