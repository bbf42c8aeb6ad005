// What an operator's commands need. Apart from the main entry, because it loads IDKit at once.
export { startBroker } from "./broker/server.ts";
export { enrol, removeEnrolment, type Sitting } from "./id/enrol.ts";
export { checkWorld, type StepReport } from "./id/phone-check.ts";
export { checkDelegates } from "./agentkit/findings.ts";
export { enrolledApprovers } from "./id/enrolments.ts";
