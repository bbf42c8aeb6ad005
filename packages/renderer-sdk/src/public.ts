// `countersign-gate/renderer`: what docs/library.md promises. The workspace imports index.ts.
export type * from "./adapter.ts";
export { ChannelError } from "./adapter.ts";
export type { Answer } from "./answer.ts";
export { ApprovalChannel, type ApprovalChannelOptions } from "./approval-channel.ts";
export type * from "./capabilities.ts";
export type * from "./card.ts";
export { drawCard } from "./draw.ts";
export { fitCard } from "./fit.ts";
export { intentOf } from "./input.ts";
export type * from "./intent.ts";
export type * from "./message.ts";
export { readPayload } from "./payload.ts";
export { exactText, plainText } from "./plain.ts";
export type * from "./view.ts";
