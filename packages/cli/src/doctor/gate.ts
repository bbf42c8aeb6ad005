import { isLoopback, messageOf } from "@countersign/call";
import { type Connection, findConnection, readConnection } from "@countersign/client";
import { type Config, localUrl } from "@countersign/server/operator";
import { failed, type Finding, ok, warning } from "./findings.ts";
import { hasCode, type Health, healthOf, identityOf, publicHealthOf } from "./probe.ts";

interface GateReport {
  readonly findings: Finding[];
  /** Absent where no gate answered. */
  readonly health?: Health;
}

/** The connection that a host here would use. Before a first start, it is the config's `listen`. */
export function connectionOf(state: string, config: Config | undefined): Connection {
  const connection = findConnection({ state });
  const isChosen = !!process.env["COUNTERSIGN_URL"]?.trim() || !!readConnection(state);
  if (isChosen || !config) return connection;
  const url = localUrl(config.listen);
  // With no token to leak, even a plain HTTP address may be asked for its health.
  return connection.token === undefined ? { ...connection, url } : findConnection({ state, url });
}

/** `config` is the gate's own, where this machine has it. */
export async function checkGate(
  { url, token }: Connection,
  config: Config | undefined,
): Promise<GateReport> {
  const { hostname, protocol } = new URL(url);
  let health: Health;
  try {
    health = await healthOf(url, token);
  } catch (error) {
    if (!hasCode(error, "GATE_UNREACHABLE"))
      return { findings: [failed("Gate", messageOf(error))] };
    const fix =
      config || isLoopback(hostname)
        ? "Start it with `countersign serve`."
        : "Check this machine's network, and that the gate runs there.";
    return { findings: [failed("Gate", `${messageOf(error)} Every call is blocked. ${fix}`)] };
  }
  const findings = [healthFinding(url, health)];
  if (protocol === "http:" && !isLoopback(hostname)) {
    const risk = "so anyone on the way can read the token and forge a yes.";
    findings.push(warning("Gate", `The address is plain HTTP, ${risk} Put it behind HTTPS.`));
  }
  return { findings, health };
}

function healthFinding(url: string, { ok: isUp, state, practice, problems }: Health): Finding {
  if (state === "standby") {
    const fix = "Hosts must reach the active gate: check that one runs, and where the proxy sends.";
    return failed("Gate", `The gate at ${url} is standing by, and takes no ask. ${fix}`);
  }
  if (!isUp) {
    const cause = problems?.["store"]?.replace(/\.?$/, ".") ?? "Its log has the cause.";
    const fix = `${cause} Check its disk or database.`;
    return failed(
      "Gate",
      `The gate at ${url} cannot write to its store, so it allows nothing. ${fix}`,
    );
  }
  if (!practice) return ok("Gate", `Running at ${url}.`);
  const fix = "For a real one, restart it with a config and without --practice.";
  return warning("Gate", `Running at ${url} in practice mode, which refuses real agents. ${fix}`);
}

/** `needed` is false on a gate's own machine with no hook, where nothing may have to ask. */
export async function checkHostToken(
  { url, token }: Connection,
  needed: boolean,
): Promise<Finding[]> {
  const name = "Host token";
  const fix = `Make one on the gate's machine with \`countersign tokens add host NAME\`, then run \`countersign connect ${url}\` here.`;
  const unusable = (why: string): Finding[] => [
    needed
      ? failed(name, `${why}, so every call from here is blocked. ${fix}`)
      : ok(name, `${why}. Only hosts with a token of their own can ask.`),
  ];
  if (token === undefined) return unusable("None is saved for this gate");
  const fromEnv = !!process.env["COUNTERSIGN_TOKEN"]?.trim();
  const which = fromEnv ? "COUNTERSIGN_TOKEN" : "The saved one";
  try {
    const who = await identityOf(url, token);
    if (who.role === "host") return [ok(name, `This machine asks as ${who.name}.`)];
    const risk = "an agent that reads it can answer its own calls";
    return [failed(name, `${which} is an approver's: it cannot ask, and ${risk}. ${fix}`)];
  } catch (error) {
    if (!hasCode(error, "UNAUTHORIZED")) throw error;
    return unusable(`${which} is revoked, or another gate's`);
  }
}

/** Reaches the gate through the proxy, as a laptop or a phone would. */
export async function checkPublicUrl(url: string): Promise<Finding[]> {
  try {
    await publicHealthOf(url);
    return [ok("Public address", `A gate answers at ${url}.`)];
  } catch (error) {
    const fix =
      "The proxy must pass public_url on to listen, with public_url's own path taken off.";
    return [failed("Public address", `${messageOf(error)} ${fix}`)];
  }
}
