// Acknowledges Slack's envelopes, and hands what they hold to the port, in order.
import type { AdapterPort, InputContent, PlatformClock } from "@countersign/renderer-sdk";
import { untilStored } from "@countersign/renderer-sdk/transport";
import type { Api } from "./api.ts";
import { changedChannel, type Envelope, type Heard, readEnvelope } from "./envelopes.ts";
import { reasonModal } from "./reason-modal.ts";
import type { Sender } from "./sender.ts";

const NOT_STORED = "Input from Slack could not be stored, and waits. Check the gate's storage.";

interface InboxOptions {
  readonly api: Api;
  readonly sender: Sender;
  readonly clock: PlatformClock;
  readonly port: AdapterPort;
  readonly signal: AbortSignal;
  readonly onChannelChanged: (channel: string) => void;
}

export class Inbox {
  readonly #options: InboxOptions;
  #queue = Promise.resolve(true);

  constructor(options: InboxOptions) {
    this.#options = options;
  }

  /** Never rejects. */
  async take(envelope: Envelope, bot: string): Promise<void> {
    // On a socket that has closed, there is nobody to tell.
    const acknowledge = (): Promise<void> => envelope.ack().catch(() => {});
    // Slack repeats an event until it is acknowledged, so that waits for the commit. It repeats
    // nothing else, and shows the person an error after three seconds.
    const isRepeated = envelope.type === "events_api";
    if (!isRepeated) void acknowledge();

    const changed = changedChannel(envelope, bot);
    if (changed !== undefined) this.#options.onChannelChanged(changed);
    const heard = readEnvelope(envelope, bot);
    if (heard?.form && (await this.#openForm(heard.form))) return;
    const isDone = !heard || (await this.#store(heard));
    if (isRepeated && isDone) await acknowledge();
  }

  /** A trigger lasts three seconds, so this waits behind no other input. */
  #openForm({ trigger, deny, locale }: NonNullable<Heard["form"]>): Promise<boolean> {
    const payload = { trigger_id: trigger, view: reasonModal(deny, locale) };
    return this.#options.api.call("views.open", payload).then(
      () => true,
      () => false,
    );
  }

  #store({ input, time, origin }: Heard): Promise<boolean> {
    const { sender, clock, port } = this.#options;
    // Slack dates no slash command and no form, and either may have to wait here.
    const sentAt = clock.toLocal(time) ?? Date.now();
    const store = (): Promise<unknown> => {
      const receipt = port.receive({ ...input, content: this.#withSentId(input.content), sentAt });
      sender.expectAnswers(input.id, origin, receipt);
      return receipt;
    };
    return (this.#queue = this.#queue.then(() =>
      untilStored(this.#options, store, () => NOT_STORED),
    ));
  }

  #withSentId(content: InputContent): InputContent {
    if (content.kind !== "text" || content.messageId === undefined) return content;
    return { ...content, messageId: this.#options.sender.idOf(content.messageId) };
  }
}
