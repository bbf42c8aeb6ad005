import { describe, expect, test } from "vitest";
import { peopleOf } from "../src/approvers.ts";
import { originOf } from "../src/origin.ts";

const channels = { telegram: {}, discord: {} };
const owned = (...ownerAllowFrom) => ({ channels, commands: { ownerAllowFrom } });
const listed = (config, openclaw) => Object.fromEntries(peopleOf(config, openclaw));

describe("approvers", () => {
  test("are OpenClaw's owners, however their ids are spelt", () => {
    expect(listed({}, owned(" TG: 42 ", "discord:user:7"))).toEqual({
      "telegram-42": ["telegram:42"],
      "discord-7": ["discord:7"],
      operator: [],
    });
  });

  test("include an owner with no channel on every channel", () => {
    expect(listed({}, owned(42))["owner-42"]).toEqual(["telegram:42", "discord:42"]);
  });

  test("never include everybody", () => {
    expect(listed({}, owned("*", "telegram:*", ""))).toEqual({ operator: [] });
    expect(() => listed({ approvers: { all: "telegram:*" } }, {})).toThrow(/approvers.all needs/);
  });

  test("that are listed replace the owners", () => {
    const approvers = { Ops: ["telegram:1", "matrix:@ops:example.org"] };
    expect(listed({ approvers }, owned("telegram:42"))).toEqual({
      ops: ["telegram:1", "matrix:@ops:example.org"],
      operator: [],
    });
  });

  test("are refused, by name, for an id with no channel or one that two of them share", () => {
    expect(() => listed({ approvers: { ops: "42" } }, {})).toThrow(/ops needs a channel and an id/);
    expect(() => listed({ approvers: { a: "telegram:1", b: "tg:1" } }, {})).toThrow(
      /approvers.b repeats telegram:1/,
    );
  });
});

describe("a card goes", () => {
  const openclaw = owned("telegram:42");
  const chatOf = (source, config = openclaw) => originOf(source, peopleOf({}, config), config);
  const ownerChat = { channel: "openclaw-telegram", chat: "telegram:default:42" };

  test("to the group and topic that the run came from, through the same bot", () => {
    const source = { channel: "telegram", accountId: "work", senderId: "43" };
    expect(chatOf({ ...source, conversation: "telegram:-100:topic:7" })?.chat).toBe(
      "telegram:work:-100:topic:7",
    );
  });

  test("to an approver, where nobody in the run's chat could answer", () => {
    expect(chatOf({ channel: "telegram", conversation: "43", senderId: "43" })).toEqual(ownerChat);
    expect(chatOf({ channel: "discord", conversation: "channel:9" })).toEqual(ownerChat);
    expect(chatOf({ sessionKey: "agent:main:cron" })).toEqual(ownerChat);
  });

  test("to the dialog, from the TUI or where no approver has a chat", () => {
    const dialog = { channel: "openclaw-dialog", chat: "s" };
    expect(chatOf({ channel: "webchat", sessionKey: "s" })).toEqual(dialog);
    expect(chatOf({ sessionKey: "s" }, owned())).toEqual(dialog);
  });
});
