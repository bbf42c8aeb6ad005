import type { AllowDecision } from "@countersign/call";

/**
 * What a person asked for, by command, button or reaction. It says nothing of whether they may.
 * `id` is absent where they named none, as in a reply to a card.
 */
export type Intent =
  | {
      readonly kind: "deny";
      readonly id?: string | undefined;
      readonly reason?: string | undefined;
    }
  | { readonly kind: "deny-all"; readonly reason?: string | undefined }
  /** A generic allow. */
  | { readonly kind: "allow"; readonly id?: string | undefined; readonly decision: AllowDecision }
  /** Start a proof. A button says how many attempts had begun when it was drawn. */
  | {
      readonly kind: "verify";
      readonly id?: string | undefined;
      readonly decision: AllowDecision;
      readonly drawnAfter?: number | undefined;
    }
  | {
      readonly kind: "simulate-scan";
      readonly id?: string | undefined;
      readonly attempt?: number | undefined;
    }
  | { readonly kind: "revoke"; readonly id: string }
  | { readonly kind: "revoke-all" | "approvals" | "status" | "grants" | "help" | "whoami" }
  /** Addressed to us, but not understood. `word` is the part that was not. */
  | {
      readonly kind: "malformed";
      readonly problem:
        | "unknown-command"
        | "missing-decision"
        | "unknown-decision"
        | "missing-id"
        | "too-long";
      readonly word?: string | undefined;
    };
