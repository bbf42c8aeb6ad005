import { CountersignError } from "@countersign/renderer-sdk";
import {
  askSecret,
  checkAnswer,
  type InitAnswers,
  type InitContext,
  webAddress,
} from "@countersign/renderer-sdk/definition";
import { createMatrix } from "./adapter.ts";
import { checkMatrix } from "./check.ts";
import { roomId, userId } from "./config.ts";

interface Login {
  readonly homeserver: string;
  readonly accessToken: string;
}

export async function ask(context: InitContext): Promise<InitAnswers> {
  const { prompter, flags, pair } = context;
  let room = checkAnswer("--chat", roomId, flags["chat"]);
  const { login, bot } = await prompter.retryUntilValid(() => logIn(context));
  prompter.say("success", `The homeserver knows the bot as ${bot}.`);

  // The bot accepts an invitation only from an approver, so this id comes before the code.
  const user = await prompter.retryUntilValid(async () => {
    const id = await prompter.ask({
      message: "Your own Matrix id",
      source: "--user",
      given: flags["user"],
      placeholder: "@you:example.org",
    });
    checkAnswer("Your Matrix id", userId, id);
    if (id.toLowerCase() !== bot.toLowerCase()) return id;
    throw new CountersignError(
      "BAD_ANSWER",
      "That is the bot. It needs an account apart from yours.",
    );
  });

  if (room === undefined) {
    const warn = (message: string): void => prompter.say("warn", message);
    const input = await pair(createMatrix({ ...login, rooms: [], approvers: [user], warn }), {
      instructions: (code) =>
        `Invite ${bot} to a room or a direct chat.\nOnce it has joined, send this code there:\n\n    ${code}\n\nWaiting…`,
      admits: ({ senderId }) => senderId === user,
      // Reading an encrypted room publishes the device's keys, and a gate that did not inherit them
      // could never use this login.
      keepsState: true,
    });
    room = input.chat.id;
    if (input.forgeable) {
      prompter.say(
        "warn",
        "That came from a device that is not cross-signed. It can deny and start a proof, but cannot allow under a tap rule until you verify it.",
      );
    }
  }
  const { problems } = await checkMatrix({ ...login, rooms: [room] });
  for (const problem of problems) prompter.say("warn", problem);
  prompter.say("success", `The approver is ${user}. Cards go to ${room}.`);
  return {
    user,
    values: { homeserver: login.homeserver, rooms: [room] },
    secrets: { access_token_file: login.accessToken },
  };
}

async function logIn({
  prompter,
  flags,
  manualPath,
}: InitContext): Promise<{ login: Login; bot: string }> {
  const typed = await prompter.ask({
    message: "The address of the bot's homeserver",
    source: "--homeserver",
    given: flags["homeserver"],
    placeholder: "https://matrix.example.org",
  });
  const homeserver = typed.includes("://") ? typed : `https://${typed}`;
  checkAnswer("The homeserver", webAddress, homeserver);
  const accessToken = await askSecret(
    prompter,
    "MATRIX_ACCESS_TOKEN",
    `The bot's access token, from a login of its own (see ${manualPath("guides/channels.md")})`,
  );
  const login = { homeserver, accessToken };
  return { login, bot: (await checkMatrix({ ...login, rooms: [] })).userId };
}
