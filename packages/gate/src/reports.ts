import type { Report } from "./attempts.ts";
import { type Engine, eventsOf } from "./engine.ts";
import { storeFailed } from "./journal.ts";
import type { Step } from "./transition.ts";
import type { AttemptResult } from "./verifier.ts";

/** Commits a verifier's result. One that cannot be stored fails its attempt. Never rejects. */
export function commitReport(engine: Engine, report: Report): Promise<AttemptResult> {
  const { id, attempt } = report;
  return engine.inTurn(async () => {
    const key = engine.sessions.keyOf(id);
    if (key === undefined) return "ended";
    try {
      const command =
        report.type === "attempt-proved"
          ? { ...report, spentBefore: await engine.ledger.anySpent(report.hashes) }
          : report;
      return resultOf(report, await engine.apply([key], command));
    } catch {
      const cause = storeFailed().message;
      const failure = { type: "attempt-failed", id, attempt, cause, final: true } as const;
      return resultOf(report, await engine.apply([key], failure));
    }
  });
}

function resultOf({ id, attempt }: Report, steps: readonly Step[]): AttemptResult {
  const state = eventsOf(steps)
    .flatMap((event) => (event.type === "attempt-ended" ? [event] : []))
    .find((event) => event.approval.id === id && event.attempt.number === attempt)?.attempt.state;
  return state === "proved" ? "allowed" : state === "failed" ? "failed" : "ended";
}
