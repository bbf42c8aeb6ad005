export { type ChannelHealth, Relay, type RelayOptions } from "./relay.ts";
export type { Approvers } from "./delivery/channel.ts";
export { drawWithoutStalling } from "./delivery/draw.ts";
export { viewOf } from "./view.ts";
