import { randomUUID } from "node:crypto";
import { readFile, rename, writeFile } from "node:fs/promises";
import { messageOf } from "@countersign/call";
import { type AuditLog, type Confirmation, type Head, type Release } from "@countersign/gate";
import type { Receipt } from "@countersign/receipts";
import { Chain, EMPTY_HEAD, lineOf } from "./chain.ts";
import { auditFailure, type Checkpoint, readCheckpoint, signCheckpoint } from "./checkpoint.ts";
import type { KeyFile, Keys } from "./key-file.ts";

/**
 * Signs checkpoints and receipts. It keeps its latest checkpoint in a file, away from the ledger, and
 * signs only a head that an unbroken chain leads to from there: else it would vouch for a rewrite.
 */
export class Notary {
  readonly #log: AuditLog;
  readonly #keyFile: KeyFile;
  readonly #keptFile: string;
  #keptHash: string | undefined;
  /** The latest head that it has found to follow from the kept checkpoint. */
  #head: Head | undefined;
  #isNewcomer = false;

  /** @throws {CountersignError} BAD_KEY */
  static async open(log: AuditLog, keyFile: KeyFile, keptFile: string): Promise<Notary> {
    await keyFile.keys();
    return new Notary(log, keyFile, keptFile);
  }

  private constructor(log: AuditLog, keyFile: KeyFile, keptFile: string) {
    this.#log = log;
    this.#keyFile = keyFile;
    this.#keptFile = keptFile;
  }

  /**
   * Only ever what the file holds now: the key before may have been replaced because it was stolen.
   * @throws {CountersignError} BAD_KEY
   */
  keys(): Promise<Keys> {
    return this.#keyFile.keys();
  }

  /** Logs the key that signs now, once for each key. */
  async recordKey(): Promise<void> {
    const { publicKeys } = await this.keys();
    const logged = await this.#log.keyIds();
    this.#isNewcomer =
      logged.length > 0 && !publicKeys.some(({ kid = "" }) => logged.includes(kid));
    await this.#log.recordKey(publicKeys[0]);
  }

  /** Whether `recordKey` found that only keys which this file lacks had signed for the log. */
  get isNewcomer(): boolean {
    return this.#isNewcomer;
  }

  /**
   * The checkpoint that it last kept, if any.
   * @throws {CountersignError} AUDIT_FAILED
   */
  async kept(): Promise<(Checkpoint & { readonly line: string }) | undefined> {
    const line = await readFile(this.#keptFile, "utf8").catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "ENOENT") throw error;
    });
    if (line === undefined) return undefined;
    const checkpoint = await readCheckpoint(line, (await this.keys()).publicKeys).catch(
      (error: unknown) => {
        throw auditFailure(`In ${this.#keptFile}: ${messageOf(error)} ${this.wayOn}`);
      },
    );
    return { ...checkpoint, line: line.trim() };
  }

  /** Follows a failure against the kept checkpoint. */
  get wayOn(): string {
    return `If you restored a backup or replaced the key on purpose, delete ${this.#keptFile}.`;
  }

  /**
   * Resolves with a checkpoint of the log as it is now.
   * @throws {CountersignError} AUDIT_FAILED
   */
  async checkpoint(): Promise<Head & { readonly line: string }> {
    const head = await this.#checkedHead();
    return { ...head, line: await signCheckpoint(head, await this.keys()) };
  }

  async #checkedHead(): Promise<Head> {
    const kept = await this.kept();
    if (kept && !(await this.#log.holds(kept))) {
      throw auditFailure(
        `The audit log no longer has event ${kept.seq} as the gate signed it: it was rewritten, cut or rolled back. ${this.wayOn}`,
      );
    }
    return (this.#head = await (kept ? this.#headAfter(kept) : this.#log.head()));
  }

  /** The row of `known` alone shows nothing: it could be swapped once a forged head had been signed. */
  async #headAfter(known: Head): Promise<Head> {
    const chain = new Chain([], known);
    for await (const page of this.#log.events({ after: known.seq })) chain.takeRows(page);
    chain.end();
    return chain.head;
  }

  async #headForReceipt(): Promise<Head> {
    const known = this.#head;
    try {
      return (this.#head = await (known ? this.#headAfter(known) : this.#checkedHead()));
    } catch {
      return known ?? EMPTY_HEAD;
    }
  }

  /** For the active gate. It writes nothing while the log has not grown, but still checks its key. */
  async keepCheckpoint(): Promise<void> {
    await this.keys();
    const { hash } = await this.#log.head();
    if (hash === this.#keptHash) return;
    const checkpoint = await this.checkpoint();
    await writeFile(`${this.#keptFile}.new`, `${checkpoint.line}\n`, { mode: 0o600, flush: true });
    await rename(`${this.#keptFile}.new`, this.#keptFile);
    this.#keptHash = checkpoint.hash;
  }

  /**
   * The whole log as JSON lines, a page at a time. A log that fails its kept checkpoint is still
   * given, as evidence, and then with no new signature.
   * @throws {CountersignError} AUDIT_FAILED, after the last event
   */
  async *export(): AsyncGenerator<string> {
    const signing = this.checkpoint();
    const signed = await signing.catch(() => undefined);
    for await (const page of this.#log.events(signed && { upTo: signed.seq })) {
      yield `${page.map(lineOf).join("\n")}\n`;
    }
    yield `${(await signing).line}\n`;
  }

  /**
   * The call has been released, so nothing here may fail. At worst the checkpoint is an earlier one,
   * or there is no key to sign with, which `keepCheckpoint` reports.
   */
  async receipt({
    call,
    outcome,
    approval,
    allowedAt,
    grant,
    confirmations,
  }: Release): Promise<string | undefined> {
    const keys = await this.keys().catch(() => undefined);
    if (!keys) return undefined;
    const checkpoint = await this.#headForReceipt();
    const isTrust = approval === undefined;
    const claims: Omit<Receipt, "iat"> = {
      jti: randomUUID(),
      digest: call.digest,
      host: call.host,
      outcome,
      basis: isTrust
        ? "trust"
        : confirmations.some(({ kind }) => kind === "delegate")
          ? "delegate"
          : "person",
      practice: call.practice,
      approval,
      allowedAt,
      grant,
      approvers: confirmations.flatMap((each) => approverOf(each, isTrust)),
      checkpoint,
    };
    return keys.sign("receipt", claims);
  }
}

/** A signature that gave trust was for another call, so it stays out. */
function approverOf(confirmation: Confirmation, isTrust: boolean): Receipt["approvers"] {
  const { approver: name } = confirmation;
  if (confirmation.kind === "tap") return [{ name: confirmation.approver, proof: "tap" }];
  const { kind: proof, verifier, evidence } = confirmation;
  if (proof === "delegate" || name === undefined) return [];
  return [{ name, proof, verifier, ...(!isTrust && evidence?.value) }];
}
