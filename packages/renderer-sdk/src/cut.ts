import type { Capabilities } from "./capabilities.ts";

type Unit = Capabilities["text"]["unit"];

let segmenter: Intl.Segmenter | undefined;

export function lengthIn(unit: Unit, text: string): number {
  return unit === "utf16" ? text.length : Buffer.byteLength(text);
}

/** The longest start of a text that fits, and ends between two whole characters. */
export function cutToFit(text: string, maxLength: number, unit: Unit = "utf16"): string {
  const max = Math.max(0, maxLength);
  // No unit counts less than UTF-16 does, so nothing past this window can matter.
  const window = text.slice(0, max + 2);
  if (lengthIn(unit, window) <= max) return text;
  const end =
    unit === "utf16" ? max : new TextEncoder().encodeInto(window, new Uint8Array(max)).read;
  segmenter ??= new Intl.Segmenter();
  return window.slice(0, segmenter.segment(window).containing(end)?.index ?? end);
}

/** Shortens a text that need not be read whole, and shows that it did. */
export function clip(text: string, maxLength: number): string {
  return text.length <= maxLength ? text : `${cutToFit(text, maxLength - 1)}…`;
}
