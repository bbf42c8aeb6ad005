import { type Card, type ChatEvent, wording } from "@countersign/renderer-sdk";
import { type Component, parseKey, type Terminal, truncateToWidth } from "@earendil-works/pi-tui";
import { ApprovalScreen, type Surroundings } from "./approval.ts";
import { headingOf } from "./draw.ts";
import { ListScreen } from "./list.ts";
import { type DrawQr, QrLayout } from "./qr-layout.ts";
import { flow, paint, prose } from "./text.ts";

const BELL = "\u0007";
/** A flood of cards rings once in this time. */
const QUIET_MS = 2000;
/** How long the end of the card before stays above the next one. */
const LINGER_MS = 10_000;

export interface AppOptions extends Surroundings {
  readonly terminal: Terminal;
  readonly url: string;
  readonly drawQr: DrawQr;
  quit(): void;
}

/** Decides which screen shows, and gives it the keys. A new card never displaces the one shown. */
export class App implements Component {
  /** Page Up and Page Down are ours, and not the library's. */
  readonly capturesViewportInput = true;
  readonly #options: AppOptions;
  readonly #list: ListScreen;
  readonly #layout: QrLayout;
  #shown: ApprovalScreen | undefined;
  #before: { readonly id: string; readonly leftAt: number } | undefined;
  /** Pending approvals that have rung the bell, and those that must not open by themselves. */
  #announced = new Set<string>();
  #dismissed = new Set<string>();
  #quietUntil = 0;

  constructor(options: AppOptions) {
    this.#options = options;
    this.#list = new ListScreen(options.inbox);
    this.#layout = new QrLayout(options.drawQr);
  }

  onEvent(event: ChatEvent): void {
    const { inbox, terminal } = this.#options;
    inbox.apply(event);
    const { pending } = inbox;
    const ids = new Set(pending.map(({ id }) => id));
    if (!ids.isSubsetOf(this.#announced) && performance.now() > this.#quietUntil) {
      terminal.write(BELL);
      this.#quietUntil = performance.now() + QUIET_MS;
    }
    this.#announced = ids;
    this.#dismissed = this.#dismissed.intersection(ids);

    const shown = this.#shown;
    const current = pending.find(({ id }) => id === shown?.card.id);
    if (current) return shown?.update(current);
    if (shown) this.#before = { id: shown.card.id, leftAt: inbox.now };
    this.#show(pending.find(({ id }) => !this.#dismissed.has(id)));
  }

  handleInput(data: string): void {
    const key = parseKey(data);
    const shown = this.#shown;
    if (key === "ctrl+c" || (key === "q" && !shown?.takesLetters)) return this.#options.quit();
    if (!shown) return this.#show(this.#list.press(data));
    if (shown.isAskingReason) return shown.press(data);
    if (key === "escape") return this.#dismiss(shown.card);
    if (key === "tab" || key === "shift+tab") return this.#step(shown.card, key === "tab" ? 1 : -1);
    shown.press(data);
  }

  render(columns: number): string[] {
    const { inbox, terminal } = this.#options;
    const shown = this.#shown;
    const draw = (width: number, height: number, warning?: string): string[] => {
      const top = this.#status(width);
      const rest = height - top.length;
      return [...top, ...(shown?.rows(width, rest, warning) ?? this.#list.rows(width, rest))];
    };
    const window = { columns, rows: terminal.rows };
    return shown?.challenge
      ? this.#layout.rows(shown.challenge.link, window, draw, inbox.locale)
      : draw(columns, terminal.rows);
  }

  invalidate(): void {}

  #show(card: Card | undefined): void {
    this.#shown = card && new ApprovalScreen(card, this.#options);
  }

  /** Puts aside all that wait, so that one Escape always reaches the list. */
  #dismiss({ id }: Card): void {
    this.#dismissed = new Set(this.#announced);
    this.#list.selectedId = id;
    this.#show(undefined);
  }

  #step(from: Card, step: number): void {
    const { pending } = this.#options.inbox;
    const at = pending.findIndex(({ id }) => id === from.id);
    if (pending.length > 1) this.#show(pending.at((at + step) % pending.length));
  }

  #status(width: number): string[] {
    const { inbox, url } = this.#options;
    const { page, terminal: words } = wording(inbox.locale);
    const { pending, connection } = inbox;
    const at = pending.findIndex(({ id }) => id === this.#shown?.card.id);
    const count = at < 0 ? words.waiting(pending.length) : words.position(at + 1, pending.length);
    const parts = [
      paint("Countersign", "bold"),
      ...(inbox.practice ? [paint(` ${page.practice} `, "inverse")] : []),
      ...(pending.length > (at < 0 ? 0 : 1) ? [paint(count)] : []),
      paint(
        page.connection[connection].replace("{name}", () => inbox.approver),
        "dim",
      ),
    ];
    const lingers = at >= 0 && inbox.now - (this.#before?.leftAt ?? 0) < LINGER_MS;
    const before = lingers ? inbox.ended.find(({ id }) => id === this.#before?.id) : undefined;
    return [
      ...flow(parts, width),
      ...(connection === "offline" ? prose(words.offline(url), width, ["bold", "red"]) : []),
      // This row is there even when empty, so that the card below never jumps.
      ...(at < 0
        ? []
        : [before ? truncateToWidth(headingOf(before, inbox).join("  "), width, "…") : ""]),
    ];
  }
}
