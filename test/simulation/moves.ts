import { privateChatOf } from "../../packages/relay/test/memory-adapter.ts";

const TOOLS = { read: 1, format: 1, write: 3, publish: 1, pay: 1, deploy: 1, message: 2, exec: 6 };
const WORDS = {
  deny: () => "deny",
  allow: (decision) => decision,
  verify: (decision) => `external ${decision}`,
};

/** What hosts, people and phones can do in one step, and how often. */
export const MOVES = {
  ask: [16, ask],
  answer: [22, answer],
  deliver: [32, deliver],
  scan: [12, scan],
  leave: [1, ({ dice, asks }) => dice.pick(asks.slice(-5))?.leave()],
  end: [1, end],
  sweep: [1, sweep],
};

function ask(world) {
  const { dice, life, asks, referee } = world;
  const earlier = dice.percent(45) && dice.pick(asks.slice(-12));
  const host = earlier && dice.percent(90) ? earlier.host : dice.pick(["laptop", "server"]);
  const fresh = {
    tool: dice.weighted(TOOLS),
    args: { n: asks.length, to: dice.pick(["mum", "boss"]) },
    agent: dice.pick(["coder", "coder", "coder", "mailer"]),
    requester: dice.pick([undefined, undefined, undefined, "guest"]),
    session: dice.pick(["one", "one", "two", undefined]),
    run: dice.pick([undefined, `run-${asks.length >> 3}`]),
    timeoutSeconds: dice.pick([20, 600, 7200]),
  };
  // An earlier call again, or one that differs from it in a single field.
  const varied = dice.pick(["run", ...Object.keys(fresh)]);
  const fields = earlier ? { ...earlier.fields, [varied]: fresh[varied] } : fresh;
  const leaving = new AbortController();
  const asked = { host, fields, life, left: false };
  asked.leave = () => ((asked.left = true), leaving.abort());
  asks.push(asked);

  const onPending = (pending) => life.dead || Object.assign(asked, pending);
  const wire = JSON.parse(JSON.stringify(fields));
  void life.gate.ask(host, wire, { signal: leaving.signal, onPending }).then((verdict) => {
    if (life.dead) return;
    Object.assign(asked, { verdict, wasStored: life.gate.isStored });
    world.count(verdict.outcome);
    return referee.judge(asked, verdict);
  });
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
  const action = dice.pick(actions);
  const how = dice.pick(["button", "button", "reaction", "reply", "command", "guess"]);
  const kind = how === "guess" ? dice.pick(["allow", "verify"]) : action.kind;
  const always = how === "guess" ? dice.percent(30) : action.command.endsWith("allow-always");
  const decision = always ? "allow-always" : "allow-once";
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
  const { dice, weather, inFlight, life, referee } = world;
  const index = dice.percent(weather.input) ? dice.below(inFlight.length) : 0;
  const [item] = inFlight.splice(index, 1);
  if (!item) return;
  if (index > 0) world.count("input-reordered");
  if (dice.percent(weather.input / 3)) return world.count("input-lost");
  if (dice.percent(weather.input)) {
    world.count("input-doubled");
    inFlight.push(item);
  }

  const { platform, input, meaning } = item;
  const began = referee.moment();
  if (meaning.kind === "allow" || meaning.kind === "verify") referee.saidYes(meaning);
  world.unacknowledged.add(item);
  platform.port.receive(input).then(
    ({ status }) => {
      if (life.dead) return;
      world.unacknowledged.delete(item);
      if (status !== "done") return;
      if (meaning.who === "eve") referee.fail(`A stranger was obeyed: ${JSON.stringify(input)}`);
      if (meaning.kind === "deny") referee.denied(meaning.id);
      if (meaning.kind === "revoke-all") referee.stopped({ all: true, began });
    },
    (error) => error.code === "RELAY_STOPPED" || referee.fail(error.stack),
  );
}

/** A phone answers a challenge, which may be void by now, and at times with an old proof. */
function scan({ dice, phone, asks, referee, life, nonces }) {
  const [attempt] = phone.attempts.splice(dice.below(phone.attempts.length), 1);
  if (!attempt) return;
  if (dice.percent(15)) return void attempt.failed("It was rejected on the phone.");
  const nonce = (dice.percent(10) && dice.pick(nonces)) || `nonce-${nonces.length}`;
  nonces.push(nonce);
  const asked = asks.find(({ id }) => id === attempt.approvalId);
  const proof = referee.proved(attempt, asked, nonce);
  void attempt.proved({ kind: "any-human", spends: [nonce] }).then(() => {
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
