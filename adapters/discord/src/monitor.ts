import type { AdapterPort } from "@countersign/renderer-sdk";
import { backoffMs, pause } from "@countersign/renderer-sdk/transport";
import { GatewayDispatchEvents as Events } from "discord-api-types/v10";
import type { Api } from "./api.ts";
import type { Chats } from "./chats.ts";
import { type Finding, getApplication, inspectApplication, inspectChat } from "./reach.ts";
import { registerCommands } from "./slash-commands.ts";

const RECHECK_MS = 60_000;
/** One change of a server's settings can be many events. */
const SETTLE_MS = 250;

const CHANGES_REACH: ReadonlySet<string> = new Set([
  Events.GuildCreate,
  Events.GuildDelete,
  Events.GuildMemberUpdate,
  Events.GuildRoleUpdate,
  Events.GuildRoleDelete,
  Events.ChannelUpdate,
  Events.ChannelDelete,
  Events.ThreadUpdate,
  Events.ThreadDelete,
]);

/** Reports whether a card would reach every chat, and registers the slash commands. */
export class Monitor {
  readonly #api: Api;
  readonly #chats: Chats;
  readonly #port: AdapterPort;
  /** By chat id; the application's own is under "". */
  readonly #findings = new Map<string, Finding | undefined>();
  #changed = new AbortController();
  #registered = false;

  constructor(api: Api, chats: Chats, port: AdapterPort) {
    this.#api = api;
    this.#chats = chats;
    this.#port = port;
  }

  notice(event: string): void {
    if (CHANGES_REACH.has(event)) this.#changed.abort();
  }

  /** Looks at the chats every minute, and whenever a server changes, until the signal aborts. */
  async run(signal: AbortSignal): Promise<void> {
    for (let failures = 0; !signal.aborted;) {
      this.#changed = new AbortController();
      const faults: unknown[] = [];
      await this.#inspect((fault) => void faults.push(fault));
      const problems = [...this.#findings.values()].flatMap((found) =>
        found?.blocks ? found.problem : [],
      );
      const problem = problems.join(" ");
      this.#port.health(problem ? { state: "down", problem } : { state: "up" });

      failures = faults.length > 0 ? failures + 1 : 0;
      if (failures > 0) await pause(backoffMs(failures, faults[0]), signal);
      else await pause(RECHECK_MS, AbortSignal.any([signal, this.#changed.signal]));
      await pause(SETTLE_MS, signal);
    }
  }

  /** Where Discord does not say, the last finding stands. */
  async #inspect(onFault: (fault: unknown) => void): Promise<void> {
    const application = await getApplication(this.#api).catch(onFault);
    if (!application) return;
    this.#findings.set("", inspectApplication(application));
    for (const { id } of this.#chats.list()) {
      try {
        const finding = await inspectChat(this.#api, this.#chats, id, application.id);
        this.#findings.set(id, finding);
        // No event says that a person takes direct messages again, so cards that wait are tried anew.
        if (!finding?.blocks) this.#port.wake(id);
      } catch (fault) {
        onFault(fault);
      }
    }
    if (this.#registered) return;
    await registerCommands(this.#api, application.id)
      .then(() => (this.#registered = true))
      .catch(onFault);
  }
}
