/**
 * Writes each character that could control a terminal, or hide or reorder text, as `\uXXXX`.
 * A line of JSON keeps its value.
 */
export function escapeLine(text: string): string {
  return text.replaceAll(/[\p{C}\p{Zl}\p{Zp}]/gu, (character) =>
    character
      .split("")
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
      .join(""),
  );
}

/** As `escapeLine`, but line feeds stay. */
export function escapeLines(text: string): string {
  return text.split("\n").map(escapeLine).join("\n");
}
