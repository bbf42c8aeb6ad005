// It is apart from the main entry because it loads IDKit at once.
export { startBroker } from "./broker.ts";
