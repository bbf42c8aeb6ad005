// What an operator's commands need, without the running gate.
export { SIGN_IN_MINUTES, signInLink } from "./access.ts";
export { contextOf } from "./channels.ts";
export { configuredChannels } from "./config/channels.ts";
export { keyFileOf, openNotary } from "./audit.ts";
export {
  approverNamed,
  configWarnings,
  missingApprovers,
  missingProof,
  needsProof,
  plainHttpRefusal,
  plainHttpRisk,
} from "./config/checks.ts";
export { findConfigFile, loadSetup, parseConfig, readConfig, type Setup } from "./config/load.ts";
export { type Config, localUrl, NAME, NAME_FIX, policyOf } from "./config/schema.ts";
export { findSecret, needSecret, secretsOf } from "./config/secrets.ts";
export type { ApprovalJson, GrantJson } from "./http/approver.ts";
export { assertSecretsPrivate, checkPermissions } from "./permissions.ts";
export { type ShapeRow, ShapeTally, type TallyRow } from "./shapes/tally.ts";
export {
  backUpLedger,
  databaseUrlOf,
  hasLedger,
  isPractice,
  ledgerFileOf,
  moveLedger,
  withStore,
} from "./state-folder.ts";
export { configuredVerifiers, PROOFS, VERIFIERS } from "./config/verifiers.ts";
export { checkEnrolments, credentialsOf, forgetEnrolled, keepEnrolled } from "./enrolments.ts";
export { siteOf, verifierContext, verifiersOf, type VerifierSite } from "./verifiers.ts";
