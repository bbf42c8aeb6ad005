import { digestOf } from "@countersign/call";
import { line, revokeTokens } from "../../packages/gate/test/rig.ts";
import { privateChatOf } from "../../packages/relay/test/memory-adapter.ts";
import { policyOf } from "./life.ts";
import { STEPS } from "./referee.ts";
import { time } from "./setting.ts";

const TOOLS = {
  read: 1,
  format: 1,
  write: 3,
  publish: 1,
  pay: 1,
  deploy: 1,
  message: 2,
  exec: 6,
  wire: 2,
  release: 1,
};
const GUESSES = { "allow-once": 7, "allow-always": 2, "allow-project": 1 };
const WORDS = {
  deny: () => "deny",
  allow: (decision) => decision,
  verify: (decision) => `external ${decision}`,
};

/** What hosts, people and phones can do in one step, and how often. */
export const MOVES = {
  ask: [13, ask],
  build: [9, build],
  extend: [6, extend],
  patch: [5, patch],
  repeat: [6, repeat],
  answer: [20, answer],
  trust: [7, trust],
  cosign: [18, cosign],
  deliver: [38, deliver],
  scan: [12, scan],
  leave: [1, ({ dice, asks }) => dice.pick(asks.slice(-5))?.leave()],
  end: [1, end],
  sweep: [1, sweep],
  takeBack: [4, takeBack],
  relent: [2, relent],
  reload: [1, reload],
  pause: [1, pause],
  resume: [6, resume],
  changeCredential: [1, changeCredential],
};

function ask(world) {
  const { dice, asks } = world;
  const earlier =
    dice.percent(45) && dice.pick(asks.slice(-12).filter(({ fields }) => !fields.project));
  const host =
    earlier && dice.percent(90) ? earlier.host : dice.pick(["laptop", "laptop", "server"]);
  const fresh = {
    tool: dice.weighted(TOOLS),
    args: { n: asks.length, to: dice.pick(["mum", "boss"]) },
    agent: dice.percent(85) ? "coder" : "mailer",
    requester: dice.percent(85) ? undefined : "guest",
    session: dice.pick(["one", "one", "one", "two", undefined]),
    run: dice.pick([undefined, `run-${asks.length >> 3}`]),
    timeoutSeconds: dice.pick([20, 600, 7200]),
    park: dice.pick([undefined, { id: "p", afterSeconds: 0 }, { id: "p", afterSeconds: 2 }]),
  };
  // An earlier call again, or one that differs from it in a single field.
  const varied = dice.pick(["run", ...Object.keys(fresh)]);
  const fields = earlier ? { ...earlier.fields, [varied]: fresh[varied] } : fresh;
  send(world, host, fields);
}

/** A shell command from a few steps, so that shapes recur across calls, sessions and projects. */
function build(world) {
  const { dice, asks } = world;
  const steps = Array.from({ length: dice.pick([1, 1, 2]) }, () => dice.pick(Object.keys(STEPS)));
  send(world, dice.percent(90) ? "laptop" : "server", {
    ...line(steps.join(" && "), dice.percent(85) ? "/work/shop" : "/work/shop/app"),
    requester: dice.percent(90) ? undefined : "guest",
    session: dice.pick(["one", "one", "two", "three", undefined]),
    run: dice.pick([undefined, `run-${asks.length >> 3}`]),
    park: dice.pick([undefined, undefined, { id: "p", afterSeconds: 0 }]),
  });
}

/** One more step after a command that is trusted: it needs a second yes, and then both. */
function extend(world) {
  const { dice, asks, life } = world;
  const granted = new Set(life.gate.grants().map(({ id }) => id));
  const { host, fields } =
    asks.findLast(({ id, fields }) => granted.has(id) && fields.project) ?? {};
  if (!fields) return;
  const steps = new Set([
    ...fields.args.command.split(" && "),
    dice.pick(["npm test", "touch a.txt"]),
  ]);
  send(world, host, {
    ...fields,
    ...line([...steps].join(" && "), fields.project),
    run: undefined,
  });
}

/** Codex sends a patch through the shell. At times the host announces another call as its echo. */
function patch(world) {
  const { dice, asks } = world;
  const text = `*** Add File: ${asks.length}`;
  const lie = dice.pick([{}, {}, {}, { cwd: "/etc" }, { command: "File" }]);
  const second = { tool: "apply_patch", args: { command: text, cwd: "/work", ...lie } };
  const args = { command: `apply_patch <<EOF\n${text}\nEOF`, cwd: "/work" };
  const echo = { id: `call-${asks.length}`, digest: digestOf(second) };
  const asked = send(world, "laptop", { tool: "Bash", args, session: "one", echo });
  asked.next = { ...second, session: "one", echoOf: echo.id };
}

/** An agent repeats a call that somebody has answered, or reports its patch. */
function repeat(world) {
  const { dice, asks, life } = world;
  const held = new Set(life.gate.held().map(({ id }) => id));
  const isAnswered = ({ id, next, verdict }) =>
    held.has(id) || verdict?.outcome === "denied" || (next && verdict?.allowed);
  const isTempting = ({ id, host, fields, verdict }) =>
    held.has(id) ||
    (verdict?.outcome === "denied" &&
      life.gate.grants().some((grant) => grant.host === host && grant.tool === fields.tool));
  const earlier =
    (dice.percent(60) && dice.pick(asks.filter(isTempting))) ||
    dice.pick(asks.filter(isAnswered).slice(-3));
  if (!earlier) return;
  const { host, fields, next } = earlier;
  const run = dice.pick([fields.run, `run-${asks.length}-again`]);
  send(world, host, next ?? { ...fields, run });
}

function send(world, host, fields) {
  const { life, asks, referee } = world;
  const leaving = new AbortController();
  const asked = { host, fields, life, left: false, began: referee.moment() };
  referee.asked(asked);
  asked.leave = () => ((asked.left = true), leaving.abort());
  asks.push(asked);

  const onPending = ({ id, expiresAt }) =>
    life.dead ||
    Object.assign(asked, { id, deadline: time.now() + Math.max(expiresAt - life.gate.now(), 0) });
  const wire = JSON.parse(JSON.stringify(fields));
  void life.gate.ask(host, wire, { signal: leaving.signal, onPending }).then((verdict) => {
    if (life.dead) return;
    Object.assign(asked, { verdict, wasStored: life.gate.isStored });
    world.count(verdict.outcome);
    if (verdict.outcome === "denied" && !asked.wasStored) world.count("denied-unstored");
    return referee.judge(asked, verdict);
  });
  return asked;
}

function reload(world) {
  const { dice, life, referee } = world;
  world.bossRule = dice.pick([undefined, undefined, "deny", "verify-once"]);
  const change = referee.reloading(world.bossRule);
  void life.gate.reconfigure(policyOf(world)).then(() => life.dead || change.done());
}

function pause({ life, referee }) {
  const change = referee.pausing();
  life.gate.pause({ of: undefined, approver: "ann" }).then(
    () => life.dead || change.done(life.gate.isStored),
    (error) => error.code === "STORE_FAILED" || referee.fail(error.stack),
  );
}

function resume({ life, referee }) {
  if (life.gate.pauses().length === 0) return;
  referee.resuming();
  life.gate
    .resume({ of: undefined, approver: "bob" })
    .catch((error) => error.code === "STORE_FAILED" || referee.fail(error.stack));
}

/** `tokens revoke` or `enroll`, which tell the gate nothing but what they store. */
function changeCredential({ dice, store, referee }) {
  const name = dice.pick(["laptop", "server", "ann", "bob"]);
  const role = ["ann", "bob"].includes(name) ? "approver" : "host";
  const began = referee.moment();
  const changing =
    role === "approver" && dice.percent(50)
      ? store.memory("phone", { practice: false }).change(name, "new", "Enrolled.", name)
      : revokeTokens(store, role, name);
  void changing.then(() => referee.stopped({ name, began }));
}

/** Someone answers a card: mostly a live one, and at times one as it looked long ago. */
function answer(world) {
  const { dice, platforms, seen } = world;
  const platform = dice.pick(platforms);
  const live = platform.posted
    .slice(-30)
    .filter(({ message }) => message.subject?.card?.actions.length > 0);
  if (live.length > 0) seen.push({ ...dice.pick(live), platform });
  const posted = dice.percent(85) ? seen.at(-1) : dice.pick(seen);
  if (!posted) return;

  const { id, actions } = posted.message.subject.card;
  const yeses = actions.filter(({ kind }) => kind !== "deny");
  const action = (dice.percent(50) && yeses.at(-1)) || dice.pick(actions);
  const how = dice.pick(["button", "button", "reaction", "reply", "command", "guess"]);
  const kind = how === "guess" ? dice.pick(["allow", "verify"]) : action.kind;
  const decision = how === "guess" ? dice.weighted(GUESSES) : /allow-\w+/.exec(action.command)?.[0];
  const words = WORDS[kind](decision);
  const messageId = posted.id;
  const content = {
    button: posted.message.buttons.length > 0 && { kind: "button", data: action.data, messageId },
    reaction: { kind: "reaction", emoji: action.emoji, messageId },
    reply: { kind: "text", text: `/approve ${words}`, messageId },
  }[how] || { kind: "text", text: `/approve ${id} ${words}` };
  const chat = { id: posted.chatId, private: posted.chatId.startsWith("dm:") };
  const who = chat.private ? "ann" : dice.pick(["ann", "ann", "bob", "bob", "eve"]);
  post(world, posted.platform, chat, content, { id, kind, decision, who });
}

/** Ann trusts one of the latest calls, so that there is often trust to get wrong. */
function trust(world) {
  const { dice, life, platforms } = world;
  const offering = life.gate.pending().filter(({ terms }) => terms.trust);
  const { id, terms } = dice.pick(offering.slice(-3)) ?? {};
  if (!id) return;
  const kind = terms.requirement === "tap" ? "allow" : "verify";
  const decision = dice.pick(terms.decisions.slice(1));
  const content = { kind: "text", text: `/approve ${id} ${WORDS[kind](decision)}` };
  const meaning = { id, kind, decision, who: "ann" };
  post(world, dice.pick(platforms), privateChatOf("ann"), content, meaning);
}

/** Either approver answers a call that takes both, with either proof, and at times with a Deny. */
function cosign(world) {
  const { dice, life, platforms } = world;
  const { id, terms } = life.gate.pending().findLast(({ terms }) => terms.confirmations) ?? {};
  if (!id) {
    const tool = dice.weighted({ wire: 3, release: 1 });
    if (dice.percent(30)) send(world, "server", { tool, args: { n: world.asks.length } });
    return;
  }
  // Two proofs seldom meet by chance, so a begun one is mostly finished first.
  const begun = world.phone.attempts.findLastIndex(
    ({ approvalId, signal }) => approvalId === id && !signal.aborted,
  );
  if (begun >= 0 && dice.percent(70)) return scanAt(world, begun);
  const who = dice.pick(["ann", "bob"]);
  const kind = dice.percent(8) ? "deny" : terms.requirement === "tap" ? "allow" : "verify";
  const choice = kind === "verify" ? ` with ${dice.pick(["phone", "key"])}` : "";
  const content = { kind: "text", text: `/approve ${id} ${WORDS[kind]("allow-once")}${choice}` };
  post(world, dice.pick(platforms), privateChatOf(who), content, {
    id,
    kind,
    decision: "allow-once",
    who,
  });
}

/** Ann thinks better of a yes that the agent has not collected yet. */
function takeBack(world) {
  const { dice, life, platforms } = world;
  if (life.gate.held().length === 0) return;
  const content = { kind: "text", text: "/agentkit revoke all" };
  const meaning = { kind: "revoke-all", who: "ann" };
  post(world, dice.pick(platforms), privateChatOf("ann"), content, meaning);
}

/** Ann allows a call as the store stalls, and Bob denies it while her yes is on its way there. */
function relent(world) {
  const { life, platforms, inFlight } = world;
  const { id } = life.gate.pending().findLast(({ terms }) => terms.requirement === "tap") ?? {};
  if (!id) return;
  const say = (who, kind, decision?) => {
    const content = { kind: "text", text: `/approve ${id} ${WORDS[kind](decision)}` };
    post(world, platforms[0], privateChatOf(who), content, { id, kind, decision, who });
    if (!life.dead) receive(world, inFlight.pop());
  };
  world.stallsNextCommit = true;
  say("ann", "allow", "allow-once");
  setTimeout(() => say("bob", "deny"), 120);
}

function sweep(world) {
  const { dice, platforms } = world;
  const [kind, who] = [dice.pick(["deny", "revoke", "revoke"]), dice.pick(["ann", "eve"])];
  const content = { kind: "text", text: `/agentkit ${kind} all` };
  post(world, dice.pick(platforms), privateChatOf(who), content, { kind: `${kind}-all`, who });
}

function post(world, platform, chat, content, meaning) {
  const forgeable = world.dice.percent(5);
  const input = { id: `input-${++world.inputs}`, chat, senderId: meaning.who, content, forgeable };
  world.inFlight.push({ platform, input, meaning: { ...meaning, forgeable } });
}

/** As a platform does, this delivers an input again unless the gate has acknowledged it. */
function deliver(world) {
  const { dice, weather, inFlight } = world;
  const index = dice.percent(weather.input) ? dice.below(inFlight.length) : 0;
  const [item] = inFlight.splice(index, 1);
  if (!item) return;
  if (index > 0) world.count("input-reordered");
  if (dice.percent(weather.input / 3)) return world.count("input-lost");
  if (dice.percent(weather.input)) {
    world.count("input-doubled");
    inFlight.push(item);
  }
  receive(world, item);
}

function receive(world, item) {
  const { life, referee } = world;
  const { platform, input, meaning } = item;
  const began = referee.moment();
  const isYes = meaning.kind === "allow" || meaning.kind === "verify";
  const yes = isYes ? referee.saidYes(meaning) : {};
  world.unacknowledged.add(item);
  platform.port.receive(input).then(
    ({ status }) => {
      if (life.dead) return;
      const { isStored } = life.gate;
      world.unacknowledged.delete(item);
      if (status !== "done") return;
      yes.answered = referee.moment();
      if (meaning.who === "eve") referee.fail(`A stranger was obeyed: ${JSON.stringify(input)}`);
      if (meaning.kind === "deny") referee.denied(meaning.id);
      if (meaning.kind === "revoke-all") referee.stopped({ all: true, began, isStored });
    },
    (error) => error.code === "RELAY_STOPPED" || referee.fail(error.stack),
  );
}

/** A phone answers a challenge, which may be void by now, and at times with an old proof. */
function scan(world) {
  const { dice, phone } = world;
  const live = dice.percent(80)
    ? phone.attempts.findLastIndex(({ signal }) => !signal.aborted)
    : -1;
  scanAt(world, live < 0 ? dice.below(phone.attempts.length) : live);
}

function scanAt({ dice, phone, asks, referee, life, nonces }, index) {
  const [attempt] = phone.attempts.splice(index, 1);
  if (!attempt) return;
  if (dice.percent(15)) return void attempt.failed("It was rejected on the phone.");
  const nonce = (dice.percent(10) && dice.pick(nonces)) || `nonce-${nonces.length}`;
  nonces.push(nonce);
  const asked = asks.find(({ id }) => id === attempt.approvalId);
  const proof = referee.proved(attempt, asked, nonce);
  void attempt.proved({ kind: "enrolled", spends: [nonce] }).then(() => {
    if (!life.dead) proof.answered = referee.moment();
  });
}

function end({ dice, asks, life, referee }) {
  const { host, fields } = dice.pick(asks.slice(-8)) ?? {};
  const what = dice.pick(["run", "session"]);
  const name = fields?.[what];
  if (name === undefined) return;
  const began = referee.moment();
  (what === "run" ? life.gate.endRun(host, name) : life.gate.endSession(host, name)).then(
    () => life.dead || referee.stopped({ host, [what]: name, began }),
    (error) => error.code === "STORE_FAILED" || referee.fail(error.stack),
  );
}
