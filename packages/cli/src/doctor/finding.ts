import { messageOf } from "@countersign/call";
import type { Finding } from "@countersign/world/commands";

export type { Finding };

export const ok = (name: string, detail: string): Finding => ({ name, state: "ok", detail });

export const warning = (name: string, detail: string): Finding => ({
  name,
  state: "warning",
  detail,
});

export const failed = (name: string, detail: string): Finding => ({
  name,
  state: "failed",
  detail,
});

/** A check that throws has failed, and the others still report. */
export async function checking(
  name: string,
  check: () => Finding[] | Promise<Finding[]>,
): Promise<Finding[]> {
  try {
    return await check();
  } catch (error) {
    return [failed(name, messageOf(error))];
  }
}
