import { rmSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Ask, CountersignError, isLoopback, messageOf, type Verdict } from "@countersign/call";
import type { AskOptions, Store } from "@countersign/gate";
import { enrolledApprovers } from "@countersign/world";
import { quote } from "shlex";
import { Access, signInLink } from "./access.ts";
import { plainHttpRefusal } from "./address.ts";
import { approverNamed } from "./config/approver-named.ts";
import { badConfig } from "./config/parse.ts";
import { type Config, DEFAULT_LISTEN } from "./config/schema.ts";
import { configWarnings } from "./config/warnings.ts";
import { createApp } from "./http/app.ts";
import { listen } from "./http/listen.ts";
import { Lead } from "./lead.ts";
import { securePermissions } from "./permissions.ts";
import { firstNeedOfProof, policyOf } from "./policy.ts";
import type { Setup } from "./setup.ts";
import { STATE_FILES } from "./state-folder.ts";
import { databaseUrlOf, leaveTrace, openLedger } from "./store.ts";
import type { Parts, Term } from "./term.ts";
import { worldSettingsOf } from "./verifiers.ts";

type Optional = "rules" | "adapters" | "identities";
export type ServiceOptions = Pick<Parts, "log"> & {
  readonly [Key in Optional]?: Parts[Key] | undefined;
} & {
  readonly practice: boolean;
  /** What a person types to enrol that approver. */
  readonly enrollCommand?: ((approver: string) => string) | undefined;
};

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
  readonly #setup: Setup;
  readonly #options: ServiceOptions;
  #config: Config;
  /** One at a time, so that an approver's return cannot overtake their removal. */
  #reloading = Promise.resolve();
  #closed: Promise<void> | undefined;
  /** Closed in reverse: the gate gives its last verdicts before the port and the store close. */
  readonly #opened = new AsyncDisposableStack();
  #running!: { parts: Parts; lead: Lead; url: string };

  static async start(setup: Setup, options: ServiceOptions): Promise<Service> {
    const service = new Service(setup, options);
    try {
      await service.#open(setup, options);
    } catch (error) {
      await service.close();
      throw error;
    }
    return service;
  }

  private constructor(setup: Setup, options: ServiceOptions) {
    this.#setup = setup;
    this.#options = options;
    this.#config = setup.config;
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

  /** @throws {CountersignError} STANDBY, LEDGER_LOST */
  active(): Term {
    const lead = (this.#running as { lead: Lead } | undefined)?.lead;
    const term = lead?.term;
    if (term) return term;
    if (lead?.lost) throw lead.lost.error;
    throw new CountersignError(
      "STANDBY",
      "This gate is not the active one: it is starting, stopping or standing by.",
    );
  }

  /**
   * A lost ledger is a verdict that says so, as any other fault of the store is.
   * @throws {CountersignError} STANDBY, and for an ask that is not valid
   */
  async ask(host: string, ask: Ask, options?: AskOptions): Promise<Verdict> {
    const { lead } = this.#running;
    const gate = lead.term?.gate ?? lead.lost?.gate ?? this.active().gate;
    const verdict = await gate.ask(host, ask, options);
    const isFault = verdict.outcome === "refused" || verdict.outcome === "cancelled";
    return isFault && lead.lost ? { ...verdict, reason: lead.lost.error.message } : verdict;
  }

  async signInLink(approver: string): Promise<string> {
    const name = approverNamed(this.#config, approver);
    return signInLink(this.store.tokens, this.pageUrl, name, !!this.#running.parts.practice);
  }

  /** @throws {CountersignError} BAD_CONFIG or UNSAFE_PERMISSIONS, and then nothing has changed */
  reload(config: Config): Promise<void> {
    const reloaded = this.#reloading.then(() => this.#reload(config));
    this.#reloading = reloaded.catch(() => {});
    return reloaded;
  }

  async #reload(next: Config): Promise<void> {
    const { parts, lead } = this.#running;
    if (!parts.world && !parts.rules) assertNeedsNoProof(next, " Then restart the gate.");
    const config: Config = {
      ...this.#config,
      ...Object.fromEntries(RELOADABLE.map((key) => [key, next[key]])),
    };
    const policy = policyOf(config, parts.rules);
    securePermissions({ ...this.#setup, config }, parts.log);
    await parts.access.catchUp(config);

    this.#config = config;
    const keys = Object.keys({ ...config, ...next }) as (keyof Config)[];
    const fixed = keys.filter((key) => !isDeepStrictEqual(config[key], next[key]));
    if (fixed.length > 0)
      parts.log.warn({ keys: fixed }, "These settings change only on a restart.");
    for (const warning of configWarnings(config)) parts.log.warn({}, warning);
    await lead.term?.gate.reconfigure(policy);
    lead.term?.relay.refresh();
    try {
      if (lead.term) await parts.access.endTokensOfRemoved(config);
      await this.#nameUnenrolled();
    } catch (error) {
      parts.log.error({ cause: messageOf(error) }, "The store failed during the reload.");
    }
  }

  close(): Promise<void> {
    return (this.#closed ??= this.#opened.disposeAsync());
  }

  async #open(setup: Setup, options: ServiceOptions): Promise<void> {
    const { rules, adapters = [], identities, log } = options;
    const config = (): Config => this.#config;
    const refusal = options.practice ? undefined : plainHttpRefusal(setup.config);
    if (refusal !== undefined) throw badConfig(refusal);
    securePermissions(setup, log);
    const realWorld = options.practice ? undefined : worldSettingsOf(setup.config);
    if (!options.practice && !realWorld && !rules) assertNeedsNoProof(setup.config);
    for (const warning of configWarnings(setup.config)) log.warn({}, warning);

    const { store, db, isNew } = await openLedger(setup);
    this.#opened.defer(() => store.close());
    if (isNew) log.info({ state: setup.state }, "Started a new, empty ledger.");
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
    const lead = await Lead.start(parts, db, databaseUrlOf(setup) !== undefined);
    this.#opened.defer(() => lead.close());
    if (!practice) {
      leaveTrace(setup, STATE_FILES.wasReal);
      // While it is there, commands take the gate for a practice one.
      rmSync(join(setup.state, STATE_FILES.practiceToken), { force: true });
    }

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
    await this.#nameUnenrolled();
  }

  async #nameUnenrolled(): Promise<void> {
    const { store, world, practice, rules, log } = this.#running.parts;
    if (!world || practice || (!rules && firstNeedOfProof(this.#config) === undefined)) return;
    const { state } = this.#setup;
    const { enrollCommand = (name) => `countersign enroll ${name} --state ${quote(state)}` } =
      this.#options;
    const enrolled = await enrolledApprovers(store.memory("world", { practice: false }));
    for (const approver of Object.keys(this.#config.approvers)) {
      if (enrolled.includes(approver)) continue;
      log.warn(
        { approver },
        `${approver} has not enrolled, so any verified human's proof counts for them. Run: ${enrollCommand(approver)}`,
      );
    }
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
