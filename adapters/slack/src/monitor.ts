import { type AdapterPort, type Chat, messageOf } from "@countersign/renderer-sdk";
import { backoffMs, pause } from "@countersign/renderer-sdk/transport";
import type { Api } from "./api.ts";
import { appProblem, chatProblem } from "./check.ts";

const RECHECK_MS = { up: 300_000, down: 30_000 };

/** Checks the bot token and each chat from time to time, and wakes a chat that has come back. */
export class PostingMonitor {
  readonly #api: Api;
  readonly #chats: readonly Chat[];
  readonly #port: AdapterPort;
  /** By chat. */
  readonly #problems = new Map<string, string | undefined>();
  /** Chats that refused a send. Only another send shows that a workspace's rule has been lifted. */
  readonly #refused = new Set<string>();
  readonly #everyMs: typeof RECHECK_MS;
  #waiting = new AbortController();

  constructor(api: Api, chats: readonly Chat[], port: AdapterPort, everyMs = RECHECK_MS) {
    this.#everyMs = everyMs;
    this.#api = api;
    this.#chats = chats;
    this.#port = port;
  }

  /** There is reason to think that something has changed. */
  recheck(): void {
    this.#waiting.abort();
  }

  noteRefusal(chatId: string): void {
    this.#refused.add(chatId);
    this.recheck();
  }

  async run(signal: AbortSignal): Promise<void> {
    for (let failures = 0; !signal.aborted;) {
      this.#waiting = new AbortController();
      try {
        const problem = await this.#findProblem();
        this.#port.health(problem === undefined ? { state: "up" } : { state: "down", problem });
        failures = 0;
        const isWell = problem === undefined && this.#refused.size === 0;
        const cutShort = AbortSignal.any([signal, this.#waiting.signal]);
        await pause(isWell ? this.#everyMs.up : this.#everyMs.down, cutShort);
        if (!cutShort.aborted) this.#wakeRefused();
      } catch (error) {
        this.#port.health({ state: "down", problem: messageOf(error) });
        await pause(backoffMs(++failures, error), signal);
      }
    }
  }

  #wakeRefused(): void {
    for (const id of this.#refused) if (this.#problems.get(id) === undefined) this.#port.wake(id);
    this.#refused.clear();
  }

  async #findProblem(): Promise<string | undefined> {
    const ofApp = await appProblem(this.#api, await this.#api.identify());
    for (const chat of this.#chats) {
      const before = this.#problems.get(chat.id);
      const now = await chatProblem(this.#api, chat).catch(() => before);
      this.#problems.set(chat.id, now);
      if (before !== undefined && now === undefined) this.#port.wake(chat.id);
    }
    return [ofApp, ...this.#problems.values()].filter(Boolean).join(" ") || undefined;
  }
}
