export { createWebchat, type Webchat, type WebchatOptions } from "./adapter.ts";
export { WEBCHAT_CAPABILITIES } from "./capabilities.ts";
export { webchatRequests } from "./draw.ts";
export type { ChatEvent, ChatMessage, ChatReply } from "./protocol.ts";
