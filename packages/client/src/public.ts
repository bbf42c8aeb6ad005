// `countersign-gate/client`: what docs/reference/library.md promises. The workspace imports index.ts.
export type { Ask, Pending, Verdict } from "@countersign/call";
export { ask, type AskOptions, endRun, endSession } from "./ask.ts";
export type { ConnectionOptions } from "./connection.ts";
export { BlockedError, currentReceipt, guard, type GuardOptions } from "./guard.ts";
export { createParking, type Parked, type Parking } from "./parking.ts";
