import { CountersignError } from "@countersign/call";
import { checkMatrix, createMatrix } from "@countersign/matrix";
import type { Input } from "@countersign/renderer-sdk";
import { parseConfig, withStore } from "@countersign/server/operator";
import { manualPath } from "../manual.ts";
import type { Prompter } from "./prompter.ts";
import { pair } from "./pairing.ts";
import { type ChannelSection, type InitOptions, validateAnswer } from "./plan.ts";

/** Where the gate keeps this adapter's state. */
const STORE_NAME = "channel/matrix/state";

interface Login {
  readonly homeserver: string;
  readonly accessToken: string;
}

export async function setUp(
  prompter: Prompter,
  options: InitOptions,
  state: string,
): Promise<ChannelSection> {
  validateAnswer("--chat", { matrix: { homeserver: "https://example.org", rooms: options.chat } });
  const { login, bot } = await prompter.retryUntilValid(() => logIn(prompter, options));
  prompter.say("success", `The homeserver knows the bot as ${bot}.`);

  // The bot accepts an invitation only from an approver, so this id comes before the code.
  const user = await prompter.retryUntilValid(async () => {
    const id = await prompter.ask({
      message: "Your own Matrix id",
      source: "--user",
      given: options.user,
      placeholder: "@you:example.org",
    });
    validateAnswer("Your Matrix id", { approvers: { owner: { matrix: id } } });
    if (id.toLowerCase() !== bot.toLowerCase()) return id;
    throw new CountersignError(
      "BAD_ANSWER",
      "That is the bot. It needs an account apart from yours.",
    );
  });

  let room = options.chat;
  if (room === undefined) {
    const input = await pairInRoom(prompter, login, { bot, user }, state);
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
    name: "matrix",
    user,
    values: { homeserver: login.homeserver, rooms: [room] },
    secret: { key: "access_token_file", value: login.accessToken },
  };
}

async function logIn(
  prompter: Prompter,
  options: InitOptions,
): Promise<{ login: Login; bot: string }> {
  const typed = await prompter.ask({
    message: "The address of the bot's homeserver",
    source: "--homeserver",
    given: options.homeserver,
    placeholder: "https://matrix.example.org",
  });
  const homeserver = typed.includes("://") ? typed : `https://${typed}`;
  validateAnswer("The homeserver", { matrix: { homeserver } });
  const accessToken = await prompter.ask({
    message: `The bot's access token, from a login of its own (see ${manualPath("matrix.md")})`,
    source: "MATRIX_ACCESS_TOKEN",
    given: process.env["MATRIX_ACCESS_TOKEN"],
    secret: true,
  });
  const login = { homeserver, accessToken };
  return { login, bot: (await checkMatrix({ ...login, rooms: [] })).userId };
}

/**
 * Runs on the gate's own ledger. Reading an encrypted room publishes the device's keys, and a gate
 * that did not inherit them could never use this login.
 */
function pairInRoom(
  prompter: Prompter,
  login: Login,
  { bot, user }: { bot: string; user: string },
  state: string,
): Promise<Input> {
  return withStore({ config: parseConfig({}), state }, async (store) => {
    // As practice, because no real gate has run here yet.
    const ledger = await store.takeOver({ practice: true });
    if (!ledger) {
      throw new CountersignError(
        "GATE_RUNNING",
        `A gate is running on ${state}, where the bot's keys must go. Stop it and run this again, or name the room with --chat.`,
      );
    }
    const warn = (message: string): void => prompter.say("warn", message);
    return pair(prompter, createMatrix({ ...login, rooms: [], approvers: [user], warn }), {
      instructions: (code) =>
        `Invite ${bot} to a room or a direct chat.\nOnce it has joined, send this code there:\n\n    ${code}\n\nWaiting…`,
      admits: ({ senderId }) => senderId === user,
      state: ledger.keyValueStore(STORE_NAME),
    });
  });
}
