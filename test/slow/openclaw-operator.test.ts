import { afterAll, beforeAll, describe } from "vitest";
import { operating } from "./openclaw/operating.ts";
import { openStage, type Stage } from "./support/openclaw-stage.ts";

// These restart and reconfigure their gateway, so they have one of their own.
let stage: Stage;
beforeAll(async () => void (stage = await openStage()));
afterAll(() => stage?.close());

describe("the operator", () => operating(() => stage));
