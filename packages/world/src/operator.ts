// What an operator's commands need. It is apart from the main entry because it loads IDKit at once.
export { checkDelegates } from "./agentkit/pins.ts";
export { startBroker } from "./broker.ts";
export { enrolledApprovers } from "./id/prover.ts";
export {
  type ChallengePresenter,
  checkWorld,
  enrol,
  removeEnrolment,
  type StepReport,
} from "./id/terminal.ts";
