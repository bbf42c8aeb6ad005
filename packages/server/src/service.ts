import { isDeepStrictEqual } from "node:util";
import { CountersignError } from "@countersign/call";
import type { Store } from "@countersign/gate";
import { Access, signInLink } from "./access.ts";
import { isLoopback } from "./address.ts";
import { approverNamed } from "./config/approver-named.ts";
import { badConfig } from "./config/parse.ts";
import { type Config, DEFAULT_LISTEN } from "./config/schema.ts";
import { configWarnings } from "./config/warnings.ts";
import { createApp } from "./http/app.ts";
import { listen } from "./http/listen.ts";
import { Lead } from "./lead.ts";
import { firstNeedOfProof, policyOf } from "./policy.ts";
import { markReal } from "./practice-mode.ts";
import type { Setup } from "./setup.ts";
import { databaseUrlOf, openStore } from "./store.ts";
import type { Parts, Term } from "./term.ts";
import { worldSettingsOf } from "./verifiers.ts";

type Optional = "rules" | "adapters" | "identities";
export type ServiceOptions = Pick<Parts, "log"> & {
  readonly [Key in Optional]?: Parts[Key] | undefined;
} & { readonly practice: boolean };

/** The rest of the config is wired into sockets and verifiers at the start. */
const RELOADABLE = [
  "rules",
  "otherwise",
  "approvers",
  "timeout_seconds",
  "trust_minutes",
  "history_days",
  "limits",
] as const;

/** A running gate with all that it holds open: the store, the channels and the port. */
export class Service {
  #config: Config;
  #closed: Promise<void> | undefined;
  /** Closed in reverse: the gate gives its last verdicts before the port and the store close. */
  readonly #opened = new AsyncDisposableStack();
  #running!: { parts: Parts; lead: Lead; url: string };

  static async start(setup: Setup, options: ServiceOptions): Promise<Service> {
    const service = new Service(setup.config);
    try {
      await service.#open(setup, options);
    } catch (error) {
      await service.close();
      throw error;
    }
    return service;
  }

  private constructor(config: Config) {
    this.#config = config;
  }

  get url(): string {
    return this.#running.url;
  }

  /** Where people open the web chat. */
  get pageUrl(): string {
    return (this.#running.parts.practice ? undefined : this.#config.public_url) ?? this.url;
  }

  get store(): Store {
    return this.#running.parts.store;
  }

  get isStandingBy(): boolean {
    return !this.#running.lead.term;
  }

  /** @throws {CountersignError} STANDBY */
  active(): Term {
    const term = (this.#running as { lead: Lead } | undefined)?.lead.term;
    if (term) return term;
    throw new CountersignError(
      "STANDBY",
      "This gate is not the active one: it is starting, stopping or standing by.",
    );
  }

  async signInLink(approver: string): Promise<string> {
    const name = approverNamed(this.#config, approver);
    return signInLink(this.store.tokens, this.pageUrl, name, !!this.#running.parts.practice);
  }

  /** @throws {CountersignError} BAD_CONFIG, and then nothing has changed */
  async reload(next: Config): Promise<void> {
    const { parts, lead } = this.#running;
    if (!parts.world && !parts.rules) assertNeedsNoProof(next, " Then restart the gate.");
    const config: Config = {
      ...this.#config,
      ...Object.fromEntries(RELOADABLE.map((key) => [key, next[key]])),
    };
    const policy = policyOf(config, parts.rules);

    this.#config = config;
    const keys = Object.keys({ ...config, ...next }) as (keyof Config)[];
    const fixed = keys.filter((key) => !isDeepStrictEqual(config[key], next[key]));
    if (fixed.length > 0)
      parts.log.warn({ keys: fixed }, "These settings change only on a restart.");
    for (const warning of configWarnings(config)) parts.log.warn({}, warning);
    await lead.term?.gate.reconfigure(policy);
    lead.term?.relay.refresh();
  }

  close(): Promise<void> {
    return (this.#closed ??= this.#opened.disposeAsync());
  }

  async #open(setup: Setup, options: ServiceOptions): Promise<void> {
    const { rules, adapters = [], identities, log } = options;
    const config = (): Config => this.#config;
    const realWorld = options.practice ? undefined : worldSettingsOf(setup.config);
    if (!options.practice && !realWorld && !rules) assertNeedsNoProof(setup.config);
    for (const warning of configWarnings(setup.config)) log.warn({}, warning);

    const store = await openStore(setup);
    this.#opened.defer(() => store.close());
    const practice = options.practice
      ? await (await import("@countersign/practice")).startPractice()
      : undefined;
    this.#opened.defer(() => practice?.close());

    const access = new Access(store.tokens, config, options.practice);
    const world = practice?.settings ?? realWorld;
    const parts: Parts = {
      config,
      store,
      access,
      practice,
      world,
      rules,
      adapters,
      identities,
      log,
    };
    const port = this.#opened.use(new AsyncDisposableStack());
    const lead = await Lead.start(parts, databaseUrlOf(setup) !== undefined);
    this.#opened.defer(() => lead.close());
    if (!practice) markReal(setup);

    const wanted = setup.config.listen;
    const address =
      practice && !isLoopback(wanted.host) ? { ...wanted, host: DEFAULT_LISTEN.host } : wanted;
    const app = createApp({
      ...parts,
      loopbackOnly: isLoopback(address.host),
      active: () => this.active(),
    });
    const { url, close } = await listen(app, address);
    port.defer(close);
    this.#running = { parts, lead, url };
  }
}

function assertNeedsNoProof(config: Config, andThen = ""): void {
  const need = firstNeedOfProof(config);
  if (need === undefined) return;
  throw badConfig(
    `${need} needs a World ID proof, and the config has no World settings. Add [world] with app_id and rp_id, ` +
      `or use "tap" to allow with a button alone, or try it with --practice.${andThen}`,
  );
}
