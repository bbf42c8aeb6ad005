// What an operator's commands need, without the running gate.
export { SIGN_IN_MINUTES, signInLink } from "./access.ts";
export { localUrl, plainHttpRefusal, plainHttpRisk } from "./address.ts";
export { matrixOptionsOf, qqbotOptionsOf, telegramOptionsOf } from "./channels/settings.ts";
export { approverNamed } from "./config/approver-named.ts";
export { parseConfig, readConfig } from "./config/parse.ts";
export { type Config, NAME, NAME_FIX } from "./config/schema.ts";
export { findSecret, needSecret } from "./config/secrets.ts";
export { CHANNEL_NAMES, configWarnings } from "./config/warnings.ts";
export { assertSecretsPrivate, checkPermissions } from "./permissions.ts";
export { firstNeedOfProof, policyOf } from "./policy.ts";
export { isPractice } from "./practice-mode.ts";
export { findConfigFile, loadSetup, type Setup } from "./setup.ts";
export {
  databaseUrlOf,
  hasHadLedger,
  ledgerFileOf,
  moveLedger,
  openStore,
  withStore,
} from "./store.ts";
export { agentBookOf, delegatesOf, pinsOf, worldSettingsOf } from "./verifiers.ts";
export type { ApprovalJson, GrantJson } from "./http/shapes.ts";
