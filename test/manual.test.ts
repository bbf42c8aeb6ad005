import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseConfig, policyOf } from "@countersign/server/operator";
import MarkdownIt from "markdown-it";
import { parse } from "smol-toml";
import { expect, test } from "vitest";

const ROOT = join(import.meta.dirname, "..");
const markdownIn = (folder) =>
  readdirSync(join(ROOT, folder), { recursive: folder !== "." })
    .filter((name) => name.endsWith(".md"))
    .map((name) => join(folder, name));
const PAGES = [...markdownIn("."), ...markdownIn("docs")];
const tokensOf = (page) => new MarkdownIt().parse(readFileSync(join(ROOT, page), "utf8"), {});

/** Where a sample trails off, a value of the right shape stands in. */
const FILLED_IN = {
  "app_…": "app_1",
  "rp_…": `rp_${"0".repeat(16)}`,
  "0x…": `0x${"1".repeat(40)}`,
};

const samples = PAGES.flatMap((page) =>
  tokensOf(page)
    .filter(({ type, info }) => type === "fence" && info === "toml")
    .map(({ content, map }) => [`${page}:${map[0] + 1}`, content]),
);

test.each(samples)("the config sample at %s is one that the gate takes", (_, sample) => {
  const filled = sample.replaceAll(/(app_|rp_|0x)…/g, (stub) => FILLED_IN[stub]);
  expect(policyOf(parseConfig(parse(filled))).approvers).not.toEqual([]);
});

function anchorsOf(page) {
  const tokens = tokensOf(page);
  return tokens
    .filter((_, index) => tokens[index - 1]?.type === "heading_open")
    .map(({ content }) =>
      content
        .toLowerCase()
        .replaceAll(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
}

test.each(PAGES)("every link in %s leads somewhere", (page) => {
  const broken = tokensOf(page)
    .flatMap(({ children }) => children ?? [])
    .map((token) => token.attrGet("href") ?? token.attrGet("src"))
    .filter((link) => link && !/^\w+:/.test(link))
    .filter((link) => {
      const [file, anchor] = link.split("#");
      const target = file ? join(dirname(page), file) : page;
      return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
    });
  expect(broken).toEqual([]);
});

test("the README lists every page of the manual", () => {
  const readme = readFileSync(join(ROOT, "README.md"), "utf8");
  expect(markdownIn("docs").filter((page) => !readme.includes(`(${page})`))).toEqual([]);
});
