import type { AdapterPort } from "@countersign/renderer-sdk";
import { backoffMs, pause, reportingChanges } from "@countersign/renderer-sdk/transport";
import { openApi } from "./api.ts";
import { BorrowedClient } from "./borrowed-client.ts";
import { asChannelError, isLasting, temporary } from "./errors.ts";
import type { MatrixOptions } from "./options.ts";
import { OwnSync } from "./own-sync.ts";
import { Rooms } from "./rooms.ts";
import { Sender } from "./sender.ts";
import type { Session, Source } from "./session.ts";

const MAX_WARNINGS_REMEMBERED = 200;

export interface Connected {
  readonly session: Session;
  readonly source: Source;
  readonly sender: Sender;
}

/** The adapter's life from `start` to `stop`: it logs in, again if need be, and then receives. */
export class Connection {
  readonly #options: MatrixOptions;
  readonly #port: AdapterPort;
  readonly #stopping = new AbortController();
  readonly #openSource: (session: Session) => Source | Promise<Source>;
  readonly #warned = new Set<string>();
  readonly #running: Promise<void>;
  #loggingIn: Promise<Connected> | undefined;
  #rooms: Rooms | undefined;
  /** Ends the pause between tries, once a send has logged in. */
  #wake: AbortController | undefined;

  constructor(options: MatrixOptions, port: AdapterPort) {
    this.#options = options;
    this.#port = reportingChanges(port, this.#stopping.signal);
    if ("client" in options) {
      const borrowed = new BorrowedClient(options.client, this.#stopping.signal);
      this.#openSource = (session) => borrowed.attach(session);
    } else {
      this.#openSource = (session) => OwnSync.open(session, options, options.rooms);
    }
    this.#running = this.#run();
  }

  isPrivate(roomId: string): boolean {
    return this.#rooms?.wasLastSeenPrivate(roomId) ?? false;
  }

  /** Makes one try at logging in, unless one is under way or has succeeded. */
  connected(): Promise<Connected> {
    this.#loggingIn ??= this.#logIn().catch((error: unknown) => {
      this.#loggingIn = undefined;
      // It says nothing of the message that was being sent, which must not be given up.
      throw isLasting(error) ? temporary(error.message) : error;
    });
    return this.#loggingIn;
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#running;
  }

  async #run(): Promise<void> {
    const { signal } = this.#stopping;
    // A send may have logged in during our pause, and only `run` closes what that opened.
    for (let failures = 1; !signal.aborted || this.#loggingIn; failures++) {
      try {
        return await (await this.connected()).source.run();
      } catch (error) {
        this.#port.health({ state: "down", problem: asChannelError(error).message });
        const loggedIn = (this.#wake = new AbortController());
        await pause(backoffMs(failures, error), AbortSignal.any([signal, loggedIn.signal]));
      }
    }
  }

  async #logIn(): Promise<Connected> {
    const { signal } = this.#stopping;
    const port = this.#port;
    const api = await openApi(this.#options, signal);
    const account = await api.whoAmI();
    const rooms = new Rooms(api, port.state, account.userId, this.#options.rooms);
    const warn = (message: string): void => this.#warnOnce(message);
    const session: Session = { api, account, port, rooms, signal, warn, places: new Map() };
    await Promise.all(this.#options.rooms.map((roomId) => rooms.partnerIn(roomId)));
    const source = await this.#openSource(session);
    this.#rooms = rooms;
    this.#wake?.abort();
    return { session, source, sender: new Sender(session, source) };
  }

  #warnOnce(message: string): void {
    if (this.#warned.has(message)) return;
    if (this.#warned.size >= MAX_WARNINGS_REMEMBERED) this.#warned.clear();
    this.#warned.add(message);
    this.#options.warn?.(message);
  }
}
