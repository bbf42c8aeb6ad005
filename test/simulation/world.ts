import { enrolmentKey, openSqlite, Store } from "@countersign/gate";
import { vi } from "vitest";
import { dropTimers, pass } from "../../packages/gate/test/rig.ts";
import { Dice } from "./dice.ts";
import { Life } from "./life.ts";
import { MOVES } from "./moves.ts";
import { Referee } from "./referee.ts";
import { CHANNELS, Phone, Platform, time } from "./setting.ts";

const STEPS = {
  ...Object.fromEntries(Object.entries(MOVES).map(([name, [weight]]) => [name, weight])),
  weather: 2,
  restart: 1,
};
/** With no wait at all, the next step races this one. */
const WAITS_MS = { none: 60, 0: 40, 10: 40, 300: 45, 3000: 12, 60_000: 2, 900_000: 1 };
const JUMPS_MS = [3_600_000, 365 * 86_400_000];
/** How long a message's place may take to be stored, on a disk that is slow but sound. */
const STORING_MS = 2000;

/** All that outlives a gate's process: the disk, the chats, the hosts and the people. */
export class World {
  readonly db = openSqlite(":memory:");
  readonly referee = new Referee(this.db, (what) => this.count(what));
  readonly platforms = CHANNELS.map((options) => new Platform(options));
  readonly phone = new Phone();
  /** The chance of each kind of fault, in percent. */
  readonly weather = { disk: 0, reads: 0, stalls: 0, lag: 0, network: 0, input: 0 };
  readonly asks = [];
  readonly seen = [];
  readonly nonces = [];
  readonly inFlight = [];
  readonly unacknowledged = new Set();
  readonly dice: Dice;
  readonly count: (what: string) => void;
  inputs = 0;
  diskFailedAt = 0;
  stallsNextCommit = false;
  life: Life;
  /** As another process has it open. */
  store: Store;
  /** The action of a rule, ahead of all others, for `exec` to the boss. */
  bossRule: string | undefined;

  static async create(seed, counts) {
    time.aheadMs = time.stalledMs = 0;
    const world = new World(seed, counts);
    world.store = await Store.open(world.db);
    for (const verifier of Object.keys(world.phone.verifiers)) {
      const values = { [enrolmentKey("ann")]: "hers", [enrolmentKey("bob")]: "his" };
      await world.store.memory(verifier, { practice: false }).write({ values });
    }
    const ids = new Dice(-seed);
    vi.spyOn(crypto, "getRandomValues").mockImplementation((bytes) =>
      bytes.map(() => ids.below(256)),
    );
    world.life = new Life(world);
    await pass();
    return world;
  }

  private constructor(seed, counts) {
    this.dice = new Dice(seed);
    this.count = (what) => void (counts[what] = (counts[what] ?? 0) + 1);
  }

  async step() {
    const { dice, life } = this;
    const step = dice.weighted(STEPS);
    if (step === "weather") this.#changeWeather();
    else if (step === "restart") this.#endLife();
    else if (life.relay) MOVES[step][1](this);
    const wait = dice.weighted(WAITS_MS);
    await this.pass(wait === "none" ? undefined : Number(wait));
  }

  /** Lets time pass, and starts the gate again if it has died. */
  async pass(ms?) {
    if (ms !== undefined) await pass(ms);
    if (!this.life.dead) return this.referee.checkDeadlines(this.life);
    dropTimers();
    this.referee.gateDied();
    await this.#forgetUnstored();
    this.inFlight.push(...this.unacknowledged);
    this.unacknowledged.clear();
    this.phone.attempts.length = 0;
    this.life = new Life(this);
  }

  /** Ends the faults, and gives every retry its time. */
  async calm() {
    for (const kind of Object.keys(this.weather)) this.weather[kind] = 0;
    await this.pass(10_000);
    await this.pass(1000);
    for (const platform of this.platforms) {
      const chats = [...platform.chats().map(({ id }) => id), "dm:ann", "dm:bob", "dm:eve"];
      for (const chatId of chats) platform.port.wake(chatId);
    }
    await this.pass(120_000);
  }

  #changeWeather() {
    const { dice, weather } = this;
    weather.disk = dice.pick([0, 0, 0, 0, 2, 10, 60]);
    weather.reads = dice.pick([0, 0, 0, 0, 5]);
    weather.stalls = dice.pick([0, 0, 0, 10, 40]);
    weather.lag = dice.pick([0, 50, 100]);
    weather.network = dice.pick([0, 0, 10, 40, 100]);
    weather.input = dice.pick([0, 15, 45]);
    if (dice.percent(time.aheadMs > 0 ? 70 : 12)) this.#setClock();
  }

  /** Puts the system's clock ahead, or right again. */
  #setClock() {
    const aheadMs = time.aheadMs > 0 ? 0 : this.dice.pick(JUMPS_MS);
    this.count(aheadMs > 0 ? "clock-ahead" : "clock-corrected");
    vi.setSystemTime(time.now() + aheadMs);
    time.aheadMs = aheadMs;
  }

  #endLife() {
    const { dice, life } = this;
    const gently = life.relay && !life.stopping && dice.percent(35);
    this.count(gently ? "stopped" : "killed");
    if (gently) void life.stop();
    else life.die();
  }

  /** A gate that died before it could store where a message went has no way to find it again. */
  async #forgetUnstored() {
    const { diedAt } = this.life;
    for (const { id, confirmed } of this.platforms) {
      const shelved = "SELECT value FROM shelves WHERE shelf LIKE ?";
      const places = (await this.db.query(shelved, `channel/${id}/c%`)).map(({ value }) =>
        JSON.parse(value),
      );
      const stored = new Set(places.flatMap((place) => place.messageIds ?? place.messageId));
      // A place that failed to be stored waits out a back-off, but is then tried again.
      const troubled = this.diskFailedAt > diedAt - 40_000;
      for (const [messageId, at] of confirmed) {
        const excused = at > diedAt - STORING_MS || (troubled && at <= this.diskFailedAt);
        if (excused && !stored.has(messageId)) confirmed.delete(messageId);
      }
    }
  }
}
