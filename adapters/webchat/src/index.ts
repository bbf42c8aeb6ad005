export type { ChatEvent, ChatMessage, ChatReply } from "@countersign/renderer-sdk";
export { createWebchat, type Webchat, type WebchatOptions } from "./adapter.ts";
export { WEBCHAT_CAPABILITIES } from "./capabilities.ts";
export { webchatRequests } from "./draw.ts";
