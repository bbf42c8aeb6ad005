import type { Locale, Wording } from "@countersign/renderer-sdk";

const response = await fetch(new URL("wording.json", import.meta.url));

export const { locale, words } = (await response.json()) as {
  locale: Locale;
  words: Wording["page"];
};

/** Fills in each `{name}` of a sentence. */
export function say(sentence: string, values: Record<string, string | number>): string {
  return sentence.replaceAll(/\{(\w+)\}/g, (_, name: string) => String(values[name]));
}
