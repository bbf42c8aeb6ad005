export { createTelegram, type TelegramAdapter, type TelegramOptions } from "./adapter.ts";
export { TELEGRAM_CAPABILITIES } from "./capabilities.ts";
export { checkTelegram, type TelegramCheck } from "./check.ts";
export { telegramRequests } from "./requests.ts";
