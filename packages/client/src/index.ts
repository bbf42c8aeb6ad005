export type { Ask, Pending, Verdict } from "@countersign/call";
export { ask, type AskOptions } from "./ask.ts";
export {
  type Connection,
  type ConnectionOptions,
  defaultStateDir,
  findConnection,
  isAcceptable,
  readConnection,
  saveConnection,
} from "./connection.ts";
export { endRun, endSession } from "./end.ts";
export { withCwd } from "./cwd.ts";
export { BlockedError, guard, type GuardOptions } from "./guard.ts";
export { createParking, type Parked, type Parking } from "./parking.ts";
