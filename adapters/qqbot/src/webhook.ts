// QQ's webhook, the other way in which events arrive. Its address is set in QQ's console.
import { hash } from "node:crypto";
import { type AdapterPort, messageOf } from "@countersign/renderer-sdk";
import { backoffMs, pause, readRequest, within } from "@countersign/renderer-sdk/transport";
import QuickLRU from "quick-lru";
import type { Api } from "./api.ts";
import { fetchProfile } from "./check.ts";
import { type Bot, type Frame, type Inbox, readFrame } from "./inbox.ts";
import { Signer } from "./signer.ts";

const OP = { dispatch: 0, heartbeat: 1, heartbeatAck: 11, callbackAck: 12, addressCheck: 13 };

/** Many times the longest message with its quotation. */
const MAX_BODY_BYTES = 256 * 1024;
/** QQ names no limit. Its retries come well within this, and a recorded request dies with it. */
const MAX_AGE_MS = 10 * 60_000;
const CLOCK_CHECK_EVERY_MS = 60_000;
/** At least this many are kept, and at most twice as many. */
const EVENTS_REMEMBERED = 10_000;
/** After this, QQ is asked to try again. The event stays in line meanwhile. */
const COMMIT_WAIT_MS = 2500;

const BAD_SIGNATURE =
  "A request to QQ's webhook had no valid signature, and was refused. If QQ sent it, check the AppSecret, and that your proxy passes the body and the X-Signature headers unchanged.";
const TOO_OLD =
  "A request to QQ's webhook was signed over ten minutes ago, and was refused. If QQ has just sent it, check this machine's clock.";

/** Stands for the bot until QQ has named it. No id or name holds a line break. */
const UNNAMED_BOT: Bot = { id: "\n", username: "\n" };

/** One run of the adapter, from `start` to `stop`. */
interface Session {
  readonly inbox: Inbox;
  readonly signal: AbortSignal;
  /** Whether each event was committed, by its id. */
  readonly events: QuickLRU<string, Promise<boolean>>;
  bot: Bot;
}

export class Webhook {
  readonly #api: Api;
  readonly #signer: Signer;
  readonly #warn: (message: string) => void;
  readonly #warned = new Set<string>();
  #session: Session | undefined;
  #clockCheck: { readonly at: number; readonly done: Promise<unknown> } | undefined;

  constructor(api: Api, secret: string, warn: (message: string) => void) {
    this.#api = api;
    this.#signer = new Signer(secret);
    this.#warn = warn;
  }

  /** Takes events until `signal` aborts. Resolves once the bot has logged in, which sending needs. */
  async run(port: AdapterPort, inbox: Inbox, signal: AbortSignal): Promise<void> {
    const events = new QuickLRU<string, Promise<boolean>>({ maxSize: EVENTS_REMEMBERED });
    const session: Session = (this.#session = { inbox, signal, events, bot: UNNAMED_BOT });
    for (let failures = 1; !signal.aborted; failures++) {
      try {
        const { id, name } = await fetchProfile(this.#api);
        session.bot = { id, username: name };
        return port.health({ state: "up" });
      } catch (error) {
        port.health({ state: "down", problem: messageOf(error) });
        await pause(backoffMs(failures, error), signal);
      }
    }
  }

  async answer(request: Request): Promise<Response> {
    if (request.method !== "POST") {
      return new Response(null, { status: 405, headers: { allow: "POST" } });
    }
    const body = await readBody(request);
    if (body instanceof Response) return body;
    const frame = readFrame(body);
    // QQ's own example of this request has no signature.
    if (frame?.op === OP.addressCheck) {
      const answer = this.#signer.answerCheck(frame.d);
      return answer ? Response.json(answer) : new Response(null, { status: 400 });
    }

    const signedAt = this.#signer.signedAt(request.headers, body);
    if (signedAt === undefined) return this.#refuse(BAD_SIGNATURE);
    if (!(await this.#isFresh(signedAt))) return this.#refuse(TOO_OLD);
    if (!frame) return new Response(null, { status: 400 });
    if (frame.op === OP.heartbeat) return Response.json({ op: OP.heartbeatAck, d: frame.d });
    const isTaken = frame.op !== OP.dispatch || (await this.#commit(frame, body));
    return Response.json({ op: OP.callbackAck, d: isTaken ? 0 : 1 });
  }

  /** Reads QQ's clock again before it says no, since this machine's may have been set meanwhile. */
  async #isFresh(signedAt: number): Promise<boolean> {
    const isFresh = (): boolean =>
      Date.now() - (this.#api.clock.toLocal(signedAt) ?? 0) <= MAX_AGE_MS;
    if (isFresh()) return true;
    const at = performance.now();
    if (!this.#clockCheck || at - this.#clockCheck.at > CLOCK_CHECK_EVERY_MS) {
      this.#clockCheck = { at, done: fetchProfile(this.#api).catch(() => {}) };
    }
    await this.#clockCheck.done;
    return isFresh();
  }

  /** Hands an event on once, however often it comes, and says whether it is committed. */
  async #commit(frame: Frame, body: Buffer): Promise<boolean> {
    const session = this.#session;
    if (!session || session.signal.aborted) return false;
    const { inbox, events, bot } = session;
    // A Deny needs no login, except in a guild, where only the bot's id shows that it is for us.
    if (bot === UNNAMED_BOT && frame.t === "AT_MESSAGE_CREATE") return false;
    const id = frame.id || hash("sha256", body);
    const committed =
      events.get(id) ??
      inbox(frame, bot).then(
        () => true,
        () => false,
      );
    events.set(id, committed);
    return (await within(COMMIT_WAIT_MS, committed)) ?? false;
  }

  /** Anyone can cause this, so it leaves the channel's health alone, and is logged only once. */
  #refuse(warning: string): Response {
    if (!this.#warned.has(warning)) this.#warn(warning);
    this.#warned.add(warning);
    return new Response(null, { status: 401 });
  }
}

/** The bytes as they were signed, or the refusal. It never reads far past the limit. */
function readBody(request: Request): Promise<Buffer | Response> {
  return readRequest(request, MAX_BODY_BYTES).then(
    (body) => body ?? new Response(null, { status: 413 }),
    () => new Response(null, { status: 400 }),
  );
}
