import type { CountersignError } from "@countersign/call";
import type { ApprovalJson } from "@countersign/server/operator";
import type { AgentkitGate } from "@countersign/world/commands";
import type { GateApi } from "./approver-api.ts";

/**
 * A gate, as the AgentKit helpers need it.
 * @param approver Called only when needed, because a wallet's program has no approver's token.
 * @param host Enough for a wallet to find its resource.
 */
export function agentkitGate(approver: () => GateApi, host: GateApi | undefined): AgentkitGate {
  return {
    resourceOf: async (id) =>
      (host ?? approver())
        .get<{ resourceUrl: string }>(`/v1/delegations/${encodeURIComponent(id)}`)
        .then(
          ({ resourceUrl }) => resourceUrl,
          (error: CountersignError) =>
            error.code === "NOT_FOUND" ? undefined : Promise.reject(error),
        ),
    async pending() {
      const pending = await approver().get<ApprovalJson[]>("/v1/approvals");
      return pending.map(({ id, tool, args, requirement, expiresAt, attempts }) => {
        return { id, tool, args, requirement, expiresAt, failure: attempts.at(-1)?.cause };
      });
    },
    say: async (text) => approver().say(text),
    outcomeOf: async (id) => (await approver().get<ApprovalJson>(`/v1/approvals/${id}`)).outcome,
  };
}
