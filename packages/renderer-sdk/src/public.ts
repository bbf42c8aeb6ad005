// `countersign-gate/renderer`: what docs/reference/library.md promises. The workspace mostly imports index.ts.
export type * from "./adapter.ts";
export { ChannelError } from "./adapter.ts";
export { type Answer, ApprovalChannel, type ApprovalChannelOptions } from "./approval-channel.ts";
export type { Capabilities, Locale, Rate } from "./capabilities.ts";
export type { Action, Card, Field } from "./card.ts";
export { drawCard } from "./draw.ts";
export { fitCard } from "./fit.ts";
export { type Intent, intentOf } from "./intent.ts";
export type { Attachment, Block, Message, Span, Subject } from "./message.ts";
export { exactText, plainText } from "./message.ts";
export { readPayload } from "./payload.ts";
export { PlatformClock } from "./platform-clock.ts";
export type { ApprovalView, ChallengeView, Offer, Person, ViewState } from "./view.ts";
