// The steps of `init` on a platform where a person's id also names their private chat.
import { CountersignError } from "@countersign/call";
import { checkAnswer, webAddress } from "@countersign/call/setup";
import type { z } from "zod";
import type { Adapter } from "./adapter.ts";
import type { InitAnswers, InitContext } from "./definition-types.ts";

interface BotSetup<Tokens, Bot> {
  readonly userId: z.ZodType<string>;
  readonly chatId: z.ZodType<string>;
  /** Runs again for as long as `check` finds a problem. */
  readonly askTokens: () => Promise<Tokens>;
  readonly check: (options: Login<Tokens> & { readonly chats?: readonly string[] }) => Promise<{
    readonly bot?: Bot | undefined;
    readonly problems: readonly string[];
    readonly warnings?: readonly string[];
  }>;
  readonly create: (options: Login<Tokens>) => Adapter;
  /** A sentence that says whose tokens they are. */
  readonly introduce: (bot: Bot) => string;
  /** What the person is to do with the pairing code. */
  readonly instructions: (bot: Bot, code: string) => string;
  readonly secrets: (tokens: Tokens) => InitAnswers["secrets"];
}

type Login<Tokens> = Tokens & { readonly apiRoot: string | undefined };

/** Asks for the tokens, learns the approver's id and chat from a pairing code, and checks that chat. */
export async function setUpBot<Tokens, Bot>(
  { prompter, flags, pair }: InitContext,
  setup: BotSetup<Tokens, Bot>,
): Promise<InitAnswers> {
  const apiRoot = checkAnswer("--api-root", webAddress, flags["api-root"]);
  let user = checkAnswer("--user", setup.userId, flags["user"]);
  let chat = checkAnswer("--chat", setup.chatId, flags["chat"]);

  const { login, bot } = await prompter.retryUntilValid(async () => {
    const login = { ...(await setup.askTokens()), apiRoot };
    const { bot, problems } = await setup.check(login);
    if (bot && problems.length === 0) return { login, bot };
    throw new CountersignError("BAD_ANSWER", problems.join("\n"));
  });
  prompter.say("success", setup.introduce(bot));

  if (user === undefined) {
    const input = await pair(setup.create(login), {
      instructions: (code) => setup.instructions(bot, code),
      admits: ({ forgeable }) => !forgeable,
    });
    user = input.senderId;
    chat ??= input.chat.id;
  }
  chat ??= user;
  const { problems, warnings = [] } = await setup.check({ ...login, chats: [chat] });
  for (const finding of [...problems, ...warnings]) prompter.say("warn", finding);
  prompter.say("success", `The approver is user ${user}. Cards go to chat ${chat}.`);
  return { user, values: { chats: [chat], api_root: apiRoot }, secrets: setup.secrets(login) };
}
