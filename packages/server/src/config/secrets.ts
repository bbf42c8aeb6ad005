import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { parseEnv } from "node:util";
import { asPasted, CountersignError, type GateSecret } from "@countersign/call";
import type { Secrets } from "@countersign/call/setup";
import type { Config } from "./schema.ts";
import { VERIFIERS } from "./verifiers.ts";

/** Each secret's variable, and the config key that names a file in its place. Definitions add theirs. */
const FILE_KEYS = {
  COUNTERSIGN_DATABASE_URL: ["database_url_file"],
} as const satisfies Partial<Record<GateSecret, readonly string[]>>;

const OWN_KEYS: Record<string, readonly string[]> = Object.assign(
  {},
  FILE_KEYS,
  ...VERIFIERS.map(({ secrets }) => secrets),
);

/** A comment, or a variable being set. No secret has such a line. */
const ENV_FILE_LINE = /^[ \t]*(?:# |(?:export )?[A-Z]+_[A-Z_]+ *=)/m;

export const OWN_SECRETS = Object.keys(OWN_KEYS);

function fileKeysOf({ knownChannels }: Config): Record<string, readonly string[]> {
  const ofChannels = knownChannels.flatMap(({ id, secrets }) =>
    Object.entries(secrets).map(([name, key]) => [name, [id, key]] as const),
  );
  return { ...Object.fromEntries(ofChannels), ...OWN_KEYS };
}

function keysOf(config: Config, name: string): readonly string[] {
  const keys = fileKeysOf(config)[name];
  if (keys) return keys;
  throw new CountersignError("BAD_CONFIG", `No definition lists ${name} among its secrets.`);
}

export function secretsOf(config: Config): Secrets {
  return { find: (name) => findSecret(config, name), need: (name) => needSecret(config, name) };
}

/**
 * Read only when needed, so that a command which needs no secret runs without them. A file that
 * the config names wins over the environment.
 * @throws {CountersignError} SECRET_UNREADABLE
 */
export function findSecret(config: Config, name: string): string | undefined {
  const keys = keysOf(config, name);
  const path = fileOf(config, name);
  if (path === undefined) return asPasted(process.env[name] ?? "") || undefined;

  let problem = "is empty";
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
    const isEnvFile = ENV_FILE_LINE.test(text);
    const secret = isEnvFile ? parseEnv(text)[name] : asPasted(text);
    if (secret) return secret;
    if (isEnvFile) problem = `must hold the secret alone, or a line that sets ${name}`;
  } catch (error) {
    problem =
      error instanceof TypeError
        ? "is not UTF-8 text"
        : `cannot be read (${(error as NodeJS.ErrnoException).code})`;
  }
  // Not the path: people paste the secret itself where its file's name goes.
  throw new CountersignError(
    "SECRET_UNREADABLE",
    `The file that ${keys.join(".")} names ${problem}. Its path starts from ${config.folder}.`,
  );
}

/** @throws {CountersignError} SECRET_MISSING, SECRET_UNREADABLE */
export function needSecret(config: Config, name: string): string {
  const secret = findSecret(config, name);
  if (secret !== undefined) return secret;
  throw new CountersignError(
    "SECRET_MISSING",
    `${name} is not set. Set it, or name a file that holds it in ${keysOf(config, name).join(".")}.`,
  );
}

export function secretFilesOf(config: Config): { name: string; path: string }[] {
  const paths = Object.keys(fileKeysOf(config)).map((name) => ({
    name,
    path: fileOf(config, name),
  }));
  const key = {
    name: "audit_key_file",
    path: config.audit_key_file && pathFrom(config, config.audit_key_file),
  };
  return [...paths, key].flatMap(({ name, path }) => (path === undefined ? [] : { name, path }));
}

function fileOf(config: Config, name: string): string | undefined {
  const keys = keysOf(config, name);
  const file = keys.reduce<unknown>((table, key) => Object(table)[key], config);
  return typeof file === "string" ? pathFrom(config, file) : undefined;
}

/** A path as the config gives it. */
export function pathFrom(config: Config, file: string): string {
  return resolve(config.folder, file.replace(/^~(?=[/\\])/, homedir));
}
