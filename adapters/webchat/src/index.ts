export type { ChatEvent, ChatMessage, ChatReply } from "@countersign/renderer-sdk";
export {
  createWebchat,
  WEBCHAT_CAPABILITIES,
  type Webchat,
  type WebchatOptions,
} from "./adapter.ts";
export { webchatRequests } from "./draw.ts";
