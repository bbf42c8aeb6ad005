import { button, type Child, el, preserveFocus, section, syncRows } from "./dom.ts";
import { facts, fieldBoxes, spellOutUnseen } from "./fields.ts";
import { get } from "./gate-client.ts";
import { timestamp, words } from "./locale.ts";
import { toastOnFailure } from "./notifications.ts";
import { markStepsDone } from "./practice-guide.ts";

const PAGE_SIZE = 12;
const PREVIEW_LENGTH = 120;

/** What this page reads of `GET /v1/history`. */
type Entry = { readonly seq: number; readonly at: number; readonly practice: boolean } & (
  | Call
  | { readonly kind: "note"; readonly text: string }
);

interface Call {
  readonly kind: "ask";
  readonly id?: string;
  readonly tool: string;
  readonly args: Record<string, unknown>;
  readonly host: string;
  readonly agent?: string;
  readonly session?: string;
  readonly outcome: keyof typeof words.history.outcomes | "pending";
  readonly reason?: string;
  readonly deniedBy?: string;
  readonly confirmations: readonly { readonly approver?: string }[];
}

/** Newest first, with no gaps. */
let entries: Entry[] = [];

const list = el("ol", { class: "rows" });
const empty = el("p", { class: "soft", hidden: "" }, words.history.empty);
const more = button(words.history.more, "quiet", () => toastOnFailure(loadEarlier));
more.hidden = true;
export const historyList = section("history", words.history.heading, list, empty, more);

export async function loadHistory(): Promise<void> {
  const newest = await get<Entry[]>(`v1/history?limit=${PAGE_SIZE}`);
  const joinsAt = entries.findIndex(({ seq }) => seq === newest.at(-1)?.seq);
  // Keep the earlier pages that the person loaded, unless a pending call makes them stale.
  const earlier = entries.length > PAGE_SIZE && joinsAt >= 0 ? entries.slice(joinsAt + 1) : [];
  entries = [...newest, ...(earlier.every(hasEnded) ? earlier : [])];
  if (entries.length === newest.length) more.hidden = newest.length < PAGE_SIZE;
  draw();
}

async function loadEarlier(): Promise<void> {
  const before = entries.at(-1)?.seq;
  const page = await get<Entry[]>(`v1/history?limit=${PAGE_SIZE}&before=${before}`);
  if (entries.at(-1)?.seq !== before) return;
  entries = [...entries, ...page];
  preserveFocus(historyList.querySelector("h2"), () => (more.hidden = page.length < PAGE_SIZE));
  draw();
}

function hasEnded(entry: Entry): boolean {
  return entry.kind === "note" || entry.outcome !== "pending";
}

function draw(): void {
  const ended = entries.filter(hasEnded);
  // A yes that waited for the agent can still end as denied or cancelled, and is then redrawn.
  const keyOf = (entry: Entry): string => `${entry.seq} ${entry.kind === "ask" && entry.outcome}`;
  syncRows(list, ended, keyOf, drawEntry);
  empty.hidden = ended.length > 0;
  markStepsDone(ended.flatMap((entry) => (entry.kind === "ask" ? [entry.outcome] : [])));
}

function drawEntry(entry: Entry): HTMLElement {
  const practice = entry.practice && ` · ${words.practice}`;
  const when = el("span", { class: "soft when" }, timestamp(entry.at), practice);
  if (entry.kind === "note")
    return el("li", { class: "note" }, spellOutUnseen(entry.text), " ", when);
  const outcome = entry.outcome === "pending" ? "" : words.history.outcomes[entry.outcome];
  const preview = spellOutUnseen(entry.args.command ?? Object.values(entry.args)[0]);
  const summary = el(
    "summary",
    {},
    el("code", { class: "tool" }, spellOutUnseen(entry.tool)),
    el("span", { class: "state" }, outcome),
    el("code", { class: "preview" }, preview.slice(0, PREVIEW_LENGTH)),
    when,
  );
  const details = el("details", {}, summary);
  const open = (): void => details.append(el("div", { class: "call" }, ...drawCall(entry)));
  details.addEventListener("toggle", open, { once: true });
  return el("li", { "data-state": entry.outcome }, details);
}

function drawCall(call: Call): Child[] {
  const args = Object.entries(call.args);
  return [
    fieldBoxes(
      args.map(([name, value]) => ({ label: spellOutUnseen(name), value: spellOutUnseen(value) })),
      "args",
    ),
    fieldBoxes(
      call.reason ? [{ label: words.fields.told, value: spellOutUnseen(call.reason) }] : [],
      "quotes",
    ),
    facts([
      ...(["agent", "host", "session"] as const).map((name) => ({
        label: words.fields[name],
        value: spellOutUnseen(call[name]),
      })),
      {
        label: words.fields.by,
        value: spellOutUnseen(call.deniedBy ?? call.confirmations[0]?.approver),
      },
      { label: words.card.id, value: call.id },
    ]),
  ];
}
