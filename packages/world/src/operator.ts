// What an operator's commands need. It is apart from the main entry because it loads IDKit at once.
export { startBroker } from "./broker.ts";
export { terminalPresenter } from "./id/terminal.ts";
export { checkWorld, type StepReport } from "./id/trial.ts";
