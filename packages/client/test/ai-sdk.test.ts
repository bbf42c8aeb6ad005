import { readFileSync } from "node:fs";
import { guard } from "../src/index.ts";
import { generateText, stepCountIs, tool } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { z } from "zod";
import { startGate } from "../../../test/support/gate.ts";

let gate, cleanUp;
beforeAll(async () => {
  gate = await startGate({ onEnd: (end) => (cleanUp = end) });
});
afterAll(() => cleanUp());

const connection = () => ({
  state: gate.state,
  url: gate.url,
  token: gate.hostToken,
  practice: true,
});

/** The tool in the manual's first example, run from the manual's own text. */
function toolFromManual(payments, conversationId = "conversation") {
  const manual = readFileSync(new URL("../../../docs/guides/agents.md", import.meta.url), "utf8");
  const example = /```ts\n(.*?)```/s.exec(manual)[1].replaceAll(/^import .*/gm, "");
  const here = (name, fn, options) => guard(name, fn, { ...options, ...connection() });
  const scope = { tool, z, guard: here, payments, conversationId };
  // oxlint-disable-next-line typescript/no-implied-eval
  return new Function(...Object.keys(scope), `${example}; return refund`)(...Object.values(scope));
}

/** A model that calls `refund` once. Resolves with what it was then told. */
async function runAgent(refund, abortSignal) {
  const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
  const input = '{"order":"A-17","cents":500}';
  const model = new MockLanguageModelV4({
    doGenerate: [
      ["tool-calls", { type: "tool-call", toolCallId: "call_1", toolName: "refund", input }],
      ["stop", { type: "text", text: "done" }],
    ].map(([unified, part]) => ({
      content: [part],
      finishReason: { unified },
      usage,
      warnings: [],
    })),
  });
  const prompt = "A private conversation.";
  await generateText({ model, tools: { refund }, prompt, stopWhen: stepCountIs(2), abortSignal });
  return model.doGenerateCalls[1].prompt.at(-1).content[0].output;
}

test("the manual's tool runs only after a proof, and its card shows the input alone", async () => {
  const payments = { refund: vi.fn(() => "refunded") };
  const told = runAgent(toolFromManual(payments));
  const [card] = await gate.pending();
  expect(card).toMatchObject({ tool: "refund", agent: "support", session: "conversation" });
  expect(card.args).toEqual({ order: "A-17", cents: 500 });
  expect(payments.refund).not.toHaveBeenCalled();
  await gate.verify(card.id);
  expect(await told).toEqual({ type: "text", value: "refunded" });
  expect(payments.refund.mock.calls).toEqual([["A-17", 500]]);
});

test("the model is told of a denial, and nothing runs", async () => {
  const payments = { refund: vi.fn() };
  const told = runAgent(toolFromManual(payments, "denied"));
  await gate.deny((await gate.pending())[0].id, "too much");
  expect(await told).toEqual({
    type: "error-text",
    value: expect.stringMatching(/Do not repeat.*too much/),
  });
  expect(payments.refund).not.toHaveBeenCalled();
});

test("stopping the agent withdraws the card", async () => {
  const payments = { refund: vi.fn() };
  const stop = new AbortController();
  const run = runAgent(toolFromManual(payments), stop.signal).catch(() => {});
  await gate.pending();
  stop.abort();
  await Promise.all([run, gate.pending(0)]);
  expect(payments.refund).not.toHaveBeenCalled();
});

test.for([undefined, new AbortController().signal])(
  "a tool that takes the SDK's context gets it, and the card does not: %s",
  async (signal) => {
    const execute = guard("refund", (_input, { toolCallId }) => toolCallId, connection());
    const told = runAgent(tool({ inputSchema: z.looseObject({}), execute }), signal);
    const [card] = await gate.pending();
    expect(card.args).toEqual({ order: "A-17", cents: 500 });
    await gate.verify(card.id);
    expect(await told).toEqual({ type: "text", value: "call_1" });
  },
);
