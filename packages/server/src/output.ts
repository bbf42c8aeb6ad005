import { destination } from "pino";

/** Some four thousand lines. */
const BUFFER_BYTES = 512 * 1024;
/** A pipe takes this much whole or not at all, so the other output cannot land inside a line. */
const ATOMIC_WRITE_BYTES = 4096;
const RETRY_MS = 100;
const EXIT_WAIT_MS = 1000;
const EXIT_RETRY_MS = 2;

/** One for the process, so that two stalled outputs hold up its end no longer than one. */
let exitDeadline: number | undefined;

/**
 * Standard output or error, for a process that must keep serving whatever becomes of its reader.
 * Text that cannot be written now waits in a bounded buffer, and what does not fit is dropped.
 *
 * Writes are synchronous, on a descriptor that does not block. pino's asynchronous mode would lose
 * the write in flight at a crash, and its flush at exit never gives up on a stalled pipe or a full
 * disk. `process.stderr` has no bound, and loses its backlog at a crash.
 */
export class Output {
  readonly #sink: ReturnType<typeof destination>;
  readonly #onLoss: ((dropped: number) => void) | undefined;
  #retry: NodeJS.Timeout | undefined;
  #dropped = 0;
  #reported = 0;

  /** `onLoss` hears how many writes were dropped, once the reader has caught up. */
  constructor(name: "stdout" | "stderr", onLoss?: (dropped: number) => void) {
    this.#onLoss = onLoss;
    // Node makes a pipe non-blocking when it first opens this stream. In a worker it has no `fd`.
    const { fd = name === "stdout" ? 1 : 2 } = process[name] as { fd?: number };
    this.#sink = destination({
      dest: fd,
      sync: true,
      maxLength: BUFFER_BYTES,
      maxWrite: ATOMIC_WRITE_BYTES,
      // The default sleeps and tries again, for ever. This way a full pipe is an error like any other.
      retryEAGAIN: () => false,
    });
    // pino's own listener would discard all later lines after EPIPE, though a reader may come back.
    this.#sink.removeAllListeners("error");
    this.#sink.on("error", () => this.#retryLater());
    this.#sink.on("drop", () => {
      this.#dropped += 1;
      this.#retryLater();
    });
    process.on("exit", () => this.flushBeforeExit());
  }

  get dropped(): number {
    return this.#dropped;
  }

  write(text: string): void {
    this.#sink.write(text);
  }

  /** Blocks until the buffer is written, for a second at most. */
  flushBeforeExit(): void {
    exitDeadline ??= performance.now() + EXIT_WAIT_MS;
    this.#writeBacklog();
    while (this.#retry && performance.now() < exitDeadline) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, EXIT_RETRY_MS);
      this.#writeBacklog();
    }
  }

  #retryLater(): void {
    this.#retry ??= setTimeout(() => this.#writeBacklog(), RETRY_MS).unref();
  }

  #writeBacklog(): void {
    if (!this.#retry) return;
    clearTimeout(this.#retry);
    this.#retry = undefined;
    // The sink tries its buffer only on a write, and a failure sets `#retry` again.
    this.#sink.write("");
    const unreported = this.#dropped - this.#reported;
    if (this.#retry || unreported === 0) return;
    this.#reported = this.#dropped;
    this.#onLoss?.(unreported);
  }
}

/**
 * Node keeps a terminal blocking, so Ctrl-S would stop the whole process, and it has no public
 * switch for that. libuv has reopened the terminal, so the shell's own descriptor stays as it is.
 */
export function unblockTerminal(): void {
  for (const stream of [process.stdout, process.stderr]) {
    type WithHandle = { _handle?: { setBlocking?(blocking: boolean): void } };
    if (stream.isTTY) (stream as WithHandle)._handle?.setBlocking?.(false);
  }
}
