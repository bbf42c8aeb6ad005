import { hash } from "node:crypto";
import { chownSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { KeyFile, readCheckpoint } from "../src/index.ts";
import { busyGate, changed, exportOf, notaryOn, pathsIn, verdictOn } from "./support.ts";

async function exported() {
  const running = await busyGate(":memory:");
  const text = await exportOf(running.notary);
  return { ...running, text, lines: text.trimEnd().split("\n") };
}

/** As someone would who knows the format, and has no key. */
function rehashed(line, change) {
  const { hash: _, ...event } = { ...JSON.parse(line), ...change };
  return JSON.stringify({ hash: hash("sha256", JSON.stringify(event)), ...event });
}

test("every kind of act is an event, with a Deny's reason and no argument or secret", async () => {
  const { text, lines, secret, keys } = await exported();
  const events = lines.slice(0, -1).map((line) => JSON.parse(line));
  expect(events.map(({ type, outcome }) => outcome ?? type).join(" ")).toBe(
    "log-started token-added skipped asked grant allow-always granted asked denied grant-ended paused resumed enrolment token-ended",
  );
  expect(events[8]).toMatchObject({
    by: [{ approver: "ann" }],
    reason: "不要 \u202e that\nfile",
    digest: expect.any(String),
  });
  expect(text).not.toMatch(new RegExp(`payroll|hosts|nullifier|the-session|\u202e|${secret}`));
  expect(await verdictOn(text, keys)).toBe("ok");
});

test("a change to any value, or to any byte, fails", async () => {
  const { text, lines, keys } = await exported();
  const places = lines.flatMap((line, row) =>
    pathsIn(JSON.parse(line)).map((path) => ({ row, path })),
  );
  await fc.assert(
    fc.asyncProperty(fc.nat(), async (at) => {
      for (const { row, path } of places) {
        const line = JSON.stringify(changed(JSON.parse(lines[row]), path, at));
        const cause = await verdictOn(lines.with(row, line).join("\n"), keys);
        expect(cause, `${row} ${path.join(".")}`).toMatch(
          row < lines.length - 1 ? new RegExp(`^Event ${row + 1} `) : /checkpoint/,
        );
      }
    }),
    { seed: 1, numRuns: 4 },
  );
  const bytes = Buffer.from(text.trimEnd());
  await fc.assert(
    fc.asyncProperty(
      fc.nat(bytes.length - 1),
      fc.integer({ min: 1, max: 255 }),
      async (at, flip) => {
        const damaged = Buffer.from(bytes).fill(bytes[at] ^ flip, at, at + 1);
        expect(await verdictOn(damaged, keys)).not.toBe("ok");
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

test("each kind of tampering is named, with its first bad event", async () => {
  const { lines, keys, notary } = await exported();
  const receipt = await notary.receipt({ call: {}, outcome: "granted", confirmations: [] });
  const swapped = lines.with(3, lines[6]).with(6, lines[3]);
  const last = lines.length - 1;
  const cases = [
    [lines.with(8, lines[8].replace("denied", "allow-once")), /^Event 9 was edited/],
    [
      lines.with(8, rehashed(lines[8], { outcome: "allow-once" })),
      /^Event 9 was edited and hashed anew/,
    ],
    [lines.toSpliced(4, 1), /^Event 5 is missing: the log has a gap/],
    [lines.slice(1), /^Event 1 is missing/],
    [swapped, /^Event 4 is out of order/],
    [lines.toSpliced(4, 0, lines[3]), /^Event 4 comes again/],
    [lines.toSpliced(-3, 2), new RegExp(`^Event ${last - 1} is missing: the log's tail was cut`)],
    [lines.slice(0, -2), new RegExp(`tail was cut: no checkpoint follows event ${last - 1}`)],
    [
      lines.with(-2, rehashed(lines.at(-2), { name: "other" })),
      new RegExp(`rewritten: event ${last} `),
    ],
    [[...lines, lines[0]], /lines after the checkpoint/],
    [
      lines.with(-1, lines[last].replace(/eyJ[^"]+/, receipt)),
      /no checkpoint: it has another type/,
    ],
  ];
  for (const [tampered, cause] of cases)
    expect(await verdictOn(tampered.join("\n"), keys)).toMatch(cause);
});

test("a kept checkpoint shows a rollback, even one that the key's holder has signed", async () => {
  const { text, keys, notary, keyFile, gate } = await exported();
  await gate.ask("laptop", { tool: "read", args: {} });
  const kept = [await readCheckpoint((await notary.checkpoint()).line, keys)];
  expect(await verdictOn(await exportOf(notary), keys, { kept })).toBe("ok");
  expect(await verdictOn(text, keys, { kept })).toMatch(
    /^Event 15 is missing: the log was cut or rolled back/,
  );

  const other = await busyGate(":memory:");
  await other.gate.ask("laptop", { tool: "read", args: {} });
  writeFileSync(other.keyFile.path, readFileSync(keyFile.path));
  expect(await verdictOn(await exportOf(other.notary), keys, { kept })).toMatch(
    /rewritten or rolled back: event 15 /,
  );
});

test("line ends, a byte order mark and the size of chunks change nothing", async () => {
  const { text, keys } = await exported();
  for (const saved of [
    text.replaceAll("\n", "\r\n"),
    `\uFEFF${text}`,
    text.trimEnd(),
    `${text}\n  \n`,
  ]) {
    for (const size of [1, 333, 65_536]) expect(await verdictOn(saved, keys, { size })).toBe("ok");
  }
});

test("what is no export of this gate gets its cause", async () => {
  const { text, keys, store } = await exported();
  const cases = [
    ["", /is empty/],
    ['{"seq":1}\n', /no audit log/],
    [Buffer.from(`\uFEFF${text}`, "utf16le"), /not UTF-8/],
    ["x".repeat(2 ** 21), /over 1 MiB/],
    [text.slice(0, -40), /checkpoint .* is damaged/],
    [await exportOf((await notaryOn(store)).notary), /from another gate/],
  ];
  for (const [file, cause] of cases) expect(await verdictOn(file, keys)).toMatch(cause);
});

test("a new key signs at once, what the old one signed still verifies, and only one is private", async () => {
  const { text, keys: before, notary, keyFile } = await exported();
  symlinkSync(keyFile.path, `${keyFile.path}.link`);
  await new KeyFile(`${keyFile.path}.link`).rotate();
  const { publicKeys } = await notary.keys();
  expect(publicKeys).toEqual([expect.not.objectContaining({ d: expect.anything() }), before[0]]);
  expect(await verdictOn(text, publicKeys)).toBe("ok");
  expect(await verdictOn(await exportOf(notary), before)).toMatch(/none of the given keys/);
  expect(readFileSync(keyFile.path, "utf8").match(/"d"/g)).toHaveLength(1);
  expect(statSync(keyFile.path).mode & 0o077).toBe(0);

  writeFileSync(keyFile.path, '{"keys": [{"d": "a-secret" ');
  await expect(keyFile.keys()).rejects.toMatchObject({
    code: "BAD_KEY",
    message: expect.not.stringContaining("a-secret"),
  });
  // The key that it had may be the very one that was to be withdrawn.
  await expect(notary.keepCheckpoint()).rejects.toMatchObject({ code: "BAD_KEY" });
  const release = { call: { digest: "d" }, outcome: "allow-once", confirmations: [] };
  expect(await notary.receipt(release)).toBeUndefined();
});

test.runIf(process.getuid?.() === 0)("a key that root rotates stays its owner's", async () => {
  const { keyFile } = await exported();
  chownSync(keyFile.path, 4321, 4322);
  await keyFile.rotate();
  expect(statSync(keyFile.path)).toMatchObject({ uid: 4321, gid: 4322 });
});
