/**
 * The gate's spelling of an id as a person typed it. Its ids are Crockford base32, which has no
 * `i`, `l` or `o`, so each of those can only be a misread digit.
 */
export function canonicalId(typed: string): string {
  return typed
    .normalize("NFKC")
    .toLowerCase()
    .replace(/^plugin:/, "")
    .replaceAll(/[il]/g, "1")
    .replaceAll("o", "0");
}
