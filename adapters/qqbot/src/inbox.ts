import { setTimeout as sleep } from "node:timers/promises";
import type { AdapterPort, Input, Receipt } from "@countersign/renderer-sdk";
import { untilStored } from "@countersign/renderer-sdk/transport";
import type { Api } from "./api.ts";
import { type QqEvent, readEvent } from "./events.ts";
import type { Consumer } from "./gateway.ts";
import type { People } from "./people.ts";
import { chatAt } from "./place.ts";
import type { Sender } from "./sender.ts";

/** QQ waits 3 seconds for a tap's acknowledgement. Half of that is left for the network. */
const ACKNOWLEDGE_BY_MS = 1500;
const NOT_STORED = "Input from QQ could not be stored, and waits. Check the gate's storage.";

const ACK_CODE = { done: 0, failed: 1, stale: 3, forbidden: 4 };

interface Parts {
  readonly api: Api;
  readonly port: AdapterPort;
  readonly sender: Sender;
  readonly people: People;
  readonly signal: AbortSignal;
}

type InputEvent = Extract<QqEvent, { kind: "input" }>;

/** Hands input to the port in the order in which it came, and acknowledges taps in time. */
export function createInbox({ api, port, sender, people, signal }: Parts): Consumer {
  let committed = Promise.resolve();

  /** Offers the input until it is stored, and reports how each offer went. */
  async function commit(input: Input, report: (receipt: Receipt) => void): Promise<void> {
    const store = (): Promise<void> =>
      port.receive(input).then(report, (error: unknown) => {
        report({ status: "failed" });
        throw error;
      });
    // Rejecting keeps the cursor from moving past input that was never stored.
    if (!(await untilStored({ port, signal }, store, () => NOT_STORED))) throw signal.reason;
  }

  async function acknowledge(tap: InputEvent, receipt: Promise<Receipt>): Promise<void> {
    // When the gate is slow, "done" says only that the tap arrived. Its result follows as a message.
    const arrived = sleep(ACKNOWLEDGE_BY_MS, { status: "done" } as const, { signal, ref: false });
    const { status } = await Promise.race([receipt, arrived]);
    if (status === "ignored") return;
    await api.call("PUT", `/interactions/${encodeURIComponent(tap.id)}`, {
      code: ACK_CODE[status],
    });
  }

  function take(event: InputEvent): void {
    const { id, place, senderId, content, replyTo } = event;
    if (replyTo) sender.windows.open(place, replyTo, id);
    people.saw(place, senderId);
    const input: Input = {
      id,
      chat: chatAt(place),
      senderId,
      content: content.messageId
        ? { ...content, messageId: sender.idOf(content.messageId) }
        : content,
    };
    const receipt = Promise.withResolvers<Receipt>();
    committed = committed.then(() => commit(input, receipt.resolve));
    // A lost acknowledgement leaves a spinner on one button. The decision stands regardless.
    if (content.kind === "button") acknowledge(event, receipt.promise).catch(() => {});
  }

  return (frame, bot) => {
    const event = readEvent(frame, bot);
    if (event?.kind === "input") take(event);
    if (event?.kind === "welcome") {
      if (event.replyTo) sender.windows.open(event.place, event.replyTo);
      if (event.place.scene === "user") people.saw(event.place, event.place.id);
      port.wake(chatAt(event.place).id);
    }
    return committed;
  };
}
