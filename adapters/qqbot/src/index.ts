export { createQqbot, type QqbotOptions } from "./adapter.ts";
export { QQBOT_CAPABILITIES } from "./capabilities.ts";
export { checkQqbot } from "./check.ts";
export { qqbotRequests } from "./requests.ts";
