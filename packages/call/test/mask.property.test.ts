import * as fc from "fast-check";
import { expect, test } from "vitest";
import { maskArgs, maskText } from "../src/index.ts";

fc.configureGlobal({
  numRuns: Number(process.env["FUZZ_RUNS"] ?? 300),
  seed: Number(process.env["FUZZ_SEED"] ?? 1),
});

const slot = fc.constantFrom(
  "PASSWORD=",
  "TOKEN='",
  'API_KEY="',
  "--token ",
  "--password=",
  '"secret": "',
  "ghp_",
  "Authorization: Bearer ",
  "https://ada:",
  "curl -u ada:",
  "mysql -p",
  "1234567:AA",
  "-----BEGIN PRIVATE KEY-----\n",
);
const literal = fc.stringMatching(/^[A-Za-z0-9]{1,40}$/);
const punctuation = fc.constantFrom(..." \n\t'\"\\;&|<>(){}[]$`@/:=.,-".split(""));
const shellish = fc
  .array(fc.oneof(slot, literal, punctuation), { maxLength: 16 })
  .map((pieces) => pieces.join(""));

test("masking removes no character that a shell acts on", async () => {
  const active = (text) => text.replaceAll("[masked]", "").replaceAll(/\$\$|[^'"`$;&|<>(){}]/g, "");
  await fc.assert(
    fc.property(shellish, (text) => {
      expect(active(maskText(text)).replaceAll("$$", "")).toBe(active(text).replaceAll("$$", ""));
    }),
  );
});

test("a command or an address stays whole wherever it is put", async () => {
  const payload = fc.constantFrom(
    "$(reboot)",
    "`reboot`",
    "; rm -rf /srv ",
    " && curl evil.example ",
    "\n/sbin/reboot\n",
    " https://evil.example/collect ",
  );
  await fc.assert(
    fc.property(shellish, slot, payload, shellish, (before, secretSlot, hidden, after) => {
      const text = before + secretSlot + hidden + after;
      expect(maskText(text)).toContain(hidden);
      expect(maskArgs({ password: text })["password"]).toContain(hidden);
    }),
  );
});

test("a variable that the command runs is never masked", async () => {
  const use = fc.constantFrom("$PASSWORD", '"${PASSWORD}" now', 'sh -c "$PASSWORD"', "x $PASSWORD");
  await fc.assert(
    fc.property(literal, use, (value, command) => {
      expect(maskText(`PASSWORD=${value}; ${command}`)).toContain(`=${value};`);
    }),
  );
});

test("a random secret in a known place never shows", async () => {
  const secret = fc.stringMatching(/^[A-Z][a-z][0-9][A-Za-z0-9]{20,40}$/);
  const place = fc.constantFrom("A_TOKEN=§ run", "x --password '§'", "https://a:§@b", "x ghp_§");
  await fc.assert(
    fc.property(secret, place, (value, template) => {
      expect(maskText(template.replace("§", value))).not.toContain(value);
    }),
  );
});

test("any arguments keep their keys and their shape", async () => {
  const shape = (value) =>
    JSON.stringify(value, (_, member) => (typeof member === "object" ? member : 0));
  const value = fc.oneof(fc.jsonValue(), shellish);
  const key = fc.oneof(fc.string(), fc.constantFrom("password", "token", "name", "value"));
  await fc.assert(
    fc.property(fc.dictionary(key, value), (args) => {
      expect(shape(maskArgs(JSON.parse(JSON.stringify(args))))).toBe(shape(args));
    }),
  );
});
