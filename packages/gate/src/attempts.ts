import { hash } from "node:crypto";
import { CountersignError } from "@countersign/call";
import type { GateEvent, Log } from "./api.ts";
import type { Approval, Attempt } from "./approval.ts";
import type { AttemptHandle, AttemptResult, Challenge, ProofKind, Verifier } from "./verifier.ts";

export type Report = { readonly id: string; readonly attempt: number } & (
  | {
      readonly type: "attempt-proved";
      readonly kind: ProofKind;
      readonly hashes: readonly string[];
    }
  | { readonly type: "attempt-failed"; readonly cause: string }
);

interface GateSide {
  readonly log: Log;
  report(report: Report): Promise<AttemptResult>;
  present(id: string, attempt: Attempt, challenge: Challenge): void;
}

/** Runs a verifier for each active attempt, and holds the challenges, which are never stored. */
export class RunningAttempts {
  readonly #running = new Map<string, { readonly stop: AbortController; challenge?: Challenge }>();
  readonly #verifiers: readonly Verifier[];
  readonly #gate: GateSide;

  constructor(verifiers: readonly Verifier[], gate: GateSide) {
    this.#verifiers = verifiers;
    this.#gate = gate;
  }

  challenge(id: string): Challenge | undefined {
    return this.#running.get(id)?.challenge;
  }

  follow(event: GateEvent): void {
    if (event.type === "attempt-started") {
      void this.#run(event.approval, event.attempt);
    } else if (event.type === "attempt-ended") {
      this.#running.get(event.approval.id)?.stop.abort();
      this.#running.delete(event.approval.id);
    }
  }

  async #run(approval: Approval, attempt: Attempt): Promise<void> {
    const handle = this.#handleFor(approval, attempt);
    // Lets the other listeners hear of the start before a challenge can follow it.
    await Promise.resolve();
    if (handle.signal.aborted) return;
    let cause = "The verifier stopped without a result.";
    try {
      await this.#verifiers.find(({ id }) => id === attempt.verifier)?.verify(handle);
    } catch (error) {
      // Any other error's text could hold a link or a key.
      cause =
        error instanceof CountersignError ? error.message : "The verifier failed unexpectedly.";
      if (!handle.signal.aborted)
        this.#gate.log.warn({ id: approval.id, cause }, "An attempt failed.");
    }
    if (!handle.signal.aborted) await handle.failed(cause);
  }

  #handleFor({ id, call, expiresAt }: Approval, attempt: Attempt): AttemptHandle {
    const running: { stop: AbortController; challenge?: Challenge } = {
      stop: new AbortController(),
    };
    const { signal } = running.stop;
    const target = { id, attempt: attempt.number };
    let result: Promise<AttemptResult> | undefined;
    this.#running.set(id, running);

    return {
      approvalId: id,
      number: attempt.number,
      digest: call.digest,
      tool: call.tool,
      decision: attempt.decision,
      approver: attempt.approver,
      expiresAt,
      signal,
      present: (challenge) => {
        if (signal.aborted || result) return;
        running.challenge = challenge;
        this.#gate.present(id, attempt, challenge);
      },
      proved: ({ kind, spends }) => {
        const hashes = [...new Set(spends)].map((spend) =>
          hash("sha256", `${attempt.verifier}:${spend}`),
        );
        return (result ??= this.#gate.report({ type: "attempt-proved", ...target, kind, hashes }));
      },
      failed: (cause) =>
        (result ??= this.#gate.report({ type: "attempt-failed", ...target, cause })),
    };
  }
}
