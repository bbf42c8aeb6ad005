import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { parseConfig, readConfig } from "./config/parse.ts";
import type { Config } from "./config/schema.ts";

const DEFAULT_FILE = "countersign.toml";

/** A config and the state folder that goes with it. */
export interface Setup {
  readonly config: Config;
  /** Absent where no file was found, or the config was given as data. */
  readonly file?: string | undefined;
  readonly state: string;
}

/** `--config`, then COUNTERSIGN_CONFIG, then `countersign.toml` in the working folder. */
export function findConfigFile(given: string | undefined): string | undefined {
  const named = given ?? (process.env["COUNTERSIGN_CONFIG"]?.trim() || undefined);
  if (named !== undefined) return resolve(named);
  return existsSync(DEFAULT_FILE) ? resolve(DEFAULT_FILE) : undefined;
}

/** @throws {CountersignError} BAD_CONFIG */
export async function loadSetup(options: {
  config?: string | undefined;
  state: string;
}): Promise<Setup> {
  const file = findConfigFile(options.config);
  const config = file === undefined ? parseConfig({}) : await readConfig(file);
  return { config, file, state: resolve(options.state) };
}
