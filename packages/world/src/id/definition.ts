import { CountersignError, messageOf } from "@countersign/call";
import {
  askSecret,
  checkAnswer,
  failed,
  matching,
  ok,
  oneOf,
  type Prompter,
  type Secrets,
  table,
  text,
  warning,
  webAddress,
} from "@countersign/call/setup";
import type { VerifierContext, VerifierDefinition } from "@countersign/gate/definition";
import { enrolmentKey } from "@countersign/gate/verifier";
import type { z } from "zod";
import { parseEnrolment } from "./prover.ts";
import { APP_ID, RP_ID, type WorldSettings } from "./settings.ts";
import { createWorldVerifier } from "./verifier.ts";

const TITLE = "World ID";
const PORTAL = "Copy it from the World Developer Portal";
const SIGNING_KEY = /^(0x)?[0-9a-f]{64}$/i;

const appId = matching(APP_ID, `must start with app_. ${PORTAL}`);
const rpId = matching(RP_ID, `must be rp_ and 16 hex digits. ${PORTAL}`);

const keys = {
  world: table({
    app_id: appId.optional(),
    rp_id: rpId.optional(),
    environment: oneOf(["production", "staging", "sandbox"]).optional(),
    signing_key_file: text.optional(),
    staging_token_file: text.optional(),
    broker_url: webAddress.optional(),
    broker_token_file: text.optional(),
    bridge_url: webAddress.optional(),
    portal_url: webAddress.optional(),
  }).optional(),
};

type Config = z.output<z.ZodObject<typeof keys>>;

export const worldDefinition: VerifierDefinition<Config> = {
  id: "world",
  title: TITLE,
  heading: TITLE,
  keys,
  secrets: {
    WORLD_SIGNING_KEY: ["world", "signing_key_file"],
    WORLD_BROKER_TOKEN: ["world", "broker_token_file"],
    WORLD_STAGING_TOKEN: ["world", "staging_token_file"],
  },
  howToSetUp: "add [world] with app_id and rp_id",
  isSetUp: ({ world }) => world !== undefined,

  async open(context) {
    const settings = settingsIn(context);
    return settings && createWorldVerifier(settings, context.store);
  },

  async check(context, thorough) {
    const world = settingsIn(context);
    if (!world) return [];
    const problem = thorough
      ? await (await import("./trial.ts")).problemBeforePhone(world)
      : undefined;
    const signer = world.brokerUrl === undefined ? "its own key" : "a broker";
    const reached = thorough ? "The bridge took a request signed" : "Set up to sign";
    const risk = `Anyone can mint an identity in ${world.environment}. Remove world.environment before you rely on a proof.`;
    return [
      problem === undefined
        ? ok(
            TITLE,
            `${reached} with ${signer}. \`countersign doctor --world\` tries a whole proof.`,
          )
        : failed(TITLE, problem),
      ...((world.environment ?? "production") === "production" ? [] : [warning(TITLE, risk)]),
    ];
  },

  trial: {
    description: "then make one World ID proof with your phone; it allows nothing",
    async run(context, terminal) {
      const settings = settingsIn(context);
      if (!settings) {
        throw new CountersignError(
          "BAD_CONFIG",
          "No config here has World settings. Add [world] with app_id and rp_id, or try it with --practice.",
        );
      }
      const { runTrial } = await import("./trial.ts");
      return runTrial(settings, context.practice !== undefined, terminal);
    },
  },

  enrolment: {
    async list({ store }, approver) {
      const stored = await store.get(enrolmentKey(approver));
      if (stored === undefined) return [];
      try {
        parseEnrolment(stored);
        return [{ id: "world" }];
      } catch (error) {
        return [{ id: "world", problem: messageOf(error) }];
      }
    },
    async add(context, { approver, replace, show }) {
      const { enrol, terminalPresenter } = await import("./terminal.ts");
      const presenter = terminalPresenter(context.practice !== undefined, show);
      const request = { ...presenter, approver, replace };
      const outcome = await enrol(settingsIn(context) as WorldSettings, context.store, request);
      const message =
        outcome === "enrolled"
          ? `Enrolled. From now on no other World ID proves for ${approver}.`
          : `Replaced. From now on the earlier World ID proves nothing for ${approver}.`;
      return { outcome, message };
    },
    async remove({ store }, approver, id = "world") {
      const key = enrolmentKey(approver);
      if (id !== "world" || (await store.get(key)) === undefined) return false;
      await store.change(
        key,
        undefined,
        `The World ID enrolled for ${approver} was removed`,
        approver,
      );
      return true;
    },
  },

  init: {
    choice: [
      "A World ID proof",
      "shows that a human is there; needs an app at https://developer.world.org",
    ],
    flags: {
      "world-app-id": { value: "id", description: "allow with a World ID proof, for this app" },
      "world-rp-id": { value: "id", description: "the app's relying party" },
    },
    async ask(prompter, flags) {
      const askId = (
        name: string,
        flag: string,
        schema: typeof appId,
        start: string,
      ): Promise<string> =>
        prompter.retryUntilValid(async () => {
          const message = `The ${name}, from the World Developer Portal`;
          const question = {
            message,
            source: `--${flag}`,
            given: flags[flag],
            placeholder: `${start}…`,
          };
          return checkAnswer(`The ${name}`, schema, await prompter.ask(question));
        });
      const values = {
        app_id: await askId("app id", "world-app-id", appId, "app_"),
        rp_id: await askId("relying party id", "world-rp-id", rpId, "rp_"),
      };
      const key = await prompter.retryUntilValid(() => askSigningKey(prompter));
      return { name: "world", values, secrets: { signing_key_file: key } };
    },
    nextStep: (approver) => ({
      title: "check World ID with your phone, and bind it to you",
      commands: ["doctor --world", `enroll ${approver}`],
    }),
  },
};

/**
 * Nothing where the config has no `[world]`.
 * @throws {CountersignError} BAD_CONFIG, SECRET_MISSING, SECRET_UNREADABLE
 */
export function worldSettingsOf({ world }: Config, secrets: Secrets): WorldSettings | undefined {
  if (!world) return undefined;
  const { app_id: appId, rp_id: rpId, broker_url: brokerUrl } = world;
  const services = {
    environment: world.environment,
    bridgeUrl: world.bridge_url,
    portalUrl: world.portal_url,
    stagingToken: secrets.find("WORLD_STAGING_TOKEN"),
  };
  if (brokerUrl !== undefined) {
    return { ...services, appId, rpId, brokerUrl, brokerToken: secrets.find("WORLD_BROKER_TOKEN") };
  }
  if (appId === undefined || rpId === undefined) {
    throw new CountersignError(
      "BAD_CONFIG",
      "World ID is not ready. Under [world], set app_id and rp_id, or else broker_url; there is no default broker.",
    );
  }
  const signingKey = secrets.need("WORLD_SIGNING_KEY");
  if (!SIGNING_KEY.test(signingKey)) {
    const message = "WORLD_SIGNING_KEY must be the 64 hex digits from the World Developer Portal.";
    throw new CountersignError("BAD_CONFIG", message);
  }
  return { ...services, appId, rpId, signingKey: signingKey.toLowerCase() };
}

function settingsIn({
  config,
  secrets,
  practice,
}: Pick<VerifierContext<Config>, "config" | "secrets" | "practice">): WorldSettings | undefined {
  return (practice as WorldSettings | undefined) ?? worldSettingsOf(config, secrets);
}

async function askSigningKey(prompter: Prompter): Promise<string> {
  const key = await askSecret(prompter, "WORLD_SIGNING_KEY", "The relying party's signing key");
  if (SIGNING_KEY.test(key)) return key;
  const slip = /^0x[0-9a-f]{40}$/i.test(key) ? "That is the signer's address. " : "";
  throw new CountersignError(
    "BAD_ANSWER",
    `${slip}The signing key is 64 hex digits, from the World Developer Portal.`,
  );
}
