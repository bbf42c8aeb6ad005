import { backoffMs, pause } from "@countersign/renderer-sdk/transport";
import { deliver } from "./deliver.ts";
import { asChannelError, isLasting } from "./errors.ts";
import type { StrippedEvent } from "./events.ts";
import { Invitations } from "./invitations.ts";
import type { ClientCrypto, MatrixLogin } from "./options.ts";
import { SealedEvents } from "./sealed-events.ts";
import type { Session, Source } from "./session.ts";
import { afterJoining, type Batch, fetchBatch, timelineSince } from "./sync.ts";

/** Keeps a server that will not hold a long poll from being asked in a tight loop. */
const IDLE_PAUSE_MS = 100;

/** Receives for the bot's own login. The SDK's loop skips gaps and waits for no listener. */
export class OwnSync implements Source {
  readonly #session: Session;
  readonly #configured: readonly string[];
  readonly #invitations: Invitations;
  readonly #sealed: SealedEvents;
  readonly #cursorKey: string;
  #since: string | undefined;

  /** Resolves with a cursor in hand, so that no answer to a card can be taken for history. */
  static async open(
    session: Session,
    login: MatrixLogin,
    configured: readonly string[],
  ): Promise<OwnSync> {
    const sync = new OwnSync(session, login, configured);
    try {
      await sync.#invitations.joinConfigured();
      sync.#since = await session.port.state.get(sync.#cursorKey);
      if (sync.#since === undefined) await sync.#turn(false);
      return sync;
    } catch (error) {
      await sync.#sealed.close();
      throw error;
    }
  }

  private constructor(session: Session, login: MatrixLogin, configured: readonly string[]) {
    this.#session = session;
    this.#configured = configured;
    this.#invitations = new Invitations(session, configured, () => login.approvers ?? []);
    this.#sealed = new SealedEvents(session, login);
    this.#cursorKey = `sync:${session.account.userId}`;
  }

  crypto(): Promise<ClientCrypto> {
    return this.#sealed.encryption();
  }

  async run(): Promise<void> {
    const { port, signal } = this.#session;
    for (let failures = 0, connected = false; !signal.aborted;) {
      try {
        // Without the long poll, a connection shows as good the moment that it is.
        const problem = await this.#turn(connected);
        port.health(problem === undefined ? { state: "up" } : { state: "down", problem });
        [failures, connected] = [0, true];
      } catch (error) {
        if (signal.aborted) break;
        port.health({ state: "down", problem: asChannelError(error).message });
        [failures, connected] = [failures + 1, false];
        await pause(backoffMs(failures, error), signal);
      }
    }
    await this.#sealed.close();
  }

  /** The cursor moves only when every key and every input in the batch is stored. */
  async #turn(wait: boolean): Promise<string | undefined> {
    const { api, account, port } = this.#session;
    const batch = await this.#fetch(wait);
    const problem = await this.#sealed.receive(batch, await this.#readState(batch));
    // After the bot's keys are published, so that the first message to it can be read.
    this.#invitations.answerWaiting();

    for (const [roomId, room] of Object.entries(batch.rooms.join)) {
      if (this.#since === undefined) break;
      const events = await timelineSince(api, roomId, room, this.#since);
      for (const event of afterJoining(events, account.userId)) {
        if (event.type === "m.room.encrypted") await this.#sealed.deliver(roomId, event);
        else await deliver(this.#session, roomId, event);
      }
    }
    if (batch.next_batch !== this.#since) await port.state.set(this.#cursorKey, batch.next_batch);
    else if (wait) await pause(IDLE_PAUSE_MS, this.#session.signal);
    this.#since = batch.next_batch;
    return problem;
  }

  async #fetch(wait: boolean): Promise<Batch> {
    const { api, warn } = this.#session;
    try {
      return await fetchBatch(api, this.#since, wait);
    } catch (error) {
      // As after the homeserver was restored from a backup.
      if (this.#since === undefined || !isLasting(error) || error.fault.kind !== "rejected")
        throw error;
      const fresh = await fetchBatch(api, undefined, false);
      warn("The homeserver refused the stored sync position. What was said meanwhile is skipped.");
      this.#since = undefined;
      return fresh;
    }
  }

  /** Says whether the batch shows an encrypted room that the bot is in, or is about to join. */
  async #readState({ rooms: { join, invite } }: Batch): Promise<boolean> {
    let encrypted = false;
    for (const [roomId, { invite_state: state }] of Object.entries(invite)) {
      if (!this.#invitations.consider(roomId, state.events)) continue;
      encrypted ||= state.events.some(({ type }) => type === "m.room.encryption");
    }
    for (const [roomId, { state, timeline }] of Object.entries(join)) {
      const changes = [...state.events, ...timeline.events].filter(
        (e) => e.state_key !== undefined,
      );
      for (const event of changes) {
        if (await this.#session.rooms.observe(roomId, event)) encrypted = true;
      }
      if (changes.length > 0 && this.#configured.includes(roomId))
        await this.#changed(roomId, changes);
    }
    return encrypted;
  }

  async #changed(roomId: string, changes: readonly StrippedEvent[]): Promise<void> {
    const { rooms, port, warn } = this.#session;
    await rooms.partnerIn(roomId);
    port.wake(roomId);
    const successor = changes.find(({ type }) => type === "m.room.tombstone")?.content;
    if (successor) {
      const next = JSON.stringify(successor.replacement_room);
      warn(`${roomId} was upgraded. Invite the bot to ${next}, and put that id in matrix.rooms.`);
    }
  }
}
