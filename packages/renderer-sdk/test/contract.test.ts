import { AssertionError } from "node:assert";
import { describe, expect, test } from "vitest";
import {
  type Adapter,
  type AdapterPort,
  type Block,
  ChannelError,
  type Input,
  type Message,
} from "../src/index.ts";
import { adapterContract } from "../src/testing/index.ts";
import { NARROW, RICH } from "./fixtures.ts";
import { MemoryPlatform } from "./memory-platform.ts";

describe.each([
  ["a rich channel", RICH],
  ["a narrow channel", NARROW],
])("the reference adapter, on %s", (_, capabilities) => {
  for (const { name, run } of adapterContract(() => new MemoryPlatform(capabilities))) {
    test(name, () => expect(run()).resolves.toBeUndefined());
  }
});

type Flaw = (adapter: Adapter, platform: MemoryPlatform) => Partial<Adapter>;

const sending =
  (change: (message: Message) => Message): Flaw =>
  (adapter) => ({
    send: (chat, message, options) => adapter.send(chat, change(message), options),
  });
const boxes = (change: (text: string) => Block): Flaw =>
  sending((message) => ({
    ...message,
    blocks: message.blocks.map((block) => (block.kind === "pre" ? change(block.text) : block)),
  }));
const receiving =
  (receive: (input: Input, port: AdapterPort) => ReturnType<AdapterPort["receive"]>): Flaw =>
  (adapter) => ({
    start: (port) => adapter.start({ ...port, receive: (input) => receive(input, port) }),
  });
const retyping = (change: (text: string) => string): Flaw =>
  receiving(({ content, ...input }, port) =>
    port.receive({
      ...input,
      content: content.kind === "text" ? { ...content, text: change(content.text) } : content,
    }),
  );
const failing =
  (handle: (error: ChannelError, again: () => Promise<string>) => Promise<string>): Flaw =>
  (adapter) => ({
    send: (...call) =>
      adapter.send(...call).catch((error) => handle(error, () => adapter.send(...call))),
  });

test.each<[string, Flaw, RegExp]>([
  ["drops buttons", sending((message) => ({ ...message, buttons: [] })), /every choice/],
  ["drops files", sending((message) => ({ ...message, attachment: undefined })), /long call/],
  ["drops images", sending((message) => ({ ...message, attachment: undefined })), /link and QR/],
  [
    "lets tags through",
    boxes((text) => ({ kind: "pre", text: text.replaceAll(/<\/?b>/g, "") })),
    /markup in an arg/,
  ],
  [
    "lets mentions ping",
    boxes((text) => ({ kind: "line", spans: [{ kind: "text", text }] })),
    /ping nobody/,
  ],
  ["ignores edits", () => ({ edit: async () => {} }), /ended card/],
  ["leaves a challenge up", () => ({ remove: async () => {} }), /taken down/],
  [
    "names people by display name",
    receiving((input, port) => port.receive({ ...input, senderId: "Ada L." })),
    /who sent it/,
  ],
  [
    "invents input ids",
    receiving((input, port) => port.receive({ ...input, id: crypto.randomUUID() })),
    /redelivered/,
  ],
  [
    "loses input",
    receiving((input, port) => port.receive(input).catch(() => ({ status: "failed" }))),
    /could not be stored/,
  ],
  ["lower-cases input", retyping((text) => text.toLowerCase()), /as a phone types/],
  ["answers for another bot", retyping((text) => text.replace(/@\w+/, "")), /another bot/],
  [
    "counts a forward",
    (_, platform) => {
      Object.assign(platform, {
        echoes: { forwarded: (command: string) => platform.type(command) },
      });
      return {};
    },
    /echoed command/,
  ],
  ["retries by itself", failing((_, again) => again()), /meets rate-limited/],
  ["throws its SDK's error", failing(() => Promise.reject(new Error("500"))), /meets server-error/],
  [
    "leaks its token",
    failing((error) =>
      Promise.reject(
        Object.assign(new ChannelError(error.fault, "No."), { cause: { url: "/bot-token/send" } }),
      ),
    ),
    /meets server-error/,
  ],
])("the suite fails an adapter that %s", async (_, flaw, caseName) => {
  const makeHarness = () => {
    const platform = new MemoryPlatform();
    const sound = platform.createAdapter();
    return Object.assign(platform, {
      createAdapter: () => ({ ...sound, ...flaw(sound, platform) }),
    });
  };
  const found = adapterContract(makeHarness, { timeoutMs: 200 }).find(({ name }) =>
    caseName.test(name),
  );
  await expect(found?.run()).rejects.toBeInstanceOf(AssertionError);
});
