// What a channel's definition is written with. It loads zod.
export {
  askSecret,
  checkAnswer,
  flag,
  list,
  matching,
  oneOf,
  table,
  text,
  webAddress,
} from "@countersign/call/setup";
export { setUpBot } from "./bot-setup.ts";
export type * from "./definition-types.ts";

/** Ends a complaint about an id. */
export const WHOAMI = "Send /agentkit whoami to the bot to learn it";
