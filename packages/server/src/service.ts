import { rmSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Ask, CountersignError, isLoopback, messageOf, type Verdict } from "@countersign/call";
import { problemWithProxy } from "@countersign/call/network";
import type { AskOptions, Store } from "@countersign/gate";
import { quote } from "shlex";
import { Access, signInLink } from "./access.ts";
import type { ActiveGate, GateDependencies } from "./active-gate.ts";
import { keepWitness, openNotary } from "./audit.ts";
import {
  approverNamed,
  configWarnings,
  missingApprovers,
  missingProof,
  needsProof,
  plainHttpRefusal,
} from "./config/checks.ts";
import { badConfig, type Setup } from "./config/load.ts";
import { type Config, DEFAULT_LISTEN, policyOf } from "./config/schema.ts";
import { checkEnrolments, credentialsOf, endEnrolmentsOfRemoved } from "./enrolments.ts";
import { createApp, listen } from "./http/app.ts";
import { LeaderElection } from "./leader-election.ts";
import { Metrics } from "./metrics.ts";
import { securePermissions } from "./permissions.ts";
import { databaseUrlOf, openLedger, STATE_FILES, writeMarker } from "./state-folder.ts";
import { openVerifiers, type VerifierSite } from "./verifiers.ts";

type Optional = "rules" | "adapters" | "identities";
type ServiceOptions = Pick<GateDependencies, "log"> & {
  readonly [Key in Optional]?: GateDependencies[Key] | undefined;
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
  "trust",
  "proof",
  "trust_minutes",
  "project_trust_days",
  "pause_after_denials",
  "history_days",
  "push_hosts",
  "limits",
] as const;

/** A running gate with all that it holds open: the store, the channels and the port. */
export class Service {
  readonly #setup: Setup;
  readonly #options: ServiceOptions;
  #config: Config;
  /** Reloads run one at a time, so that an approver's return cannot overtake their removal. */
  #reloading = Promise.resolve();
  #closed: Promise<void> | undefined;
  /** Known once the gate listens, since the config may leave it to choose one. */
  #port: number | undefined;
  /** These close in reverse, so the gate gives its last verdicts before the port and store close. */
  readonly #opened = new AsyncDisposableStack();
  #running!: { deps: GateDependencies; election: LeaderElection; url: string };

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
    return (this.#running.deps.practice ? undefined : this.#config.public_url) ?? this.url;
  }

  get store(): Store {
    return this.#running.deps.store;
  }

  get isStandingBy(): boolean {
    return !this.#running.election.active;
  }

  /** @throws {CountersignError} STANDBY, LEDGER_LOST */
  active(): ActiveGate {
    const election = (this.#running as { election: LeaderElection } | undefined)?.election;
    const active = election?.active;
    if (active) return active;
    if (election?.lost) throw election.lost.error;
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
    const { election } = this.#running;
    const gate = election.active?.gate ?? election.lost?.gate ?? this.active().gate;
    const verdict = await gate.ask(host, ask, options);
    const isFault = verdict.outcome === "refused" || verdict.outcome === "cancelled";
    return isFault && election.lost ? { ...verdict, reason: election.lost.error.message } : verdict;
  }

  async signInLink(approver: string): Promise<string> {
    const name = approverNamed(this.#config, approver);
    return signInLink(this.store.tokens, this.pageUrl, name, !!this.#running.deps.practice);
  }

  /** @throws {CountersignError} BAD_CONFIG or UNSAFE_PERMISSIONS, and then nothing has changed */
  reload(config: Config): Promise<void> {
    const reloaded = this.#reloading.then(() => this.#reload(config));
    this.#reloading = reloaded.catch(() => {});
    return reloaded;
  }

  async #reload(next: Config): Promise<void> {
    const { deps, election } = this.#running;
    const config: Config = {
      ...this.#config,
      ...Object.fromEntries(RELOADABLE.map((key) => [key, next[key]])),
    };
    const unmet = this.#unmetRule(config);
    // Refusing a reload that removes an approver would keep them, so there the rule's calls are refused.
    const removesOne = Object.keys(this.#config.approvers).some(
      (name) => !Object.hasOwn(config.approvers, name),
    );
    if (unmet !== undefined && !removesOne) {
      const lacking = "The rules need a proof or a wallet that the running gate lacks. Restart it.";
      throw badConfig(this.#unmetRule(next) ?? lacking);
    }
    const policy = policyOf(config, deps.rules);
    securePermissions({ ...this.#setup, config }, deps.log);
    await deps.access.retryTokenRemoval(config);

    this.#config = config;
    const keys = Object.keys({ ...config, ...next }) as (keyof Config)[];
    const needRestart = keys.filter((key) => !isDeepStrictEqual(config[key], next[key]));
    if (needRestart.length > 0)
      deps.log.warn({ keys: needRestart }, "These settings change only on a restart.");
    for (const warning of configWarnings(config)) deps.log.warn({}, warning);
    if (unmet !== undefined) deps.log.error({}, `${unmet} Until then the gate would not restart.`);
    await election.active?.gate.reconfigure(policy);
    election.active?.relay.refresh();
    try {
      if (election.active) await deps.access.endTokensOfRemoved(config);
      await this.#reviewEnrolments();
    } catch (error) {
      deps.log.error({ cause: messageOf(error) }, "The store failed during the reload.");
    }
    // Last, since it waits for the old adapter's sends.
    const { active } = election;
    await active?.channels.renew(active.relay);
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
    const proxyProblem = problemWithProxy();
    if (proxyProblem !== undefined) log.warn({}, proxyProblem);
    const unmet = this.#unmetRule(setup.config);
    if (unmet !== undefined) throw badConfig(unmet);
    for (const warning of configWarnings(setup.config)) log.warn({}, warning);

    const { store, db, isNew } = await openLedger(setup, (text) => log.warn({}, text));
    this.#opened.defer(() => store.close());
    this.#opened.defer(keepWitness(store));
    if (isNew) log.info({ state: setup.state }, "Started a new, empty ledger.");
    const practice = options.practice
      ? await (await import("@countersign/practice")).startPractice({ locale: setup.config.locale })
      : undefined;
    this.#opened.defer(() => practice?.close());

    const access = new Access(store.tokens, config, options.practice);
    const verifiers = await openVerifiers(this.#verifierSite(store, practice?.settings), {
      locale: setup.config.locale ?? "en",
      isApprover: (name) => Object.hasOwn(config().approvers, name),
      findPending: (id) => this.active().gate.findPending(id),
      warn: (fields, message) => log.warn(fields, message),
    });
    const deps: GateDependencies = {
      config,
      store,
      access,
      notary: await openNotary(setup, store),
      practice,
      verifiers,
      rules,
      adapters,
      identities,
      log,
      metrics: this.#opened.use(new Metrics()),
    };
    const port = this.#opened.use(new AsyncDisposableStack());
    const election = await LeaderElection.start(deps, db, databaseUrlOf(setup) !== undefined);
    this.#opened.defer(() => election.close());
    if (!practice) {
      writeMarker(setup, STATE_FILES.wasReal);
      // While this file exists, commands assume that the gate is in practice mode.
      rmSync(join(setup.state, STATE_FILES.practiceToken), { force: true });
    }

    const wanted = setup.config.listen;
    const address =
      practice && !isLoopback(wanted.host) ? { ...wanted, host: DEFAULT_LISTEN.host } : wanted;
    const app = createApp({
      ...deps,
      loopbackOnly: isLoopback(address.host),
      active: () => this.active(),
      credentials: (name) => credentialsOf(this.#verifierSite(store, practice?.settings), name),
    });
    const { url, close } = await listen(app, address);
    port.defer(close);
    this.#port = Number(new URL(url).port || 80);
    this.#running = { deps, election, url };
    await this.#reviewEnrolments();
  }

  #verifierSite(store: Store, practice: object | undefined): VerifierSite {
    const config = this.#config;
    const address = (): Config["listen"] => ({
      ...config.listen,
      port: this.#port ?? config.listen.port,
    });
    return { config, store, address, practice };
  }

  /** The first rule that nobody could meet, with the fix. */
  #unmetRule(config: Config): string | undefined {
    const { rules, practice } = this.#options;
    if (rules) return undefined;
    return (practice ? undefined : missingProof(config)) ?? missingApprovers(config);
  }

  async #reviewEnrolments(): Promise<void> {
    const { store, practice, rules, log } = this.#running.deps;
    if (!this.isStandingBy)
      await endEnrolmentsOfRemoved(this.#verifierSite(store, practice?.settings));
    if (practice || (!rules && !needsProof(this.#config))) return;
    const { state } = this.#setup;
    const { enrollCommand = (name) => `countersign enroll ${name} --state ${quote(state)}` } =
      this.#options;
    const findings = await checkEnrolments(this.#verifierSite(store, undefined), enrollCommand);
    for (const { approver, state: found, detail } of findings) {
      if (found !== "ok") log.warn({ approver }, detail);
    }
  }
}
