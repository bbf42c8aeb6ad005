import {
  chmodSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { CountersignError } from "@countersign/call";
import type { Log } from "@countersign/gate";
import { quote } from "shlex";
import type { Setup } from "./config/load.ts";
import type { Config } from "./config/schema.ts";
import { secretFilesOf } from "./config/secrets.ts";
import { STATE_FILES } from "./state-folder.ts";

// Whoever can write to the config, the state folder or a secret's file decides what is allowed.

const STICKY = 0o1000;
/** Docker mounts secrets here, for all to read and none to change, inside one container. */
const CONTAINER_SECRETS = "/run/secrets/";
/** Windows keeps its rights in access lists, which the mode does not show. */
const HAS_MODES = process.platform !== "win32";

/**
 * Closes the state folder and our own files in it to other users, and refuses what else is open.
 * @throws {CountersignError} UNSAFE_PERMISSIONS
 */
export function securePermissions(setup: Setup, log: Log): void {
  for (const path of ownExposedPaths(setup)) {
    try {
      chmodSync(path, statSync(path).mode & 0o700);
      log.warn({ path }, "Other users could get at this. It is now its owner's alone.");
    } catch {
      // On a read-only mount, say. It is refused below, if it is unsafe.
    }
  }
  refuse(problemsOf(setup));
}

/** @throws {CountersignError} UNSAFE_PERMISSIONS */
export function assertSecretsPrivate(config: Config): void {
  if (HAS_MODES) refuse(secretProblems(config));
}

/** What a gate would find, each with the command that mends it. Changes nothing. */
export function checkPermissions(setup: Setup): { tightens: string[]; refuses: string[] } {
  const tightens = ownExposedPaths(setup);
  const others = problemsOf(setup).filter(({ path }) => !tightens.includes(path));
  return { tightens, refuses: sentencesOf(others) };
}

interface Problem {
  readonly path: string;
  readonly text: string;
}

function refuse(problems: readonly Problem[]): void {
  if (problems.length === 0) return;
  throw new CountersignError("UNSAFE_PERMISSIONS", sentencesOf(problems).join("\n"));
}

function sentencesOf(problems: readonly Problem[]): string[] {
  return [...new Set(problems.map(({ text }) => text))];
}

function problemsOf({ config, file, state }: Setup): Problem[] {
  if (!HAS_MODES) return [];
  return [
    ...(file === undefined ? [] : writeProblems(file)),
    ...writeProblems(state),
    ...stateProblems(state),
    ...secretProblems(config),
  ];
}

function ownExposedPaths({ state }: Setup): string[] {
  if (!HAS_MODES || !existsSync(state)) return [];
  const folder = realpathSync(state);
  const stats = statSync(folder);
  const isOurs = ({ uid }: Stats): boolean => uid === process.geteuid?.();
  // A sticky folder, such as /tmp, is meant to be shared.
  const isExposed = isOurs(stats) && !(stats.mode & STICKY) && otherWriters(stats) !== undefined;
  const files = ownFilesIn(folder).filter((path) => {
    const entry = lstatSync(path, { throwIfNoEntry: false });
    if (!entry || entry.isSymbolicLink() || !isOurs(entry)) return false;
    // An empty marker holds nothing to read.
    return otherWriters(entry) !== undefined || (entry.size > 0 && (entry.mode & 0o004) !== 0);
  });
  return isExposed ? [folder, ...files] : files;
}

function ownFilesIn(state: string): string[] {
  const secrets = join(state, STATE_FILES.secrets);
  const entry = lstatSync(secrets, { throwIfNoEntry: false });
  const saved = entry?.isDirectory() ? readdirSync(secrets) : [];
  return [
    ...Object.values(STATE_FILES).map((name) => join(state, name)),
    ...saved.filter((name) => !name.startsWith(".")).map((name) => join(secrets, name)),
  ];
}

function stateProblems(state: string): Problem[] {
  if (!existsSync(state)) return [];
  const folder = realpathSync(state);
  const { uid: owner } = statSync(folder);
  return ownFilesIn(folder).flatMap((path) => {
    const entry = lstatSync(path, { throwIfNoEntry: false });
    if (!entry) return [];
    // It may have been put there while the folder was open.
    const isForeign = entry.uid !== owner && !isTrusted(entry.uid);
    return [...(isForeign ? [foreign(path)] : []), ...writeProblems(path)];
  });
}

function secretProblems(config: Config): Problem[] {
  return secretFilesOf(config).flatMap(({ name, path: given }) => {
    // One that is missing is reported where it is read, without its name: that may be the secret.
    if (!existsSync(given)) return [];
    const path = realpathSync(given);
    // The signing key must be private by its own mode, as an SSH key must: a copy keeps only that.
    const isRead =
      (statSync(path).mode & 0o004) !== 0 &&
      !path.startsWith(CONTAINER_SECRETS) &&
      (name === "WORLD_SIGNING_KEY" || anyoneReaches(path));
    const text = `Every user of this machine can read ${path}, which holds a secret. Run: chmod o-r ${quote(path)}`;
    return [...writeProblems(given), ...(isRead ? [{ path, text }] : [])];
  });
}

function anyoneReaches(path: string): boolean {
  const folder = dirname(path);
  return folder === path || ((statSync(folder).mode & 0o001) !== 0 && anyoneReaches(folder));
}

/** Who else could change what the path leads to: in place, by a folder above it, or by a link. */
function writeProblems(given: string, { isAbove = false } = {}): Problem[] {
  const parent = dirname(given);
  const above = parent === given ? [] : writeProblems(parent, { isAbove: true });
  if (!existsSync(given)) return above;
  const folder = realpathSync(parent);
  const path = join(folder, basename(given));
  const entry = lstatSync(path, { throwIfNoEntry: false });
  if (!entry) return above;

  // In a sticky folder only an entry's owner can swap it, but anyone can have made it.
  const around = statSync(folder);
  if (around.mode & STICKY && otherWriters(around) && !isTrusted(entry.uid))
    above.push(foreign(path));
  if (entry.isSymbolicLink())
    return [...above, ...writeProblems(resolve(folder, readlinkSync(path)), { isAbove })];

  const writers = otherWriters(entry);
  const isShared = entry.isDirectory() && (entry.mode & STICKY) !== 0;
  if (writers === undefined || (isShared && isAbove)) return above;
  const fix = isShared
    ? "Give the gate a folder of its own with --state."
    : `${isAbove ? "Move the gate's files out of it, or run" : "Run"}: chmod go-w ${quote(path)}`;
  const text = `${writers} can write to ${path}, and so change what the gate allows. ${fix}`;
  return [...above, { path, text }];
}

function foreign(path: string): Problem {
  const text = `${path} belongs to another user, who can change what the gate allows. If you trust what it holds, run: sudo chown -h ${process.geteuid?.()} ${quote(path)}`;
  return { path, text };
}

function isTrusted(uid: number): boolean {
  return uid === 0 || uid === process.geteuid?.();
}

function otherWriters(stats: Stats): string | undefined {
  if (stats.mode & 0o002) return "Every user of this machine";
  return stats.mode & 0o020 && !hasPrivateGroup(stats) ? "Every member of its group" : undefined;
}

/** Root's, or the group that Linux makes for one user, who then works under a umask of 002. */
function hasPrivateGroup({ uid, gid }: Stats): boolean {
  if (gid === 0) return true;
  const users = recordsOf("/etc/passwd");
  const insiders = users
    .filter(([, , id]) => Number(id) === uid || isTrusted(Number(id)))
    .map(([name]) => name);
  const [name, , , listed = ""] =
    recordsOf("/etc/group").find(([, , id]) => Number(id) === gid) ?? [];
  const members = [
    ...listed.split(",").filter(Boolean),
    ...users.filter(([, , , primary]) => Number(primary) === gid).map(([member]) => member),
  ];
  return name !== undefined && [name, ...members].every((each) => insiders.includes(each));
}

function recordsOf(file: string): string[][] {
  const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n") : [];
  return lines.map((line) => line.split(":"));
}
