/**
 * Writes each character that could steer a terminal, hide text or turn it as `\uXXXX`. In a line of
 * JSON that changes no value.
 */
export function escapeLine(text: string): string {
  return text.replaceAll(/[\p{C}\p{Zl}\p{Zp}]/gu, (character) =>
    character
      .split("")
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
      .join(""),
  );
}

/** The same, but line feeds stay. */
export function escapeLines(text: string): string {
  return text.split("\n").map(escapeLine).join("\n");
}
