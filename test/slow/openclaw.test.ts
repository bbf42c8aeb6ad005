import { afterAll, beforeAll, describe } from "vitest";
import { answering } from "./openclaw/answering.ts";
import { codeMode } from "./openclaw/code-mode.ts";
import { dialogs } from "./openclaw/dialogs.ts";
import { messageTool } from "./openclaw/message-tool.ts";
import { reloading } from "./openclaw/reloading.ts";
import { trust } from "./openclaw/trust.ts";
import { openStage, type Stage } from "./support/openclaw-stage.ts";

// A gateway takes most of a minute to start, so these share one, and run in this order.
let stage: Stage;
beforeAll(async () => void (stage = await openStage()));
afterAll(() => stage?.close());

describe("a card in OpenClaw's Telegram chat", () => answering(() => stage));
describe("trust", () => trust(() => stage));
describe("OpenClaw's own approvals", () => dialogs(() => stage));
describe("Code Mode", () => codeMode(() => stage));
describe("the agent's message tool", () => messageTool(() => stage));
describe("a reload of the plugin", () => reloading(() => stage));
