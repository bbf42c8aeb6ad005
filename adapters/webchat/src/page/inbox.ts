import type { Card, ChatMessage } from "@countersign/renderer-sdk";
import { announce, toast } from "./announce.ts";
import { CardView, isOpen } from "./card.ts";
import { el, keepingFocus, section } from "./dom.ts";
import { notify, withdrawNotification } from "./notify.ts";
import { bringIntoView } from "./steady.ts";
import { say, words } from "./words.ts";

/** An ended card stays long enough to be read. After that it is in the history. */
const LINGER_MS = 30_000;
/** A card for a chat that has just opened follows the greeting by a moment. */
const LINKED_CARD_WAIT_MS = 3000;

/** By message id: what is on the page, or belongs on a card that is. */
const messages = new Map<string, ChatMessage>();
/** By approval id. New cards go last, where they move no other. */
const views = new Map<string, CardView>();
let linked: string | undefined;

const list = el("div", { class: "cards" });
const empty = el(
  "div",
  { class: "empty" },
  el("strong", {}, words.inbox.empty),
  el("p", { class: "soft" }, words.inbox.emptyHint),
);
export const inbox = section("inbox", words.inbox.heading, list, empty);

export function showMessage(id: string, message: ChatMessage): void {
  if (JSON.stringify(messages.get(id)) === JSON.stringify(message)) return;
  const { card, challenge } = message;
  if (card && !isOpen(card) && !views.has(card.id) && card.id !== linked) return;
  messages.set(id, message);
  if (card) showCard(card);
  if (challenge) showChallenge(challenge.approvalId);
}

export function removeMessage(id: string): void {
  const { card, challenge } = messages.get(id) ?? {};
  messages.delete(id);
  if (challenge) showChallenge(challenge.approvalId);
  if (!card || messages.values().some((other) => other.card?.id === card.id)) return;
  keepingFocus(inbox.querySelector("h2"), () => views.get(card.id)?.element.remove());
  views.delete(card.id);
  withdrawNotification(card.id);
  count();
}

/** After a reconnection, drops whatever the gate no longer holds. */
export function keepOnly(ids: readonly string[]): void {
  for (const id of messages.keys()) if (!ids.includes(id)) removeMessage(id);
}

/** Goes to the card that `#approval=ID` names, now or when it arrives. */
export function goToCard(id: string): void {
  linked = id;
  focusLinked();
  setTimeout(
    () => linked === id && toast(say(words.inbox.notWaiting, { id })),
    LINKED_CARD_WAIT_MS,
  );
}

function showCard(card: Card): void {
  const known = views.get(card.id);
  const isNews = known?.card.state !== card.state;
  const view = known ?? new CardView(card);
  views.set(card.id, view);
  if (known) view.update(card);
  else list.append(view.element);
  count();
  focusLinked();
  if (!isNews) return;
  announce(`${card.heading}: ${card.tool}`);
  if (!isOpen(card)) {
    withdrawNotification(card.id);
    retireLater(view);
  } else if (!known) {
    notify(card);
    // Ended cards must not push the only one that waits off the screen.
    const alone = views.values().every((other) => other === view || !isOpen(other.card));
    if (alone && views.size > 1) bringIntoView(view.element, "nearest");
  }
}

function showChallenge(approvalId: string): void {
  const parts = messages.values().filter(({ challenge }) => challenge?.approvalId === approvalId);
  views.get(approvalId)?.showChallenge([...parts]);
}

function retireLater(view: CardView): void {
  setTimeout(() => {
    if (view.element.querySelector("details[open]")) return retireLater(view);
    for (const [id, { card }] of messages) if (card?.id === view.card.id) removeMessage(id);
  }, LINGER_MS);
}

function focusLinked(): void {
  const view = linked === undefined ? undefined : views.get(linked);
  if (!view) return;
  linked = undefined;
  // Left in the address, the same link would do nothing a second time.
  history.replaceState(null, "", location.pathname);
  view.element.focus({ preventScroll: true });
  bringIntoView(view.element, "start");
}

function count(): void {
  const waiting = [...views.values()].filter(({ card }) => isOpen(card)).length;
  document.title = waiting > 0 ? `(${waiting}) Countersign` : "Countersign";
  empty.hidden = views.size > 0;
}
