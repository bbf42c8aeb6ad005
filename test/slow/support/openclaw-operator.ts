import { randomUUID } from "node:crypto";

// oxlint-disable-next-line typescript/no-explicit-any -- whatever JSON the gateway sent
type Frame = any;

/** An admin's WebSocket to the gateway, which sees OpenClaw's own approvals. */
export async function connectOperator(port: number, token: string) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}`);
  const waiting = new Map<string, PromiseWithResolvers<Frame>>();
  const events: { event: string; payload: Frame }[] = [];
  const challenged = Promise.withResolvers<void>();

  socket.addEventListener("message", ({ data }) => {
    const frame = JSON.parse(data);
    if (frame.event === "connect.challenge") challenged.resolve();
    if (frame.type === "event") events.push(frame);
    else if (frame.ok) waiting.get(frame.id)?.resolve(frame.payload);
    else waiting.get(frame.id)?.reject(new Error(frame.error?.message));
  });
  socket.addEventListener("close", () => {
    for (const { reject } of [challenged, ...waiting.values()]) reject(new Error("Disconnected."));
  });

  function request(method: string, params: object = {}): Promise<Frame> {
    const id = randomUUID();
    const answer = Promise.withResolvers<Frame>();
    waiting.set(id, answer);
    socket.send(JSON.stringify({ type: "req", id, method, params }));
    return answer.promise;
  }

  await challenged.promise;
  await request("connect", {
    minProtocol: 4,
    maxProtocol: 4,
    client: { id: "gateway-client", version: "0.0.0", platform: "linux", mode: "backend" },
    role: "operator",
    scopes: ["operator.admin"],
    caps: ["approvals"],
    auth: { token },
  });

  return {
    request,
    /** The payloads of every event of this name so far. */
    seen: (name: string) => events.filter(({ event }) => event === name).map((e) => e.payload),
    say: (sessionKey: string, message: string) =>
      request("chat.send", { sessionKey, message, idempotencyKey: randomUUID() }),
    close: () => socket.close(),
  };
}
