import { type Locale, wording } from "@countersign/renderer-sdk";
import { visibleWidth } from "@earendil-works/pi-tui";

/** Draws a link as a QR code in colours of its own, one string for each row. */
export type DrawQr = (link: string, margin: number) => readonly string[];

type DrawPanel = (width: number, height: number, warning?: string) => string[];

/** Quiet zones, in QR modules. The standard asks for four; a narrower one lets World's link fit 80 × 24. */
const MARGINS = [4, 2, 1];
const GAP = "  ";
/** The smallest panel in which a card can still be read. */
const MIN_PANEL = { columns: 31, rows: 16 };

/** Places a QR code beside the card, or above it. It is shown whole, or not at all. */
export class QrLayout {
  readonly #drawQr: DrawQr;
  #last: { readonly link: string; readonly sizes: readonly (readonly string[])[] } | undefined;

  constructor(drawQr: DrawQr) {
    this.#drawQr = drawQr;
  }

  rows(
    link: string,
    { columns, rows }: { readonly columns: number; readonly rows: number },
    drawPanel: DrawPanel,
    locale: Locale,
  ): string[] {
    if (this.#last?.link !== link) {
      this.#last = { link, sizes: MARGINS.map((margin) => this.#drawQr(link, margin)) };
    }
    let warning = "";
    for (const qr of this.#last.sizes) {
      const width = visibleWidth(qr[0] ?? "");
      const needed = width + GAP.length + MIN_PANEL.columns;
      if (rows >= qr.length && columns >= needed) {
        const panel = drawPanel(columns - width - GAP.length, rows);
        return panel.map((row, at) => (qr[at] ?? " ".repeat(width)) + GAP + row);
      }
      if (rows >= qr.length + MIN_PANEL.rows && columns >= width) {
        return [...qr, ...drawPanel(columns, rows - qr.length)];
      }
      warning = wording(locale).terminal.noRoomForQr(needed, qr.length);
    }
    return drawPanel(columns, rows, warning);
  }
}
