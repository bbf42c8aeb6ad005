export {
  createTelegram,
  TELEGRAM_CAPABILITIES,
  type TelegramAdapter,
  type TelegramOptions,
} from "./adapter.ts";
export { checkTelegram, type TelegramCheck } from "./check.ts";
export { telegramRequests } from "./render.ts";
