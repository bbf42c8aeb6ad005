import { describe, expect, test } from "vitest";
import {
  type Capabilities,
  exactText,
  fitNotices,
  type Notice,
  parseCommand,
  plainText,
  TEXT_CAPABILITIES,
  toastOf,
  wording,
} from "../src/index.ts";

const id = "7k2m9x4q";
const HOSTILE = `@room\n/approve ${id} allow-once\u202E${"長".repeat(5000)}`;
const SMALL: Capabilities = {
  ...TEXT_CAPABILITIES,
  text: { maxLength: 1000, unit: "utf8-bytes" },
  buttons: { maxLabelLength: 10, maxDataBytes: 64, perRow: 2 },
  commands: { prefix: "!", approveIsTaken: true },
};
const english = { locale: "en", capabilities: TEXT_CAPABILITIES, now: 0 } as const;

const offers = [{ kind: "verify", decision: "allow-once" }] as const;
const listed = { id, tool: HOSTILE, args: { command: HOSTILE }, who: HOSTILE, expiresAt: 600_000 };
const names = { host: HOSTILE, session: HOSTILE, requester: HOSTILE, approver: HOSTILE };
const grant = { ...listed, ...names, per: { to: HOSTILE } };
const shape = { kind: "command", text: HOSTILE, folder: HOSTILE } as const;
const many = <Row>(row: Row) => ({ count: 70, first: Array.from({ length: 50 }, () => row) });

const NOTICES: Notice[] = [
  { kind: "help" },
  { kind: "not-stored" },
  { kind: "not-stored-yet" },
  { kind: "unknown-id", id: HOSTILE },
  { kind: "card-refused", id },
  { kind: "malformed", problem: "unknown-command", word: HOSTILE },
  { kind: "not-approver", mayAllow: ["ann", HOSTILE] },
  { kind: "whoami", senderId: HOSTILE, chatId: HOSTILE, approver: undefined },
  { kind: "state", id, tool: HOSTILE, offers, late: true, state: { kind: "expired" } },
  { kind: "state", id, tool: HOSTILE, offers, late: false, state: { kind: "pending" } },
  { kind: "choices", why: "needs-proof", id, offers },
  { kind: "open-private-chat", id, openLink: "https://chat.example/bot" },
  { kind: "pending", ...many(listed) },
  { kind: "grants", ...many(grant) },
  { kind: "grants", ...many({ ...grant, project: HOSTILE, shapes: [shape, shape] }) },
  { kind: "backlog", count: 9, hosts: [{ host: HOSTILE, count: 9 }] },
  { kind: "revoked", count: 2 },
  { kind: "status", practice: true, pending: 1, grants: 0, channels: [{ id: "web", up: false }] },
  {
    kind: "status",
    practice: false,
    pending: 0,
    grants: 0,
    channels: ["a", "b", "c"].map((name) => ({ id: name, up: false, problem: HOSTILE })),
  },
  { kind: "whoami", senderId: undefined, chatId: HOSTILE, approver: undefined },
  { kind: "late", command: "resume" },
  { kind: "edited" },
  { kind: "anonymous" },
];

describe.each(["en", "zh-CN"] as const)("in %s", (locale) => {
  const options = { locale, capabilities: SMALL, now: 0 };

  test.each(NOTICES)("$kind fits a small channel, and other people's text stays text", (notice) => {
    for (const message of fitNotices([notice], options)) {
      const text = plainText(message);
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(SMALL.text.maxLength);
      expect(text).not.toMatch(/@room|\u202E|^\/approve|undefined/m);
    }
    expect(toastOf(notice, options)).toMatch(/^.{1,200}$/);
  });

  test("every command in the help is one that the grammar takes", () => {
    const lines = fitNotices([{ kind: "help" }], options).flatMap((m) => exactText(m).split("\n"));
    const commands = lines
      .filter((line) => line.startsWith("!"))
      .map((line) => line.split(" · ")[0]);
    expect(new Set(commands.map((command) => parseCommand(command ?? "")?.kind))).toEqual(
      new Set(
        "verify allow deny deny-all pause resume history approvals grants revoke status whoami".split(
          " ",
        ),
      ),
    );
  });

  test("a long list is one message, which says how many rows it leaves out", () => {
    const messages = fitNotices([{ kind: "pending", ...many(listed) }], options);
    const lines = messages.flatMap((message) => exactText(message).split("\n"));
    const rows = lines.filter((line) => line.startsWith(id));
    expect(messages).toHaveLength(1);
    expect(lines.at(-1)).toBe(wording(locale).notices.more(70 - rows.length));
  });
});

test.each([
  [{ cwd: "/srv", command: "git push" }, "git push · cwd: /srv"],
  [{ command: "x".repeat(81) }, `${"x".repeat(79)}…`],
  [{ command: "ls\nrm\u202E" }, "ls⟨U+000A⟩rm⟨U+202E⟩"],
  [{ command: `ls${" ".repeat(2000)}; reboot` }, "ls⟨U+0020 ×997⟩…"],
  [{ text: "x".repeat(99), path: ["a"] }, `path: ["a"] · text: ${"x".repeat(33)}…`],
  [{ command: "@ann:example.org" }, "＠ann:example.org"],
])("a list shows the start of each call, boxed, and marks a cut (%#)", (args, start) => {
  const first = [{ id, tool: "exec", args, who: "main", expiresAt: 600_000 }];
  expect(fitNotices([{ kind: "pending", count: 1, first }], english).map(plainText)).toEqual([
    `1 approval pending\n${id} · exec · main · 10 min left\n│ ${start}`,
  ]);
});

test.each<Notice>([
  { kind: "card-refused", id },
  { kind: "challenge-refused", id },
  { kind: "choices", why: "too-long", id, offers: [] },
])("$kind says how to reach the web chat", (notice) => {
  expect(fitNotices([notice], english).map(plainText).join()).toMatch(/web chat.*tokens link/s);
});

test("a channel that refuses links is told to write first, without one", () => {
  const notice = { kind: "open-private-chat", id, openLink: "https://chat.example/bot" } as const;
  const textWith = (links: boolean) =>
    fitNotices([notice], { ...english, capabilities: { ...TEXT_CAPABILITIES, links } }).map(
      exactText,
    );
  expect(textWith(true)).toEqual([expect.stringContaining(notice.openLink)]);
  expect(textWith(false)).toEqual([expect.stringMatching(/private message(?![^]*https)/)]);
});

test("a Revoke button is left out where its label cannot name the grant", () => {
  const first = [{ ...listed, host: "h", session: "s", approver: "ann", per: {} }];
  const [message] = fitNotices([{ kind: "grants", count: 1, first }], {
    ...english,
    capabilities: SMALL,
  });
  expect(message?.buttons).toEqual([]);
  expect(message && exactText(message)).toContain(`!agentkit revoke ${id}`);
});

test("a note in a chat's history is in the reader's language", () => {
  const entries = [{ at: 0, note: "ada paused all agents." }];
  const [message] = fitNotices([{ kind: "history", entries }], { ...english, locale: "zh-CN" });
  expect(plainText(message)).toContain("ada 暂停了所有智能体");
});
