import { randomUUID } from "node:crypto";
import type { Chat, Message, Notice } from "@countersign/renderer-sdk";
import { hashOf } from "../keys.ts";
import type { Channel } from "./channel.ts";
import type { Job, Lane, Refusal } from "./queue.ts";
import { type Fallback, nextFallback } from "./renderer.ts";

/** A notice that could not be sent by then would only confuse. */
const NOTICE_TTL_MS = 5 * 60_000;

interface NoticeOptions {
  readonly lane: Lane;
  /** Called when the job's turn comes, so that counts and times are fresh. It may return none. */
  readonly notices: () => readonly Notice[];
  /** Spends one message of an input's reply budget. */
  readonly answers?: (() => string | undefined) | undefined;
  /** The notice never expires, and waits for an unreachable chat to wake. */
  readonly waitsForChat?: boolean;
  /** The same for two jobs that would say the same. */
  readonly gist?: string;
}

/** Says something once. Unlike a card, it is dropped where the chat cannot be reached. */
export class NoticeJob implements Job {
  readonly lane: Lane;
  readonly gist: string | undefined;
  readonly #channel: Channel;
  readonly #chat: Chat;
  readonly #options: NoticeOptions;
  readonly #key = randomUUID();
  readonly #expiresAt: number;
  #unsent: Message[] | undefined;
  #answering: { readonly inputId: string | undefined } | undefined;
  #fallback: Fallback = [];

  constructor(channel: Channel, chat: Chat, options: NoticeOptions) {
    this.lane = options.lane;
    this.gist = options.gist;
    this.#channel = channel;
    this.#chat = chat;
    this.#options = options;
    this.#expiresAt = options.waitsForChat ? Infinity : performance.now() + NOTICE_TTL_MS;
  }

  due(): boolean {
    return this.#unsent?.length !== 0 && performance.now() < this.#expiresAt;
  }

  async step(): Promise<void | "no-call"> {
    const unsent = (this.#unsent ??= this.#channel.renderer.notices(
      this.#options.notices(),
      this.#fallback,
    ));
    const [message] = unsent;
    if (!message) return "no-call";
    this.#answering ??= { inputId: this.#options.answers?.() };
    const messageId = await this.#channel.adapter.send(this.#chat.id, message, {
      key: hashOf(this.#key, this.#fallback, unsent.length),
      answers: this.#answering.inputId,
    });
    if (message.buttons.length > 0) this.#channel.messages.rememberList(this.#chat.id, messageId);
    this.#answering = undefined;
    unsent.shift();
    return undefined;
  }

  refused(refusal: Refusal): void {
    const fallback = nextFallback(this.#fallback, refusal);
    this.#unsent = fallback ? undefined : [];
    this.#fallback = fallback ?? this.#fallback;
  }

  unreachable(): void {
    this.#unsent = this.#options.waitsForChat ? undefined : [];
  }

  cancel(): void {
    this.#unsent = [];
  }
}
