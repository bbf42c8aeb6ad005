import type { ChatEvent } from "@countersign/renderer-sdk";
import { attempt, liveRegions } from "./announce.ts";
import { setGateTime } from "./clock.ts";
import { commandBox, showNotice } from "./command.ts";
import { stayConnected } from "./connection.ts";
import { button, el, fill } from "./dom.ts";
import { grants, loadGrants } from "./grants.ts";
import { guide } from "./guide.ts";
import { historyList, loadHistory } from "./history.ts";
import { inbox, keepOnly, removeMessage, showDisplaced, showMessage } from "./inbox.ts";
import { notifyButton } from "./notify.ts";
import { signOut } from "./session.ts";
import { guardClicks } from "./steady.ts";
import { say, words } from "./words.ts";

const REFRESH_DELAY_MS = 150;

const practice = el("span", { class: "badge", hidden: "" }, words.practice);
const status = el("p", { class: "status", role: "status" }, words.connection.connecting);
const offline = el("p", { class: "offline", role: "alert", hidden: "" }, words.offline);
const lists = { stale: false, loading: false };

/** The page of someone who is signed in. */
export function showApp(brand: HTMLElement): void {
  const leave = button(words.signOut, "quiet", () => attempt(signOut));
  const bar = el("div", { class: "bar" }, brand, practice, status, notifyButton(), leave);
  const side = el("div", { class: "side" }, commandBox, grants, historyList);
  const main = el("main", {}, el("div", { class: "lead" }, guide, inbox), side);
  fill(document.body, el("header", { class: "top" }, bar, offline), main, ...liveRegions);
  guardClicks(showDisplaced);
  void stayConnected({ onEvent, onOffline: () => showConnection("offline") });
}

function onEvent({ now, ...update }: ChatEvent): void {
  setGateTime(now);
  if (update.event === "hello") {
    showConnection("online", update.approver);
    practice.hidden = guide.hidden = !update.practice;
    keepOnly(update.messages);
  } else if (update.event === "remove") {
    removeMessage(update.id);
  } else if (update.event === "message") {
    if (update.card || update.challenge) showMessage(update.id, update);
    else showNotice(update.id, update.text);
  }
  // Heartbeats count too: a call that a rule or a grant answers has no card.
  void refreshLists();
}

function showConnection(state: "online" | "offline", name = ""): void {
  if (status.dataset.state === state) return;
  status.dataset.state = state;
  fill(status, el("span", {}, say(words.connection[state], { name })));
  offline.hidden = state === "online";
}

/** One refresh at a time, however many events ask for one. A failed one waits for the next. */
async function refreshLists(): Promise<void> {
  lists.stale = true;
  if (lists.loading) return;
  lists.loading = true;
  while (lists.stale) {
    await new Promise((resolve) => setTimeout(resolve, REFRESH_DELAY_MS));
    lists.stale = false;
    await Promise.allSettled([loadGrants(), loadHistory()]);
  }
  lists.loading = false;
}
