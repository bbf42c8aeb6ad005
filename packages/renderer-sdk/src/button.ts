import { aliasOf } from "./ids.ts";
import type { Intent } from "./intent.ts";

// Data is `cs:VERB:ATTEMPT:ID`. Old cards keep their buttons, so a verb never changes its meaning.

/** Telegram's limit, and the smallest of any platform. */
const MAX_DATA_BYTES = 64;
const DATA = /^cs:((?:[dr]|a[1t])(?=::)|s|v[1t]):(\d{0,9}):([!-~]{0,60})$/;

/** The intents that a button can stand for. */
export type ActionIntent = Extract<
  Intent,
  { kind: "allow" | "verify" | "deny" | "simulate-scan" | "revoke" }
>;

export function buttonData(intent: ActionIntent, maxBytes = MAX_DATA_BYTES): string {
  const head = `cs:${verbAndAttempt(intent)}:`;
  const id = intent.id ?? "";
  const fits = /^[!-~]*$/.test(id) && head.length + id.length <= Math.min(maxBytes, MAX_DATA_BYTES);
  return head + (fits ? id : aliasOf(id));
}

function verbAndAttempt(intent: ActionIntent): string {
  switch (intent.kind) {
    case "deny":
      return "d:";
    case "revoke":
      return "r:";
    case "simulate-scan":
      return `s:${intent.attempt ?? ""}`;
    case "allow":
      return intent.decision === "allow-once" ? "a1:" : "at:";
    case "verify":
      return `${intent.decision === "allow-once" ? "v1" : "vt"}:${intent.drawnAfter ?? ""}`;
  }
}

/** Reads a button's data, which anyone can forge. `undefined`: it is not one of our buttons. */
export function parseButton(data: string): Intent | undefined {
  const [, verb, attempt, id] = DATA.exec(data) ?? [];
  const target = id ? { id } : {};
  const decision = verb?.endsWith("t") ? "allow-always" : "allow-once";
  switch (verb?.[0]) {
    case "d":
      return { kind: "deny", ...target };
    case "r":
      return id ? { kind: "revoke", id } : undefined;
    case "s":
      return { kind: "simulate-scan", ...target, ...(attempt && { attempt: Number(attempt) }) };
    case "a":
      return { kind: "allow", ...target, decision };
    case "v":
      return {
        kind: "verify",
        ...target,
        decision,
        ...(attempt && { drawnAfter: Number(attempt) }),
      };
    default:
      return undefined;
  }
}
