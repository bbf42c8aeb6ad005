import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { CountersignError, messageOf } from "@countersign/call";
import type { Plan, Section } from "./plan.ts";
import { configText } from "./template.ts";

/**
 * Finds out before the first question that the answers could not be saved.
 * @throws {CountersignError} CONFIG_EXISTS, CANNOT_WRITE
 */
export function assertWritable(file: string, state: string): void {
  try {
    for (const folder of [dirname(file), state]) accessSync(nearest(folder), constants.W_OK);
    if (!lstatSync(file, { throwIfNoEntry: false })) return;
  } catch (error) {
    throw cannotWrite(error);
  }
  throw new CountersignError(
    "CONFIG_EXISTS",
    `${file} exists already, and was left as it is. Check it with \`countersign doctor\`, or name a new file with --config.`,
  );
}

/**
 * Writes the config and its secrets, all or none, and replaces no file. The secrets go in the state
 * folder, away from a project that an agent might commit.
 * @returns The secrets' files.
 * @throws {CountersignError} CANNOT_WRITE
 */
export function writePlan(plan: Plan, file: string, state: string): string[] {
  const written: string[] = [];
  const save = ({ name, secret }: Section): string => {
    const kind = secret.key.replace("_file", "").replaceAll("_", "-");
    const path = freeName(join(secretsFolder(state), `${name}-${kind}`));
    writeFileSync(path, `${secret.value}\n`, { flag: "wx", mode: 0o600 });
    written.push(path);
    return path;
  };
  try {
    const text = configText(plan, save);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { flag: "wx", mode: 0o644 });
    return written;
  } catch (error) {
    for (const path of written) rmSync(path);
    throw cannotWrite(error);
  }
}

function secretsFolder(state: string): string {
  const folder = join(state, "secrets");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // --state may lead into a repository after all.
  writeFileSync(join(folder, ".gitignore"), "*\n");
  return folder;
}

/** Another config may be using the plain name. */
function freeName(path: string): string {
  let candidate = path;
  for (let count = 2; existsSync(candidate); count++) candidate = `${path}_${count}`;
  return candidate;
}

function nearest(folder: string): string {
  return existsSync(folder) ? folder : nearest(dirname(folder));
}

function cannotWrite(error: unknown): CountersignError {
  return new CountersignError(
    "CANNOT_WRITE",
    `Nothing was written (${messageOf(error)}). Choose other places with --config and --state.`,
  );
}
