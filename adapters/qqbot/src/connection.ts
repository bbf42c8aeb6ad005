import { networkCode, tryParseJson } from "@countersign/renderer-sdk/transport";
import { OpCode } from "qq-guild-bot";
import { WebSocket } from "ws";
import { z } from "zod";

/** Private and group messages, taps, and mentions in guild channels. */
const INTENTS = (1 << 25) | (1 << 26) | (1 << 30);

const frame = z.object({
  op: z.enum(OpCode),
  id: z.string().optional().catch(undefined),
  s: z.number().optional().catch(undefined),
  t: z.string().optional().catch(undefined),
  d: z.unknown().optional(),
});
const hello = z.object({ heartbeat_interval: z.number().positive() });

export type Frame = z.infer<typeof frame>;

export type Ending =
  | { readonly kind: "closed"; readonly code: number }
  /** QQ moves every connection now and then. */
  | { readonly kind: "moved" }
  /** The network failed, or QQ fell silent. */
  | { readonly kind: "lost"; readonly why: string }
  | { readonly kind: "session-refused" };

export interface Connection {
  readonly url: string;
  readonly authorization: string;
  readonly resume: { readonly id: string; readonly seq: number } | undefined;
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
  dispatch(frame: Frame): void;
}

/** Logs in on one socket and keeps its heartbeat. Resolves, with the reason, once it has ended. */
export function runConnection(connection: Connection): Promise<Ending> {
  const { authorization: token, resume, signal } = connection;
  const { promise, resolve } = Promise.withResolvers<Ending>();
  const socket = new WebSocket(connection.url);
  const send = (op: OpCode, d: unknown): void => socket.send(JSON.stringify({ op, d }));
  const lose = (why: string): void => end({ kind: "lost", why });
  const onAbort = (): void => lose("stopped");
  let timer = setTimeout(() => lose("no answer to the login"), connection.timeoutMs);
  let heartbeat: NodeJS.Timeout | undefined;
  let heard = true;
  let refused = false;
  let seq = resume?.seq ?? null;

  function end(ending: Ending): void {
    clearTimeout(timer);
    clearInterval(heartbeat);
    signal.removeEventListener("abort", onAbort);
    socket.removeAllListeners("message");
    socket.terminate();
    resolve(ending);
  }

  function beat(): void {
    if (!heard) return lose("no answer to a heartbeat");
    heard = false;
    send(OpCode.HEARTBEAT, seq);
  }

  function logIn(greeting: unknown): void {
    const interval = hello.safeParse(greeting).data?.heartbeat_interval;
    if (interval === undefined || heartbeat) return;
    heartbeat = setInterval(beat, interval);
    if (resume) send(OpCode.RESUME, { token, session_id: resume.id, seq: resume.seq });
    else send(OpCode.IDENTIFY, { token, intents: INTENTS, shard: [0, 1] });
  }

  function onFrame(received: Frame): void {
    heard = true;
    switch (received.op) {
      case OpCode.HELLO:
        return logIn(received.d);
      case OpCode.DISPATCH:
        clearTimeout(timer);
        seq = received.s ?? seq;
        return connection.dispatch(received);
      case OpCode.HEARTBEAT:
        return send(OpCode.HEARTBEAT, seq);
      case OpCode.RECONNECT:
        return end({ kind: "moved" });
      case OpCode.INVALID_SESSION:
        // The close that usually follows says why, so wait a moment for it.
        refused = true;
        clearTimeout(timer);
        timer = setTimeout(() => end({ kind: "session-refused" }), 1000);
        return;
      default:
    }
  }

  signal.addEventListener("abort", onAbort);
  socket.on("error", (error) => lose(networkCode(error)));
  socket.on("close", (code) =>
    end(refused && code < 4000 ? { kind: "session-refused" } : { kind: "closed", code }),
  );
  socket.on("message", (data: Buffer) => {
    const received = frame.safeParse(tryParseJson(data.toString())).data;
    if (received) onFrame(received);
  });
  return promise;
}
