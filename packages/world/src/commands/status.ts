import { agentBook } from "../agentkit/agentbook.ts";
import { checkDelegates } from "../agentkit/findings.ts";
import type { AgentkitSetup, Finding, Report } from "./host.ts";
import { registrarProblem } from "./register.ts";

export async function status(setup: AgentkitSetup): Promise<Report> {
  const { delegates } = setup;
  const missing = await registrarProblem(setup);
  const findings: Finding[] = [
    ...setup.findings,
    {
      name: "Delegation",
      state: "ok",
      detail:
        delegates.length === 0
          ? "Off: no wallet is listed."
          : "A listed wallet allows `delegate` calls. No person is asked.",
    },
    ...(await checkDelegates(delegates, agentBook(setup.agentBook), setup.pins)),
    {
      name: "Resources",
      state: "ok",
      detail:
        "Served over HTTP on loopback. No TLS certificate is pinned, so `approve` refuses any other address.",
    },
    {
      name: "Registration",
      state: missing ? "warning" : "ok",
      detail: missing ?? "The registration program is installed.",
    },
  ];
  const ok = findings.every(({ state }) => state !== "failed");
  const lines = findings.map(({ name, state, detail }) => `${state.padEnd(8)} ${name}: ${detail}`);
  return { ok, json: { ok, findings }, lines };
}
