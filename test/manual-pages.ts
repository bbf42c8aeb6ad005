import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import MarkdownIt from "markdown-it";

export const ROOT = join(import.meta.dirname, "..");
export const DOCS = globSync("docs/**/*.md", { cwd: ROOT }).toSorted();
export const PAGES = [...globSync("*.md", { cwd: ROOT }), ...DOCS];

export const textOf = (file) => readFileSync(join(ROOT, file), "utf8");
export const tokensOf = (page) => new MarkdownIt().parse(textOf(page), {});

/** Where a sample trails off, a value of the right shape stands in. */
const FILLED_IN = {
  "app_…": "app_1",
  "rp_…": `rp_${"0".repeat(16)}`,
  "0x…": `0x${"1".repeat(40)}`,
};

/** A page's code blocks in those languages, each as its place and its text. */
export function samplesIn(page, ...languages) {
  return tokensOf(page)
    .filter(({ type, info }) => type === "fence" && languages.includes(info))
    .map(({ content, map }) => [
      `${page}:${map[0] + 1}`,
      content.replaceAll(/(app_|rp_|0x)…/g, (stub) => FILLED_IN[stub]),
    ]);
}

/** The `countersign` commands of a page's shell samples, a line each, without comments. */
export function commandLinesIn(page) {
  return samplesIn(page, "sh")
    .flatMap(([, sample]) => sample.split("\n"))
    .filter((line) => /^(countersign|gate) /.test(line))
    .map((line) => line.replace(/ +# .*/, ""));
}
