import { compileRules, DEFAULT_LIMITS, Gate, Store } from "@countersign/gate";
import { Relay } from "@countersign/relay";
import { ChannelError } from "@countersign/renderer-sdk";
import { StoreBusy } from "../../packages/gate/src/store/lock-wait.ts";
import { BUILDER_RULES } from "../../packages/gate/test/rig.ts";
import { CHANNELS, PROJECT_MINUTES, time, TRUST_MINUTES } from "./setting.ts";

const RULES = [
  ...BUILDER_RULES,
  { tool: ["read"], action: "skip" },
  { tool: ["format"], action: "deny" },
  { tool: ["write", "Bash", "apply_patch"], action: "tap", trust: "never" },
  { tool: ["publish"], action: "tap", approvers: ["ann"], trust: "never" },
  { tool: ["pay"], action: "verify-once" },
  { tool: ["wire"], action: "verify", confirmations: 2 },
  { tool: ["release"], action: "tap", confirmations: 2 },
  { tool: ["deploy"], action: "verify", approvers: ["ann"] },
  { tool: ["message"], action: "verify", trustPer: ["to"] },
];

export function policyOf({ bossRule: action }) {
  const forBoss = action ? [{ tool: ["exec"], args: { to: "boss" }, action }] : [];
  return {
    rules: compileRules([...forBoss, ...RULES], "verify", "tool"),
    approvers: ["ann", "bob"],
    timeoutSeconds: 600,
    trustMinutes: TRUST_MINUTES,
    projectTrustDays: PROJECT_MINUTES / (24 * 60),
    limits: DEFAULT_LIMITS,
  };
}

const everywhere = (id) => Object.fromEntries(CHANNELS.map((channel) => [channel.id, [id]]));
const APPROVERS = { ann: everywhere("ann"), bob: everywhere("bob") };
const DISK_FAULTS = { "commit-failed": 5, "commit-unconfirmed": 4, "killed-in-commit": 1 };
const SEND_FAULTS = { temporary: 3, "rate-limited": 1, unreachable: 1, "reply-lost": 3, slow: 2 };
const log = { debug() {}, info() {}, warn() {}, error() {} };

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const never = () => new Promise(() => {});

/**
 * The real gate and relay, from one start to the death of their process. All that they do to the
 * disk or a platform passes through here, where it can be slow, fail, or be their last act.
 */
export class Life {
  diedAt: number | undefined;
  stopping = false;
  gate: Gate | undefined;
  relay: Relay | undefined;
  readonly #world;

  constructor(world) {
    this.#world = world;
    this.#start().catch((error) => {
      if (!/Injected|could not write|holds a lock/.test(error.message))
        world.referee.fail(error.stack);
      world.count("start-failed");
      this.die();
    });
  }

  get dead() {
    return this.diedAt !== undefined;
  }

  die() {
    this.diedAt ??= time.now();
  }

  async stop() {
    this.stopping = true;
    await this.gate.close();
    await this.relay.stop();
    this.die();
  }

  /** As the promise, unless the process dies first. */
  async #whileAlive(promise) {
    return Promise.resolve(promise).finally(() => this.dead && never());
  }

  async #start() {
    const { platforms, phone } = this.#world;
    const store = await Store.open(this.#disk());
    const ledger = await store.takeOver({ practice: false });
    const { verifiers } = phone;
    const policy = policyOf(this.#world);
    this.gate = await Gate.open({ ledger, policy, verifiers, practice: false, log });
    this.relay = await Relay.start({
      gate: this.gate,
      adapters: platforms.map((platform) => this.#adapter(platform)),
      approvers: () => APPROVERS,
      keyValueStore: (name) => ledger.keyValueStore(name),
      log,
    });
  }

  #disk() {
    const world = this.#world;
    const { db, dice, weather } = world;
    const wait = () => this.#whileAlive(dice.percent(weather.lag) && sleep(dice.below(30)));
    const fail = (fault) => {
      world.count(fault);
      world.diskFailedAt = Math.max(world.diskFailedAt, time.now());
      throw new Error(`Injected ${fault}.`);
    };
    /** Long enough for a block to overtake. */
    const stall = async (chance, what) => {
      if (!dice.percent(chance)) return false;
      const ms = dice.pick([150, 400, 3000]);
      world.count(what);
      time.stalledMs += ms;
      world.diskFailedAt = Math.max(world.diskFailedAt, time.now() + ms);
      await this.#whileAlive(sleep(ms));
      return true;
    };
    return {
      ...db,
      tryLock: async () => ({}),
      close: async () => {},
      query: async (...statement) => {
        await wait();
        await stall(weather.stalls / 10, "read-stalled");
        if (dice.percent(weather.reads)) fail("read-failed");
        return db.query(...statement);
      },
      write: async (...write) => {
        await wait();
        const chance = world.stallsNextCommit ? 100 : weather.stalls;
        world.stallsNextCommit = false;
        if ((await stall(chance, "commit-stalled")) && dice.percent(20)) {
          world.count("store-busy");
          throw new StoreBusy();
        }
        const fault = dice.percent(weather.disk) && dice.weighted(DISK_FAULTS);
        if (fault === "commit-failed") fail(fault);
        const written = await db.write(...write);
        if (fault === "killed-in-commit") {
          world.count(fault);
          this.die();
        }
        await wait();
        return fault === "commit-unconfirmed" ? fail(fault) : written;
      },
    };
  }

  #adapter(platform) {
    const world = this.#world;
    const { dice, weather } = world;
    const call = async (work) => {
      const fault = dice.percent(weather.network) && dice.weighted(SEND_FAULTS);
      const wait = () => this.#whileAlive(fault === "slow" && sleep(dice.below(4000)));
      if (fault) world.count(`send-${fault}`);
      await wait();
      if (fault && fault !== "slow" && fault !== "reply-lost") {
        throw new ChannelError({ kind: fault, retryAfterMs: 2000 }, "Injected.");
      }
      const result = await work();
      await wait();
      if (fault === "reply-lost") throw new ChannelError({ kind: "temporary" }, "Injected.");
      return result;
    };
    return {
      id: platform.id,
      capabilities: platform.capabilities,
      chats: () => platform.chats(),
      start: (port) => this.#whileAlive().then(() => platform.start(port)),
      stop: async () => {},
      privateChat: (userId) => call(() => platform.privateChat(userId)),
      send: async (...send) => platform.confirm(await call(() => platform.send(...send))),
      edit: platform.edit && ((...edit) => call(() => platform.edit(...edit))),
      remove: platform.remove && ((...remove) => call(() => platform.remove(...remove))),
    };
  }
}
