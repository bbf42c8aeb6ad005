// The web page loads this file as it is, so it may import only types.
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

/** Stands for a tab where one would pass for spaces. */
export const TAB_MARK = "⇥";
/** What follows `⟨` where blank lines are spelled out. It ends its line. */
const FOLDED_LINES = String.raw`[\dU+× ]*A[\dAU+× ]*⟩`;
/** What could pass for either, or for the end of a line's number. */
const OUR_MARKS = String.raw`${TAB_MARK}{1,1000}|⟨(?=${FOLDED_LINES}\n)|│(?<=\d.)`;
const ENDS_FOLDED = new RegExp(`⟨${FOLDED_LINES}$`);

const SUSPECT = String.raw`(${ORDINARY})|${INVISIBLE}{1,1000}|\p{M}{5,1000}|${OUR_MARKS}`;
/** Compiled on first use, because the list of emoji would slow every start. */
let suspect: RegExp | undefined;
const PLAIN_ASCII = /^[ -~\t\n]*$/;

/** The alphabets whose letters pass for each other's. Chinese or Arabic beside Latin deceives nobody. */
const ALPHABETS = [
  "Latin",
  "Cyrillic",
  "Greek",
  "Armenian",
  "Georgian",
  "Coptic",
  "Cherokee",
  "Lisu",
  "Tifinagh",
  "Canadian_Aboriginal",
].map((name) => String.raw`\p{sc=${name}}`);
const LETTER = String.raw`[${ALPHABETS.join("")}\p{M}]`;
const RUNS = ALPHABETS.map((alphabet) => new RegExp(`${alphabet}+`, "gv"));
const NOT_LATIN = new RegExp(`[${ALPHABETS.slice(1).join("")}]+`, "gv");
/** A host name, a path or an address. */
const NAME = new RegExp(String.raw`[${LETTER}\d._:@%\/\\\-]{1,2000}`, "gv");
/** The letter of `\n` or `%s` is no part of the word after it. */
const WORD = new RegExp(String.raw`[\\%][nrtsd]|${LETTER}+`, "gv");
/** Letters that pass for Latin ones even as a whole word: Cyrillic, Greek, Armenian, and two alphabets whole. */
const READS_AS_LATIN =
  /^[асԁеһіјӏорԛѕԝхуүѵАВСЕНІӀЈКМОРԚЅТԜХУҮαικνορυχϲϳΑΒΕΖΗΙΚΜΝΟΡΤΥΧϹͿօոսհզցՕՍՏԼ\p{sc=Cherokee}\p{sc=Lisu}]+$/u;
/** A unit or a variable, such as `μs`, `kΩ` or `Δt`. */
const SYMBOL = /^(?:[μΔδλπσθφΣ][A-Za-z]{1,3}|[A-Za-z][\u03A9\u2126])$/;

const MAX_GAP_COLUMNS = 16;
const MAX_INDENT_COLUMNS = 32;
const MAX_LINE_BREAKS = 3;

/**
 * Spells out what a reader would miss: invisible, control and direction-changing characters as
 * `⟨U+202E⟩`, a letter of another alphabet inside a name likewise, and padding as `⟨U+0020 ×80⟩`.
 * Line breaks and indentation stay.
 */
export function reveal(text: string): string {
  const visible = PLAIN_ASCII.test(text)
    ? text
    : revealMixedScripts(text).replaceAll(
        (suspect ??= new RegExp(SUSPECT, "gv")),
        (found, ordinary?: string) => ordinary ?? spell(found),
      );
  return visible.replaceAll(/[ \t\n]{2,}/g, revealPadding);
}

/** The same, for text that must stay on one line. */
export function revealLine(text: string): string {
  return reveal(text).replaceAll(/[\n\t]+/g, spell);
}

/** The number that each line of a revealed text had before: blank lines that are spelled out count. */
export function lineNumbers(text: string, first = 1): number[] {
  let next = first;
  return text.split("\n").map((line) => {
    const number = next;
    const folded = ENDS_FOLDED.exec(line)?.[0] ?? "";
    for (const [, count = 1] of folded.matchAll(/U\+000A(?: ×(\d+))?/g)) next += Number(count);
    next += 1;
    return number;
  });
}

/** Starts each line with its number, so that a row without one is a wrapped line. */
export function numberLines(text: string, first = 1): string {
  const numbers = lineNumbers(text, first).map(String);
  // Zeros, since some platforms trim the start of a box.
  const width = numbers.at(-1)?.length ?? 0;
  return text
    .split("\n")
    .map((line, at) => `${numbers[at]?.padStart(width, "0")}│ ${line}`)
    .join("\n");
}

function revealMixedScripts(text: string): string {
  if (text.search(NOT_LATIN) < 0) return text;
  return text.replaceAll(NAME, (name) => {
    if (name.search(NOT_LATIN) < 0) return name;
    const besideLatin = /\p{sc=Latin}/u.test(name);
    return name.replaceAll(WORD, (word) => revealStrangers(word, besideLatin));
  });
}

/** Spells out the letters that are not of the alphabet that the word reads as. */
function revealStrangers(word: string, besideLatin: boolean): string {
  const others = word.match(NOT_LATIN)?.join("");
  if (others === undefined || SYMBOL.test(word)) return word;
  if (besideLatin && READS_AS_LATIN.test(others)) return word.replaceAll(NOT_LATIN, spell);
  const counts = RUNS.map((run) => word.match(run)?.join("").length ?? 0);
  const main = counts.indexOf(Math.max(...counts));
  const strangers = RUNS.filter((_, at) => at !== main && counts[at] !== 0);
  // Latin goes first, since what is spelled out is itself written in Latin letters.
  return strangers.reduce((shown, run) => shown.replaceAll(run, spell), word);
}

function revealPadding(blank: string, index: number, text: string): string {
  // In a diff, a line's indentation follows its sign.
  const indents = index === 0 || /(?:^|\n)[+-]$/.test(text.slice(Math.max(0, index - 2), index));
  const lines = blank.split("\n");
  const last = lines.length - 1;
  if (last > MAX_LINE_BREAKS) {
    const end = blank.lastIndexOf("\n");
    return `${spell(blank.slice(0, end))}\n${gap(blank.slice(end + 1), MAX_INDENT_COLUMNS)}`;
  }
  return lines
    .map((line, at) => gap(line, at > 0 || indents ? MAX_INDENT_COLUMNS : MAX_GAP_COLUMNS))
    .join("\n");
}

function gap(blank: string, maxColumns: number): string {
  return blank.replaceAll("\t", "    ").length > maxColumns ? spell(blank) : blank;
}

export function spell(characters: string): string {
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
