import { spawn } from "node:child_process";
import { once } from "node:events";
import { CountersignError, withoutSecrets } from "@countersign/call";
import { join as quote } from "shlex";
import which from "which";
import { ADDRESS } from "../agentkit/settings.ts";
import type { AgentkitSetup, Report } from "./host.ts";
import { printLines } from "./print.ts";

const REGISTRAR = { command: "agentkit", args: [] };

/** Why a wallet cannot be registered from here, or `undefined` when it can. */
export async function registrarProblem(setup: AgentkitSetup): Promise<string | undefined> {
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
