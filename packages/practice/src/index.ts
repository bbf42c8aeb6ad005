export { PracticeError } from "./errors.ts";
export type { Scan } from "./phone.ts";
export { startPractice, type Practice } from "./practice.ts";
