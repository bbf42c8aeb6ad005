import { pipeline } from "node:stream/promises";
import {
  type Checkpoint,
  dateOf,
  type Notary,
  readCheckpoint,
  verifyExport,
} from "@countersign/audit";
import { CountersignError, messageOf, tryParseJson } from "@countersign/call";
import type { Store } from "@countersign/gate";
import type { KeySet } from "@countersign/receipts";
import {
  hasLedger,
  keyFileOf,
  openNotary,
  type Setup,
  withStore,
} from "@countersign/server/operator";
import type { Command } from "commander";
import { chunksOf, readKeys, readText } from "../audit/files.ts";
import { checkLedger, keyMissing } from "../audit/ledger.ts";
import { defineReceipt } from "../audit/receipt.ts";
import { type CommandContext, ownContext } from "../command-context.ts";
import { pluralize } from "../pluralize.ts";
import { withProgress } from "../progress.ts";

interface VerifyOptions {
  readonly key?: string;
  readonly checkpoint?: readonly string[];
}

export function define(audit: Command, context: CommandContext = ownContext(audit)): void {
  audit.configureHelp({ showGlobalOptions: true });
  const withNotary = async (
    use: (notary: Notary, setup: Setup) => Promise<void>,
  ): Promise<void> => {
    const setup = await context.setup();
    await withLog(setup, async (store) => {
      // A key made here would not be the one that the gate signs with.
      if (!keyFileOf(setup).exists && (await store.audit.keyIds()).length > 0) {
        throw new CountersignError(
          "BAD_KEY",
          `${keyMissing(setup)} Put it back, or start the gate here, which makes a new one.`,
        );
      }
      await use(await openNotary(setup, store), setup);
    });
  };

  audit
    .command("key")
    .description("print the public key that signs now, as a JWK")
    .option("--all", "print the set, with the keys that signed before")
    .option("--rotate", "first make a new key; what the old ones signed still verifies")
    .action(({ all, rotate }: { all?: boolean; rotate?: boolean }) =>
      withNotary(async (notary, setup) => {
        if (rotate) {
          const file = keyFileOf(setup);
          await file.rotate();
          await notary.recordKey();
          console.error(
            `The gate signs with this key from now on. Give it to each service, and copy ${file.path} to each standby.`,
          );
        }
        const { publicKeys: keys } = await notary.keys();
        console.log(JSON.stringify(all ? { keys } : keys[0]));
      }),
    );

  audit
    .command("export")
    .description("print the whole log as JSON lines, ending in a signed checkpoint")
    .action(() =>
      withNotary((notary) => pipeline(notary.export(), process.stdout, { end: false })),
    );

  audit
    .command("checkpoint")
    .description("print a signed checkpoint of the log as it is now, to keep elsewhere")
    .action(() => withNotary(async (notary) => console.log((await notary.checkpoint()).line)));

  audit
    .command("verify")
    .description(
      "check an export, or with no file the ledger and its history; exit 1 on the first bad event",
    )
    .argument("[file]", "an export, or - for stdin")
    .option("--key <file>", "the gate's public key or keys (default: those in the state folder)")
    .option(
      "--checkpoint <file>",
      "checkpoints or receipts that you kept, one a line, which the log must still hold; repeat it",
      (file, earlier?: readonly string[]) => [...(earlier ?? []), file],
    )
    .action(async (file: string | undefined, options: VerifyOptions) => {
      const setup = (): Promise<Setup> => context.setup();
      const keys =
        options.key === undefined ? await ownKeys(await setup()) : await readKeys(options.key);
      const files = options.checkpoint ?? [];
      const kept = (
        await Promise.all(
          files.map((each) => keptCheckpoints(each, needKeys(keys, "A checkpoint"))),
        )
      ).flat();
      const given = options.key === undefined ? undefined : keys;
      const summary = await withProgress(
        (events) => `Checked ${pluralize(events, "event")}…`,
        async (report) =>
          file === undefined
            ? checkLive(await setup(), given, kept, report)
            : checkExport(file, needKeys(keys, "An export"), kept, report),
      );
      console.log(summary);
    });

  defineReceipt(
    audit.command("receipt").description("check that a receipt is for a call, offline"),
  );
}

/** An older ledger's history is imported first, in case no gate has run on it since the upgrade. */
function withLog<Result>(setup: Setup, use: (store: Store) => Promise<Result>): Promise<Result> {
  if (!hasLedger(setup)) {
    throw new CountersignError(
      "STORE_UNAVAILABLE",
      `There is no ledger in ${setup.state}. Start the gate once, or name its folder with --state.`,
    );
  }
  return withStore(setup, async (store) => {
    if (await store.startAuditLog()) return use(store);
    throw new CountersignError(
      "GATE_RUNNING",
      "The audit log has not begun: the running gate is of an older version, or is still starting. Restart it, or wait.",
    );
  });
}

async function ownKeys(setup: Setup): Promise<KeySet | undefined> {
  const file = keyFileOf(setup);
  return file.exists ? (await file.keys()).publicKeys : undefined;
}

/** Anyone can write a log that verifies by a key of its own. */
function needKeys(keys: KeySet | undefined, what: string): KeySet {
  if (keys) return keys;
  throw new CountersignError(
    "BAD_KEY",
    `${what} is checked by the gate's key. Add --key, with what \`countersign audit key\` prints.`,
  );
}

async function keptCheckpoints(file: string, keys: KeySet): Promise<Checkpoint[]> {
  const text = await readText(file);
  // One checkpoint may have been laid out over several lines.
  const each = tryParseJson(text) === undefined ? text.split(/\s*\n\s*/) : [text];
  return Promise.all(each.map((line) => readCheckpoint(line, keys))).catch((error: unknown) => {
    throw new CountersignError("AUDIT_FAILED", `In ${file}: ${messageOf(error)}`);
  });
}

/** @param given Keys from a file, by which the gate's own checkpoint must verify too. */
function checkLive(
  setup: Setup,
  given: KeySet | undefined,
  kept: Checkpoint[],
  onProgress: (events: number) => void,
): Promise<string> {
  return withLog(setup, async (store) => {
    const { summary } = await checkLedger(setup, store, kept, onProgress);
    if (given && keyFileOf(setup).exists)
      await readCheckpoint((await (await openNotary(setup, store)).checkpoint()).line, given);
    return summary;
  });
}

async function checkExport(
  file: string,
  keys: KeySet,
  kept: Checkpoint[],
  onProgress: (events: number) => void,
): Promise<string> {
  const checkpoint = await verifyExport(chunksOf(file), { keys, kept, onProgress });
  const { seq, kid } = checkpoint;
  return [
    `The export's chain of ${pluralize(seq, "event")} is unbroken, up to a checkpoint that the key ${kid} signed at ${dateOf(checkpoint)}.`,
    ...(kept.length > 0
      ? [
          `It holds your ${kept.length > 1 ? `${kept.length} checkpoints, the last` : "checkpoint,"} at event ${Math.max(...kept.map((each) => each.seq))}.`,
        ]
      : []),
  ].join("\n");
}
