import { existsSync, globSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseConfig, policyOf } from "@countersign/server/operator";
import { parse } from "smol-toml";
import { describe, expect, test } from "vitest";
import { manualPath } from "../packages/cli/src/manual.ts";
import { STATE_FILES } from "../packages/server/src/state-folder.ts";
import { DOCS, PAGES, ROOT, samplesIn, textOf, tokensOf } from "./manual-pages.ts";

const CONFIG_PAGE = "docs/reference/config.md";
const MANUAL = ["README.md", ...DOCS].map(textOf).join("\n");

test("the manual has at most 20,000 words", () => {
  expect(MANUAL.match(/\S+/g).length).toBeLessThanOrEqual(20_000);
});

test.each(PAGES.flatMap((page) => samplesIn(page, "toml")))(
  "the config sample at %s is one that the gate takes",
  (_, sample) => expect(policyOf(parseConfig(parse(sample))).approvers).not.toEqual([]),
);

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

const captured = (text, pattern) => [...text.matchAll(pattern)].map(([, found]) => found);

test.each(PAGES)("every link in %s leads somewhere", (page) => {
  const broken = tokensOf(page)
    .flatMap(({ children }) => children ?? [])
    .map((token) => token.attrGet("href") ?? token.attrGet("src"))
    .concat(captured(textOf(page), /<img src="(.*?)"/g))
    .filter((link) => link && !/^\w+:/.test(link))
    .filter((link) => {
      const [file, anchor] = link.split("#");
      const target = file ? join(dirname(page), file) : page;
      return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
    });
  expect(broken).toEqual([]);
});

test("the README lists every page of the manual", () => {
  expect(DOCS.filter((page) => !textOf("README.md").includes(`(${page})`))).toEqual([]);
});

test("every page that the program names exists", () => {
  const named = globSync("{packages,adapters,hosts}/*/src/**/*.{ts,tsx}", { cwd: ROOT }).flatMap(
    (file) => captured(textOf(file), /(?:manualPath\("|\bdocs\/)([\w/-]+\.(?:md|json))/g),
  );
  expect(named).toContain("guides/team.md");
  expect(named.filter((page) => !existsSync(manualPath(page)))).toEqual([]);
});

test("every source file that the architecture names exists", () => {
  const files = globSync("{packages,adapters}/**/*.ts", {
    cwd: ROOT,
    exclude: ["**/node_modules", "**/test"],
  }).map((file) => `/${file.replace("/src/", "/")}`);
  const named = captured(textOf("docs/architecture.md"), /`([\w/-]+\.ts)`/g);
  expect(named).toContain("gate/engine.ts");
  expect(named.filter((name) => !files.some((file) => file.endsWith(`/${name}`)))).toEqual([]);
});

test.each([
  ["docs/reference/http.md", "packages/server/src/http/app.ts", /^ {2}([A-Z_]+): \d{3},/gm],
  ["docs/reference/security.md", "packages/receipts/src/errors.ts", /"(RECEIPT_\w+)"/g],
])("%s has each error code of %s", (page, source, pattern) => {
  const codes = captured(textOf(source), pattern);
  expect(codes).not.toEqual([]);
  expect(codes.filter((code) => !textOf(page).includes(`\`${code}\``))).toEqual([]);
});

const sectionOf = (text, heading) => text.split(`${heading}\n`)[1].split(/^#+ /m)[0];
const sorted = (names) => [...new Set<string>(names)].toSorted();

test("the state folder's files are the ones listed", () => {
  const items = sectionOf(textOf(CONFIG_PAGE), "## The state folder").split("\n- ").slice(1);
  const listed = items.flatMap((item) => captured(item.split(": ")[0], /`(.+?)`/g));
  expect(sorted(listed)).toEqual(sorted(Object.values(STATE_FILES)));
});

test("the defaults that the manual gives are the gate's", () => {
  const lines = (heading) =>
    [...sectionOf(textOf(CONFIG_PAGE), heading).matchAll(/`(\w+)`\s+\(([\d,]+|`.+?`)\)/g)]
      .map(([, key, value]) => `${key} = ${value.replaceAll(/[`,]/g, "")}`)
      .join("\n");
  const stated = parse(`${lines("## Keys")}\n[limits]\n${lines("## Limits")}`);
  const defaults = parseConfig({});
  expect(Object.keys(stated.limits)).toHaveLength(Object.keys(defaults.limits).length);
  // These two stay unset in a config, and take their defaults later.
  expect(parseConfig(stated)).toEqual({
    ...defaults,
    timeout_seconds: policyOf(defaults).timeoutSeconds,
    trust: "similar",
  });
});

// surface.test.ts keeps this record equal to the code.
describe("beside the recorded surface", () => {
  const recorded = (title) =>
    sectionOf(textOf("test/surface/surface.txt"), `# ${title}`).trim().split("\n");

  test("every config key is named", () => {
    const keys = recorded("Config keys").flatMap((line) => line.split(" ")[0].match(/[a-z_]+/g));
    const isNamed = (key) => new RegExp(`[\`.[]${key}[\`.\\] ]|^${key} =`, "m").test(MANUAL);
    expect(sorted(keys).filter((key) => !isNamed(key))).toEqual([]);
  });

  test("the commands are the ones listed, and so are the flags that it names", () => {
    const page = textOf("docs/reference/commands.md");
    const lines = recorded("Commands");
    const commands = lines.flatMap((line) => captured(line, /^countersign ([a-z]+)/g));
    expect(sorted(commands).filter((name) => !page.includes(`\`${name}`))).toEqual([]);

    const real = new Set(["--help", ...lines.join(" ").match(/[a-z-]+/g)]);
    const named = [...captured(page, /^- `([a-z-]+)/gm), ...page.match(/--[a-z-]+/g)];
    expect(named.filter((name) => !real.has(name))).toEqual([]);
  });

  test("the routes are the ones listed, but for the page's own files", () => {
    const files = ["GET /", "GET /manifest.webmanifest", "GET /page/:name", "GET /worker.js"];
    const listed = captured(textOf("docs/reference/http.md"), /`([A-Z]+ \/\S*)`/g);
    expect(sorted([...files, ...listed])).toEqual(sorted(recorded("Routes")));
  });
});
