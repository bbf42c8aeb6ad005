import { asPasted, CountersignError, isJsonObject, isLoopback, messageOf } from "@countersign/call";

// An `import` of a built-in runs all of its lazy getters, which every hook process would pay for.
const fs = process.getBuiltinModule("node:fs");
const path = process.getBuiltinModule("node:path");

const DEFAULT_URL = "http://127.0.0.1:7433";
const FILE_NAME = "connection.json";

export interface ConnectionOptions {
  /** The gate's address. */
  readonly url?: string | undefined;
  /** A host's token. */
  readonly token?: string | undefined;
  /** The folder that holds the saved connection. */
  readonly state?: string | undefined;
  /** Accepts plain HTTP off loopback, on a network that you trust. Default: COUNTERSIGN_ALLOW_HTTP. */
  readonly allowHttp?: boolean | undefined;
}

export interface Connection {
  /** Has no slash at its end. */
  readonly url: string;
  readonly token: string | undefined;
}

export interface SavedConnection extends Connection {
  readonly token: string;
}

export function defaultStateDir(): string {
  const chosen = nonBlank(process.env["COUNTERSIGN_STATE"]);
  if (chosen !== undefined) return path.resolve(chosen);
  const stateHome =
    nonBlank(process.env["XDG_STATE_HOME"]) ??
    path.join(process.getBuiltinModule("node:os").homedir(), ".local", "state");
  return path.resolve(stateHome, "countersign");
}

/**
 * Takes the address and the token from the options, then the environment, then the saved
 * connection. A saved token is only ever paired with the address that it was saved for.
 * @throws {CountersignError} INVALID_URL, INVALID_CONNECTION, PLAIN_HTTP
 */
export function findConnection(options: ConnectionOptions = {}): Connection {
  const chosen = nonBlank(options.url) ?? nonBlank(process.env["COUNTERSIGN_URL"]);
  const chosenUrl = chosen && cleanUrl(chosen);
  const token = nonBlank(options.token) ?? nonBlank(process.env["COUNTERSIGN_TOKEN"]);
  if (chosenUrl && token && isSafeForToken(chosenUrl, options)) return { url: chosenUrl, token };

  const saved = readConnection(options.state ?? defaultStateDir());
  const url = chosenUrl ?? saved?.url ?? DEFAULT_URL;
  // Whoever saved an address accepted it: a person with `connect`, or the gate that listens there.
  if (saved?.url === url) return { url, token: token ?? saved.token };
  if (isSafeForToken(url, options)) return { url, token };
  throw new CountersignError(
    "PLAIN_HTTP",
    `${url} is plain HTTP off loopback, where anyone on the way can read the token and forge a yes. ` +
      "Use https://, or set COUNTERSIGN_ALLOW_HTTP=1 on a network that you trust, such as a VPN.",
  );
}

/** Whether a token may go there: over HTTPS, on loopback, or where the user accepts plain HTTP. */
export function isSafeForToken(url: string, { allowHttp }: ConnectionOptions): boolean {
  const { protocol, hostname } = new URL(url);
  if (protocol === "https:" || isLoopback(hostname)) return true;
  if (typeof allowHttp === "boolean") return allowHttp;
  return /^(1|true|yes)$/i.test(nonBlank(process.env["COUNTERSIGN_ALLOW_HTTP"]) ?? "");
}

/** @throws {CountersignError} INVALID_CONNECTION, where the file exists and cannot be used. */
export function readConnection(stateDir: string): SavedConnection | undefined {
  const file = path.join(stateDir, FILE_NAME);
  let problem = "It needs a url and a token.";
  try {
    const saved: unknown = JSON.parse(new TextDecoder().decode(fs.readFileSync(file)));
    const { url, token } = isJsonObject(saved) ? saved : {};
    if (typeof url === "string" && typeof token === "string") return { url: cleanUrl(url), token };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    // The parser's own message quotes the file, which holds the token.
    problem = error instanceof SyntaxError ? "It is not JSON." : messageOf(error);
  }
  throw new CountersignError(
    "INVALID_CONNECTION",
    `${file} cannot be used. ${problem} Run \`countersign connect URL\` to save it again.`,
  );
}

/** Replaces the saved connection in one step, readable by its owner alone. */
export function saveConnection(stateDir: string, { url, token }: SavedConnection): void {
  const text = `${JSON.stringify({ url: cleanUrl(url), token }, undefined, 2)}\n`;
  const file = path.join(stateDir, FILE_NAME);
  const tempFile = `${file}.${crypto.randomUUID()}`;
  fs.mkdirSync(stateDir, { recursive: true, mode: 0o700 });
  try {
    fs.writeFileSync(tempFile, text, { mode: 0o600, flag: "wx", flush: true });
    fs.renameSync(tempFile, file);
  } finally {
    fs.rmSync(tempFile, { force: true });
  }
}

function nonBlank(value: string | undefined): string | undefined {
  return asPasted(value ?? "") || undefined;
}

function cleanUrl(text: string): string {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw new CountersignError(
      "INVALID_URL",
      `The gate's address (COUNTERSIGN_URL) must look like ${DEFAULT_URL}: ` +
        "http or https, with no password and no query.",
    );
  }
  return url.origin + url.pathname.replace(/\/+$/, "");
}
