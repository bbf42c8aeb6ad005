// Keeps a ledger's witness up to date in a file, and has a restore settled before it does.
import { randomBytes } from "node:crypto";
import { readFile, rename, rm, writeFile } from "node:fs/promises";
import { tryParseJson } from "@countersign/call";
import PQueue from "p-queue";
import { AuditLog } from "./audit-log.ts";
import type { Connection } from "./database.ts";
import { settleRestore, type Witness, witnessOf } from "./restore.ts";

export interface WitnessOptions {
  readonly file: string;
  /** Hears what a restore has ended. */
  readonly onRestore?: ((text: string) => void) | undefined;
}

export class WitnessFile {
  readonly #db: Connection;
  readonly #options: WitnessOptions;
  readonly #queue = new PQueue({ concurrency: 1 });

  constructor(db: Connection, options: WitnessOptions) {
    this.#db = db;
    this.#options = options;
  }

  /** @throws whatever the database throws. */
  update(): Promise<void> {
    return this.#queue.add(() => this.#update());
  }

  async #update(): Promise<void> {
    const { file, onRestore } = this.#options;
    const kept = await read(file).catch(() => undefined);
    const [gate] = await this.#db.query<{ serial: number; epoch: number }>(
      "SELECT serial, epoch FROM gate",
    );
    if (!gate) return;
    const own = kept?.ledger === gate.serial ? kept : undefined;
    const settled = await settleRestore(this.#db, own);
    if (settled !== undefined) onRestore?.(settled);

    const head = await new AuditLog(this.#db).head();
    // Empty tables may stand where the real ledger is about to be restored.
    if (head.seq === 0 || head.hash === own?.head.hash || (kept && !own && gate.epoch === 0))
      return;
    const witness = await witnessOf(this.#db, gate.serial, head);
    // A full disk must not keep the ledger from opening. The next update tries again.
    await write(file, witness).catch(() => {});
  }
}

async function read(file: string): Promise<Witness | undefined> {
  return tryParseJson(await readFile(file, "utf8")) as Witness | undefined;
}

async function write(file: string, witness: Witness): Promise<void> {
  const temporary = `${file}.${randomBytes(6).toString("hex")}`;
  try {
    await writeFile(temporary, JSON.stringify(witness), { flag: "wx", mode: 0o600, flush: true });
    await rename(temporary, file);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
}
