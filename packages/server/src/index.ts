export {
  type Ask,
  CountersignError,
  type ErrorCode,
  type Pending,
  type Verdict,
} from "@countersign/call";
export type { RuleFunction } from "@countersign/gate";
export { type GateOptions, type RunningGate, startGate } from "./start.ts";
