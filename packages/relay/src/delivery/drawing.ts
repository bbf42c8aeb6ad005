import {
  type ApprovalView,
  type Capabilities,
  type ChallengeView,
  drawCard,
  fitCard,
  fitChallenge,
  fitNotices,
  type FitOptions,
  fitUpdate,
  type Locale,
  type Message,
  type Notice,
  toastOf,
} from "@countersign/renderer-sdk";
import { type Fallback, reduced } from "./fallback.ts";

/** A card keeps its allows only where it, or what goes before it, holds the whole call. */
export function offersAll({ subject }: Message, { offers }: ApprovalView): boolean {
  const actions = subject?.kind === "card" ? subject.card.actions : [];
  return actions.filter(({ kind }) => kind !== "deny").length === offers.length;
}

/** The renderer, set up for one channel. */
export class Drawing {
  readonly #capabilities: Capabilities;
  readonly #locale: Locale;
  readonly #now: () => number;

  constructor(capabilities: Capabilities, locale: Locale, now: () => number) {
    this.#capabilities = capabilities;
    this.#locale = locale;
    this.#now = now;
  }

  card(view: ApprovalView, fallback: Fallback = []): { overflow: Message[]; card: Message } {
    const options = this.#options(fallback);
    const overflow = fitCard(drawCard(view, options), options);
    return { card: overflow.pop() as Message, overflow };
  }

  /** False where the call is too long for this channel to show, so that its card can only deny. */
  fitsWhole(view: ApprovalView, fallback: Fallback): boolean {
    return offersAll(this.card(view, fallback).card, view);
  }

  update(view: ApprovalView, fallback: Fallback): Message {
    const options = this.#options(fallback);
    return fitUpdate(drawCard(view, options), options);
  }

  challenge(view: ChallengeView, fallback: Fallback = []): Message[] {
    return fitChallenge(view, this.#options(fallback));
  }

  notices(notices: readonly Notice[], fallback: Fallback = []): Message[] {
    return fitNotices(notices, this.#options(fallback));
  }

  toast(notice: Notice): string {
    return toastOf(notice, this.#options([]));
  }

  #options(fallback: Fallback): FitOptions {
    const capabilities = reduced(this.#capabilities, fallback);
    return { capabilities, locale: this.#locale, now: this.#now() };
  }
}
