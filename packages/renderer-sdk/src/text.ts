import type { Capabilities } from "./capabilities.ts";

const INVISIBLE = String.raw`[[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800\uFFFC\u{1D159}]--[ \t\n]]`;
const JOINING_LETTER = String.raw`[[\p{L}\p{M}]&&[\p{scx=Arabic}\p{scx=Devanagari}\p{scx=Bengali}\p{scx=Malayalam}\p{scx=Sinhala}\p{scx=Tamil}\p{scx=Telugu}\p{scx=Kannada}]]`;
const WIDE = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\uFF01-\uFF5E]`;

/** Where an invisible character is ordinary writing: in an emoji, a Persian word, or Chinese text. */
const ORDINARY = [
  String.raw`(?=\p{Emoji}\p{Emoji_Modifier}?[\uFE0F\u200D\u{E0067}])\p{RGI_Emoji}`,
  String.raw`[\u200C\u200D](?<=${JOINING_LETTER}.)(?=${JOINING_LETTER})`,
  String.raw`\u3000(?<=${WIDE}.)(?=${WIDE})`,
].join("|");

const SUSPECT = new RegExp(String.raw`(${ORDINARY})|${INVISIBLE}{1,1000}|\p{M}{5,1000}`, "gv");
const PLAIN_ASCII = /^[ -~\t\n]*$/;

const MAX_GAP_COLUMNS = 16;
const MAX_INDENT_COLUMNS = 32;
const MAX_LINE_BREAKS = 3;

/**
 * Spells out what a reader would miss: invisible, control and direction-changing characters as
 * `⟨U+202E⟩`, and padding as `⟨U+0020 ×80⟩`. Line breaks and indentation stay.
 */
export function reveal(text: string): string {
  const visible = PLAIN_ASCII.test(text)
    ? text
    : text.replaceAll(SUSPECT, (found, ordinary?: string) => ordinary ?? spell(found));
  return visible.replaceAll(/[ \t\n]{2,}/g, revealPadding);
}

/** The same, for text that must stay on one line. */
export function revealLine(text: string): string {
  return reveal(text).replaceAll(/[\n\t]+/g, spell);
}

function revealPadding(blank: string, index: number): string {
  const lines = blank.split("\n");
  const last = lines.length - 1;
  if (last > MAX_LINE_BREAKS) {
    const end = blank.lastIndexOf("\n");
    return `${spell(blank.slice(0, end))}\n${gap(blank.slice(end + 1), MAX_INDENT_COLUMNS)}`;
  }
  return lines
    .map((line, at) => gap(line, at > 0 || index === 0 ? MAX_INDENT_COLUMNS : MAX_GAP_COLUMNS))
    .join("\n");
}

function gap(blank: string, maxColumns: number): string {
  return blank.replaceAll("\t", "    ").length > maxColumns ? spell(blank) : blank;
}

function spell(characters: string): string {
  const runs: { character: string; count: number }[] = [];
  for (const character of characters) {
    const run = runs.at(-1);
    if (run?.character === character) run.count += 1;
    else runs.push({ character, count: 1 });
  }
  const names = runs.map(({ character, count }) => {
    const hex = (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
    return count > 1 ? `U+${hex} ×${count}` : `U+${hex}`;
  });
  return `⟨${names.join(" ")}⟩`;
}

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
