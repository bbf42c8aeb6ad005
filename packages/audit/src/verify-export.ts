import type { KeySet } from "@countersign/receipts";
import { Chain } from "./chain.ts";
import {
  auditFailure,
  type Checkpoint,
  CHECKPOINT_START,
  ownKeyOf,
  readCheckpoint,
} from "./checkpoint.ts";

const MAX_LINE_BYTES = 1024 * 1024;
const BYTE_ORDER_MARK = Buffer.from("\uFEFF");
const [LINE_FEED, CARRIAGE_RETURN, SPACE] = [10, 13, 32];
/** An event's line starts with its hash, so this letter tells the checkpoint's from the rest. */
const CHECKPOINT_LETTER = CHECKPOINT_START.charCodeAt(2);

export interface ExportOptions {
  readonly keys: KeySet;
  readonly kept: readonly Checkpoint[];
  readonly onProgress?: (events: number) => void;
}

/**
 * Checks an export as it streams by. Resolves with its checkpoint.
 * @throws {CountersignError} AUDIT_FAILED, naming the first bad event
 */
export async function verifyExport(
  chunks: AsyncIterable<Buffer>,
  { keys, kept, onProgress }: ExportOptions,
): Promise<Checkpoint & { readonly kid: string | undefined }> {
  const chain = new Chain(kept);
  let last: string | undefined;
  let isEmpty = true;

  function take(bytes: Buffer, start: number, end: number): void {
    const hasMark = isEmpty && bytes.subarray(start, start + 3).equals(BYTE_ORDER_MARK);
    const from = hasMark ? start + 3 : start;
    const to = bytes[end - 1] === CARRIAGE_RETURN ? end - 1 : end;
    if (to <= from || (bytes[from] === SPACE && !bytes.toString("latin1", from, to).trim())) return;
    if (isEmpty && bytes.subarray(from, from + 4).includes(0))
      throw auditFailure("The file is not UTF-8 text. Save the export as UTF-8.");
    isEmpty = false;
    if (last !== undefined)
      throw auditFailure(
        `There are lines after the checkpoint, which follows event ${chain.head.seq}.`,
      );
    const line = bytes[from + 2] === CHECKPOINT_LETTER ? bytes.toString("utf8", from, to) : "";
    if (line.startsWith(CHECKPOINT_START)) last = line;
    else chain.take(bytes, from, to);
  }

  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    // Only the line that spans two chunks is copied.
    let from = chunk.indexOf(LINE_FEED) + 1;
    rest = Buffer.concat([rest, from === 0 ? chunk : chunk.subarray(0, from - 1)]);
    if (rest.length > MAX_LINE_BYTES)
      throw auditFailure(
        `Line ${chain.head.seq + 1} is over 1 MiB, which no event is: this is no export, or it is damaged.`,
      );
    if (from === 0) continue;
    take(rest, 0, rest.length);
    for (let to; (to = chunk.indexOf(LINE_FEED, from)) >= 0; from = to + 1) take(chunk, from, to);
    rest = chunk.subarray(from);
    onProgress?.(chain.head.seq);
  }
  take(rest, 0, rest.length);

  if (isEmpty) throw auditFailure("The file is empty. `countersign audit export` writes one.");
  if (last === undefined) {
    chain.end();
    throw auditFailure(`The export's tail was cut: no checkpoint follows event ${chain.head.seq}.`);
  }
  const own = await ownKeyOf(last);
  if (!own) throw auditFailure("The checkpoint at the export's end is damaged.");
  const checkpoint = await readCheckpoint(last, keys);
  chain.end(checkpoint);
  return { ...checkpoint, kid: own.kid };
}
