// `register` and `status`: setting delegation up, and saying whether it is ready.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { CountersignError, withoutSecrets } from "@countersign/call";
import type { Finding } from "@countersign/call/setup";
import { join as quote } from "shlex";
import which from "which";
import { ADDRESS, agentBook } from "../agentkit/agentbook.ts";
import { checkDelegates } from "../agentkit/pins.ts";
import type { AgentkitSetup, Report } from "./host.ts";
import { printLines } from "./print.ts";

const REGISTRAR = { command: "agentkit", args: [] };

/** Why a wallet cannot be registered from here, or `undefined` when it can. */
async function registrarProblem(setup: AgentkitSetup): Promise<string | undefined> {
  const { command } = setup.registrar ?? REGISTRAR;
  if (await which(command, { nothrow: true })) return undefined;
  return `The registration program, ${command}, is not installed. Install it with \`npm install --global @worldcoin/agentkit-cli\`.`;
}

export async function register(
  setup: AgentkitSetup,
  options: { wallet?: string; dryRun?: boolean; json?: boolean },
): Promise<Report> {
  const [only, ...others] = setup.delegates;
  const wallet = options.wallet?.trim() ?? (others.length === 0 ? only?.wallet : undefined);
  if (wallet === undefined || !ADDRESS.test(wallet)) {
    throw new CountersignError(
      "INVALID_OPTION",
      "--wallet must name the wallet to register, as 0x and 40 hex digits.",
    );
  }
  const { command, args: leading } = setup.registrar ?? REGISTRAR;
  const args = [...leading, "register", wallet];
  const problem = await registrarProblem(setup);
  const json = { wallet, command, args, installed: problem === undefined };
  if (options.dryRun || options.json) {
    const lines = [`Would run: ${quote([command, ...args])}`, ...(problem ? [problem] : [])];
    return { ok: true, json, lines };
  }
  if (problem) throw new CountersignError("REGISTRAR_MISSING", problem);

  printLines([`Running: ${quote([command, ...args])}`]);
  const env = withoutSecrets(process.env);
  delete env[setup.registrar?.secretVariable?.trim() ?? ""];
  const [status] = await once(spawn(command, args, { env, stdio: "inherit" }), "exit");
  const line =
    status === 0
      ? "Done. Once the registration is on the chain, `agentkit status` shows the human id to list."
      : "The registration program failed; its own message is above.";
  return { ok: status === 0, json, lines: [line] };
}

export async function status(setup: AgentkitSetup): Promise<Report> {
  const { delegates } = setup;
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
  ];
  if (delegates.length > 0) {
    const missing = await registrarProblem(setup);
    const detail = missing ?? "The registration program is installed.";
    findings.push({ name: "Registration", state: missing ? "warning" : "ok", detail });
  }
  const ok = findings.every(({ state }) => state !== "failed");
  const lines = findings.map(({ name, state, detail }) => `${state.padEnd(8)} ${name}: ${detail}`);
  return { ok, json: { ok, findings }, lines };
}
