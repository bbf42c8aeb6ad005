/** A secret without the spaces, line end, byte order mark or quotes that were copied with it. */
export function asPasted(text: string): string {
  return text.trim().replace(/^(["'])(.*)\1$/, "$2");
}
