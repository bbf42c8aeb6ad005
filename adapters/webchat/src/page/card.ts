import type { Card, ChatMessage } from "@countersign/renderer-sdk";
import { drawChallenge } from "./challenge.ts";
import { actionButton, denyWithReason } from "./choices.ts";
import { countdown } from "./clock.ts";
import { button, type Child, el, fill, keepingFocus } from "./dom.ts";
import { boxes, facts } from "./fields.ts";
import { bringIntoView } from "./steady.ts";
import { words } from "./words.ts";

const LONG_CALL = { lines: 60, characters: 4000 };

export function isOpen(card: Card): boolean {
  return card.actions.length > 0;
}

/** One approval on the page. The call is drawn once, so an update never disturbs its reader. */
export class CardView {
  readonly element = el("article", { class: "card", tabindex: "-1" });
  card: Card;
  readonly #header = el("header");
  readonly #call = el("div", { class: "call" });
  readonly #notes = el("div", { class: "notes", tabindex: "-1" });
  readonly #challenge = el("div", { class: "slot" });
  readonly #choices = el("div", { class: "choices" });
  readonly #reason: ReturnType<typeof denyWithReason>;

  constructor(card: Card) {
    this.card = card;
    this.#reason = denyWithReason(card.id);
    this.element.setAttribute("aria-labelledby", `heading-${card.id}`);
    const footer = el("footer", {}, this.#notes, this.#challenge, this.#choices, this.#reason.form);
    fill(this.element, this.#header, this.#call, footer);
    const skip = button(words.card.long, "quiet", () => this.#notes.focus());
    fill(this.#call, isLong(card) && skip, ...drawCall(card));
    this.update(card);
  }

  update(card: Card): void {
    this.card = card;
    this.element.dataset.state = card.state;
    keepingFocus(this.#notes, () => {
      fill(this.#header, ...drawHeader(card));
      const late = card.quotes.filter((quote) => quote.late);
      fill(
        this.#notes,
        el("div", {}, ...card.notes.map((note) => el("p", {}, note))),
        boxes(late, "quotes"),
      );
      if (isOpen(card)) this.#offer(card);
      else this.#close(card);
    });
  }

  showChallenge(parts: readonly ChatMessage[]): void {
    const panel = isOpen(this.card) && drawChallenge(parts, this.card.practice);
    keepingFocus(this.#notes, () => fill(this.#challenge, panel));
    const awaited = this.element.contains(document.activeElement);
    if (panel && awaited) bringIntoView(this.#challenge, "nearest");
  }

  #offer({ actions, state }: Card): void {
    const buttons = actions.map((action, at) =>
      actionButton(action, at === 0 && state !== "proving"),
    );
    for (const element of this.#choices.querySelectorAll(".decides")) element.remove();
    this.#choices.prepend(...buttons);
    if (!this.#choices.contains(this.#reason.opener)) this.#choices.append(this.#reason.opener);
  }

  #close(card: Card): void {
    const summary = el("summary", { class: "soft" }, words.card.call);
    fill(this.#call, el("details", {}, summary, el("div", { class: "call" }, ...drawCall(card))));
    for (const part of [this.#challenge, this.#choices, this.#reason.form]) part.remove();
    this.element.append(this.#call);
  }
}

function drawHeader(card: Card): Child[] {
  const state = el("span", { class: "state" }, card.heading);
  return [
    el("h3", { id: `heading-${card.id}` }, state, " ", el("code", {}, card.tool)),
    card.severity === "critical" && el("span", { class: "badge critical" }, words.critical),
    card.practice && el("span", { class: "badge" }, words.practice),
    isOpen(card) && countdown(card.expiresAt),
  ];
}

function drawCall(card: Card): Child[] {
  return [
    boxes(card.args, "args"),
    boxes(
      card.quotes.filter((quote) => !quote.late),
      "quotes",
    ),
    facts([
      ...card.facts,
      { label: words.card.approvers, value: card.approvers.map(({ name }) => name).join(", ") },
      { label: words.card.id, value: card.id },
    ]),
  ];
}

function isLong({ args }: Card): boolean {
  const text = args.map(({ value }) => value).join("\n");
  return text.length > LONG_CALL.characters || text.split("\n").length > LONG_CALL.lines;
}
