export { Relay, type RelayOptions } from "./relay.ts";
export type { Approvers } from "./roster.ts";
export { viewOf } from "./view.ts";
