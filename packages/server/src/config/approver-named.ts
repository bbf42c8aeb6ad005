import { CountersignError } from "@countersign/call";
import type { Config } from "./schema.ts";

/** @throws {CountersignError} UNKNOWN_APPROVER */
export function approverNamed({ approvers }: Config, typed: string): string {
  const name = typed.trim().toLowerCase();
  if (Object.hasOwn(approvers, name)) return name;
  throw new CountersignError(
    "UNKNOWN_APPROVER",
    `${JSON.stringify(typed)} is no approver. The config has: ${Object.keys(approvers).join(", ")}. ` +
      "Add [approvers.NAME] to it, or name another with --config.",
  );
}
