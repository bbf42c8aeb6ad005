import { MemoryAdapter, privateChatOf } from "../../packages/relay/test/memory-adapter.ts";

export const TRUST_MINUTES = 30;
export const PROJECT_MINUTES = 45;
export const GROUP = { id: "group", private: false };

/** The true time, whatever the system's clock says, and how long the store has kept the gate waiting. */
export const time = {
  aheadMs: 0,
  stalledMs: 0,
  now: () => Date.now() - time.aheadMs,
};

const rates = { sharedChat: { count: 2, perMs: 1000 }, overall: { count: 8, perMs: 1000 } };

/** One platform drops a repeated send, one posts it again, and one has no edits or buttons. */
export const CHANNELS = [
  { id: "keyed", chats: [GROUP], capabilities: { rates } },
  { id: "keyless", chats: [privateChatOf("ann")] },
  { id: "plain", chats: [GROUP], capabilities: { edits: false, buttons: undefined } },
];

export class Platform extends MemoryAdapter {
  /** When the gate learned of each message. Of any other, it cannot know. */
  readonly confirmed = new Map<string, number>();

  override send(chatId, message, options) {
    const key = this.id === "keyless" ? String(this.posted.length) : options.key;
    return super.send(chatId, message, { ...options, key });
  }

  confirm(messageId) {
    this.confirmed.set(messageId, time.now());
    return messageId;
  }
}

/** A verifier that presents a challenge at once, and leaves the answer to the simulation. */
export class Phone {
  readonly attempts = [];
  /** Two kinds of proof, which the same people answer. */
  readonly verifiers = {
    phone: { id: "phone", verify: (attempt) => this.verify(attempt, "phone") },
    key: { id: "key", needsEnrolment: true, verify: (attempt) => this.verify(attempt, "key") },
  };

  async verify(attempt, verifier) {
    this.attempts.push({ ...attempt, verifier });
    const link = `https://world.example/${attempt.approvalId}/${attempt.number}`;
    attempt.present({
      kind: verifier === "key" ? "open" : "scan",
      link,
      qrPng: Uint8Array.of(1),
      code: "1234",
      private: true,
    });
    await new Promise((resolve) => attempt.signal.addEventListener("abort", resolve));
  }
}
