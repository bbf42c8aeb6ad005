// `readPayload` and `ApprovalChannel` load zod, which the command line's usual paths must not. They
// are in public.ts alone.
export { CountersignError, isLoopback, messageOf } from "@countersign/call";
export type { AllowDecision, ErrorCode, Json, JsonObject } from "@countersign/call";
export { actionFor, buttonRows, type DrawOptions } from "./action.ts";
export * from "./adapter.ts";
export type * from "./approver-api.ts";
export * from "./capabilities.ts";
export type * from "./card.ts";
export { fitChallenge } from "./challenge.ts";
export type * from "./chat-api.ts";
export { commandFor, parseCommand, refersTo } from "./command.ts";
export { drawCard } from "./draw.ts";
export { choicesOf, fitCard, type FitOptions, fitUpdate } from "./fit.ts";
export { explainEnding, explainNote, historySummary } from "./history-text.ts";
export {
  type ActionIntent,
  ALLOW_DECISIONS,
  type Intent,
  intentOf,
  parseButton,
  parseReaction,
} from "./intent.ts";
export type { Attachment, Block, Message, Span, Subject } from "./message.ts";
export { exactText, plainText } from "./message.ts";
export { fitNotices, toastOf } from "./notice-fit.ts";
export type { ListedApproval, ListedEntry, ListedGrant, ListedPause, Notice } from "./notice.ts";
export { PlatformClock } from "./platform-clock.ts";
export { reasonForm } from "./reason-form.ts";
export { GRAVE_MARK, summaryText } from "./summary.ts";
export { clip, lineNumbers, reveal, revealLine, TAB_MARK } from "./text.ts";
export { drawGrant } from "./trust.ts";
export type * from "./view.ts";
export { drawWholeCall } from "./whole-call.ts";
export { formatDuration, type Wording, wording } from "./wording/index.ts";
