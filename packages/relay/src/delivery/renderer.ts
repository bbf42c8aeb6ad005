import {
  type ApprovalView,
  type Capabilities,
  type ChallengeView,
  fitChallenge,
  fitNotices,
  type FitOptions,
  type Locale,
  type Message,
  type Notice,
  plainText,
  toastOf,
  withoutMarkup,
} from "@countersign/renderer-sdk";
import { drawWithoutStalling } from "./draw.ts";
import type { Refusal } from "./queue.ts";

type Feature = "markup" | "links" | "files" | "images";

/** What a card, a challenge or a notice does without, since the platform refused it. */
export type Fallback = readonly Feature[];

/** The renderer, set up for one channel. */
export class ChannelRenderer {
  readonly #capabilities: Capabilities;
  readonly #locale: Locale;
  readonly #now: () => number;
  readonly #isShort: () => boolean;

  constructor(
    capabilities: Capabilities,
    locale: Locale,
    now: () => number,
    isShort: () => boolean,
  ) {
    this.#capabilities = capabilities;
    this.#locale = locale;
    this.#now = now;
    this.#isShort = isShort;
  }

  async card(
    view: ApprovalView,
    fallback: Fallback,
  ): Promise<{ overflow: Message[]; card: Message }> {
    const overflow = await drawWithoutStalling("card", view, this.#options(fallback));
    return { card: overflow.pop() as Message, overflow };
  }

  /** False where the call is too long for this channel to show, so that its card can only deny. */
  async fitsWhole(view: ApprovalView, fallback: Fallback): Promise<boolean> {
    // A card whose reader cannot give a yes lacks its buttons for another reason.
    const open = { ...view, outOfAttempts: false, barred: undefined };
    return showsWholeCall((await this.card(open, fallback)).card, view);
  }

  update(view: ApprovalView, fallback: Fallback): Promise<Message> {
    return drawWithoutStalling("update", view, this.#options(fallback));
  }

  challenge(view: ChallengeView, fallback: Fallback = []): Message[] {
    const messages = fitChallenge(view, this.#options(fallback));
    return this.#isShort() ? asOne(messages, this.#capabilities) : messages;
  }

  notices(notices: readonly Notice[], fallback: Fallback = []): Message[] {
    return fitNotices(notices, this.#options(fallback));
  }

  toast(notice: Notice): string {
    return toastOf(notice, this.#options([]));
  }

  #options(fallback: Fallback): FitOptions {
    const capabilities = withFallback(this.#capabilities, fallback);
    return { capabilities, locale: this.#locale, now: this.#now() };
  }
}

/** Moves the rest into the first one's caption, where it fits. That saves sending and removing it. */
function asOne(messages: Message[], capabilities: Capabilities): Message[] {
  const [first] = messages;
  const blocks = messages.flatMap((message) => message.blocks);
  const hasButtons = messages.some(({ buttons }) => buttons.length > 0);
  // No text is longer in any unit than in bytes.
  const fits = Buffer.byteLength(plainText({ blocks })) <= capabilities.text.maxLength;
  return first && fits && !hasButtons ? [{ ...first, blocks }] : messages;
}

/** Drops one more feature, the likeliest cause first. Undefined when nothing plainer is left. */
export function nextFallback(
  current: Fallback,
  refusal: Refusal,
  refused?: Message,
): Fallback | undefined {
  const suspects: Feature[] = [];
  if (refusal === "markup-refused") suspects.push("markup");
  if (refusal === "link-refused") suspects.push("links");
  if (refused?.attachment) suspects.push(refused.attachment.kind === "file" ? "files" : "images");
  suspects.push("markup", "links");
  const next = suspects.find((feature) => !current.includes(feature));
  return next && [...current, next];
}

function withFallback(capabilities: Capabilities, fallback: Fallback): Capabilities {
  return fallback.reduce(
    (left, feature) => (feature === "markup" ? withoutMarkup(left) : { ...left, [feature]: false }),
    capabilities,
  );
}

/** Fitting removes the Allow buttons when it has to cut the call short, so this counts them. */
export function showsWholeCall({ subject }: Message, { offers }: ApprovalView): boolean {
  const actions = subject?.kind === "card" ? subject.card.actions : [];
  return actions.filter(({ kind }) => kind !== "deny").length === offers.length;
}
