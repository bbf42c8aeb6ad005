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
import type { VerifierInit } from "@countersign/gate/definition";
import { type HostKind, type Profile, profileKeys, profileRules } from "./profiles.ts";

export interface InitOptions {
  readonly host?: readonly HostKind[];
  readonly profile: Profile;
  readonly approver: string;
  readonly yes?: boolean;
}

/** A table of the config, with the secrets that belong to it. */
export interface Section {
  readonly name: string;
  readonly values: Readonly<Record<string, string | readonly string[] | undefined>>;
  /** Each secret, by the key that is to name its file. */
  readonly secrets: Readonly<Record<string, string>>;
}

export interface ChannelSection extends Section {
  /** The approver's id there. */
  readonly user: string;
}

export interface ProofSection extends Section, Pick<VerifierInit, "nextStep"> {
  readonly title: string;
}

/** What `init` will write, from all of the answers. */
export interface Plan {
  readonly hosts: readonly HostKind[];
  readonly profile: Profile;
  readonly approver: string;
  /** Absent: a tap allows. */
  readonly proof: ProofSection | undefined;
  /** Absent: the web chat and the terminal alone. */
  readonly channel: ChannelSection | undefined;
}

/**
 * Finds out before the first question that the answers could not be saved.
 * @throws {CountersignError} CONFIG_EXISTS, CANNOT_WRITE
 */
export function assertWritable(file: string, state: string): void {
  try {
    for (const folder of [dirname(file), state])
      accessSync(nearestExisting(folder), constants.W_OK);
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
  const save = (table: string, key: string, secret: string): string => {
    const kind = key.replace("_file", "").replaceAll("_", "-");
    const path = freeName(join(secretsFolder(state), `${table}-${kind}`));
    writeFileSync(path, `${secret}\n`, { flag: "wx", mode: 0o600 });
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

function nearestExisting(folder: string): string {
  return existsSync(folder) ? folder : nearestExisting(dirname(folder));
}

function cannotWrite(error: unknown): CountersignError {
  return new CountersignError(
    "CANNOT_WRITE",
    `Nothing was written (${messageOf(error)}). Choose other places with --config and --state.`,
  );
}

const WITHOUT_PROOF = `# To take a passkey in place of a tap: add this table, set otherwise = "verify", restart the
# gate, and run \`countersign enroll NAME --passkey\`. See docs/guides/proofs.md.
# [passkeys]`;

/** The text of a first config. `save` keeps a secret, and says in which file. */
function configText(
  plan: Plan,
  save: (table: string, key: string, secret: string) => string,
): string {
  const { hosts, profile, approver, proof, channel } = plan;
  const table = ({ name, values, secrets }: Section): string => {
    const files = Object.entries(secrets).map(([key, secret]) => [key, save(name, key, secret)]);
    const lines = [...Object.entries(values), ...files].flatMap(([key, value]) =>
      value === undefined ? [] : `${key} = ${JSON.stringify(value)}`,
    );
    return [`[${name}]`, ...lines].join("\n");
  };
  const name = /^[\w-]+$/.test(approver) ? approver : JSON.stringify(approver);

  const blocks = [
    `# Countersign's config. It holds no secret, and docs/reference/config.md has every key.
# \`countersign --help\` prints where the docs folder is.
# After an edit, run \`countersign doctor\` and restart the gate.`,

    profileKeys(proof !== undefined),

    `# A call that nobody answers in this time is blocked.
timeout_seconds = 600`,

    `# For a passkey on a phone, see docs/guides/proofs.md; for agents on other machines,
# docs/guides/team.md. Off loopback the gate needs an https public_url; or, on a network
# that encrypts by itself such as a VPN, allow_http = true.
# listen = "127.0.0.1:7433"
# public_url = "https://gate.example.org"`,

    `# Who may answer. Each approver can also use the web chat: \`countersign tokens link\`.
[approvers.${name}]${channel ? `\n${channel.name} = ${JSON.stringify(channel.user)}` : ""}`,

    ...(channel ? [`# Where the cards go.\n${table(channel)}`] : []),
    proof ? table(proof) : WITHOUT_PROOF,

    `# Rules. Each step of a call takes the first that matches, so put your own here, above the rest.
# \`countersign explain -- git push\` shows which one that is.
# [[rules]]
# command = "git push"
# effect = ["destroy"]   # a forced one
# then = "deny"`,
    profileRules(profile, hosts),
  ];
  return `${blocks.join("\n\n")}\n`;
}
