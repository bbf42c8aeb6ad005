// What one host can do to the others, and to a Deny.
import { once } from "node:events";
import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { startTelegram } from "../adapters/telegram/test/fake.ts";
import { type Benchmark, type Figure, timed } from "./support/figures.ts";
import { type BenchGate, startGate, timeDeny } from "./support/gate.ts";

const TARGET = { unit: "ms", baseline: "an idle gate", atMost: 10 } as const;
/** Between samples. Without it, nearly all would fall into the gaps between two stalls. */
const REST_MS = 25;
const MEBIBYTE = 1024 * 1024;

const STARTER_RULES = `otherwise = "tap"
trust = "similar"
limits.daily_bytes_per_host = ${2 ** 40}
rules = [{ effect = ["read"], then = "skip" }, { tool = "read", then = "skip" }`;
const SIXTY_RULES = Array.from(
  { length: 60 },
  (_, n) => `, { args.command = ".*danger${n}.*", then = "deny" }`,
).join("");

const range = (length: number): number[] => Array.from({ length }, (_, n) => n);
const nested = (value: unknown, depth: number): unknown =>
  depth === 0 ? value : nested([value], depth - 1);
const loop = (name: string, body: string): string =>
  `for ${name} in ${range(32).join(" ")}; do ${body}; done`;

/** Each is legal, and raises a card. */
const WORST: Record<string, { readonly rules?: string; readonly args: object }> = {
  "120,000 strings under 60 rules": {
    rules: SIXTY_RULES,
    args: { command: range(120_000).map((n) => n.toString(36)) },
  },
  "520,000 zeros, 60 deep": { args: { command: nested(range(520_000).fill(0), 59) } },
  "100,000 arguments": {
    args: Object.fromEntries(range(100_000).map((n) => [`k${n.toString(36)}`, 0])),
  },
  "1 MiB of secrets and invisible text": {
    args: {
      command: range(22_000)
        .map((n) => `TOKEN=s3cr3t${n}x9Qz run \u200b--to \u202ehost`)
        .join("\n"),
    },
  },
  "three nested loops": {
    args: {
      command: `PASSWORD=hunter2hunter2; ${loop("a", loop("b", loop("c", "cp 1 2 3 4 5 6 $a/$b$c")))}`,
    },
  },
};

async function samples(rounds: number, measure: () => Promise<number>): Promise<number[]> {
  const all = [];
  for (let round = 0; round < rounds; round++) {
    await sleep(REST_MS);
    all.push(await measure());
  }
  return all;
}

/** Another host, which asks again as soon as each ask has had its verdict or its card. */
async function whileLooping<Result>(
  gate: BenchGate,
  call: object,
  expected: string,
  measure: () => Promise<Result>,
): Promise<Result> {
  const headers = { authorization: `Bearer ${gate.cli("tokens", "add", "host", "loud")}` };
  const body = Buffer.from(JSON.stringify({ ...call, session: "loud" }));
  const askOnce = async (): Promise<void> => {
    const outgoing = request(`${gate.url}/v1/asks`, { method: "POST", headers }).end(body);
    const [response] = await once(outgoing, "response");
    const [line] = await once(response, "data");
    if (!String(line).includes(expected)) throw new Error(`Expected ${expected}, and got: ${line}`);
    // Long enough for a card to be drawn and sent.
    if (expected === "pending") await sleep(300);
    outgoing.destroy();
  };
  await askOnce();
  const done = new AbortController();
  const looping = (async () => {
    while (!done.signal.aborted) await askOnce();
  })();
  const [result] = await Promise.all([measure().finally(() => done.abort()), looping]);
  return result;
}

async function denyBeside(name: string, rounds: number): Promise<Figure[]> {
  const { rules = "", args } = WORST[name] ?? {};
  await using gate = await startGate(`${STARTER_RULES}${rules}]`);
  await gate.watch();
  const denies = (): Promise<number[]> => samples(rounds, () => timeDeny(gate));
  const theirs = await denies();
  const ours = await whileLooping(gate, { tool: "exec", args }, "pending", denies);
  return [
    { ...TARGET, work: `A Deny beside ${name}`, ours, theirs },
    { ...TARGET, work: "The slowest of them", ours: [Math.max(...ours)], theirs },
  ];
}

async function askBesideLargeAsks(rounds: number): Promise<Figure> {
  await using gate = await startGate(`${STARTER_RULES}]`);
  const asks = (): Promise<number[]> =>
    samples(rounds, () => timed(() => gate.ask("skipped", { tool: "read" }).verdictAt));
  const theirs = await asks();
  const large = { tool: "read", args: { text: "word ".repeat(MEBIBYTE / 5 - 100) } };
  const ours = await whileLooping(gate, large, "skipped", asks);
  return { ...TARGET, work: "An ask, while another host loops 1 MiB asks", ours, theirs };
}

/** Telegram takes a chat's messages at a rate, so the 500 are still queued. */
async function cardBehindBacklog(rounds: number, backlog: number): Promise<Figure> {
  await using telegram = await startTelegram({ rateLimits: false });
  const owner = telegram.person();
  await using gate = await startGate(
    `otherwise = "tap"
    approvers.owner.telegram = ${owner.id}
    telegram = { chats = [${owner.id}], api_root = "${telegram.apiRoot}" }`,
    { TELEGRAM_BOT_TOKEN: telegram.token },
  );
  const cards = async (restMs: number): Promise<number[]> => {
    const all = [];
    for (let round = 0; round < rounds; round++) {
      await sleep(restMs);
      const start = performance.now();
      const asked = gate.ask("denied", { session: `${restMs} ${round}` });
      asked.verdictAt.catch(() => {});
      const id = await asked.id;
      while (!owner.chat.messages.some(({ text }) => text.includes(id)))
        await telegram.nextCall("sendMessage");
      all.push(performance.now() - start);
    }
    return all;
  };
  const theirs = await cards(1500);
  const headers = { authorization: `Bearer ${gate.cli("tokens", "add", "host", "loud")}` };
  const flood = range(backlog).map((n) =>
    request(`${gate.url}/v1/asks`, { method: "POST", headers })
      .on("error", () => {})
      .end(JSON.stringify({ tool: "exec", args: { command: `make ${n}` }, session: `loud ${n}` })),
  );
  await Promise.all(flood.map((outgoing) => once(outgoing, "response")));
  // One call is kept free in each of the chat's ten-second windows.
  const ours = await cards(11_000);
  for (const outgoing of flood) outgoing.destroy();
  return { ...TARGET, work: `Ask to card, behind ${backlog} of another host's`, ours, theirs };
}

async function memoryOfStalledUploads(count: number): Promise<Figure> {
  await using gate = await startGate(`${STARTER_RULES}]`);
  const megabytes = async (): Promise<number[]> => [
    (await gate.memory({ collect: false })).rss / 1e6,
  ];
  const theirs = await megabytes();
  const headers = { authorization: `Bearer ${gate.tokens.host}`, "content-length": MEBIBYTE };
  const almostAll = Buffer.alloc(MEBIBYTE - 1, " ");
  const uploads = [];
  for (let n = 0; n < count; n++) {
    const upload = request(`${gate.url}/v1/asks`, { method: "POST", headers, agent: false });
    uploads.push(upload.on("error", () => {}));
    await new Promise((resolve) => upload.write(almostAll, resolve));
  }
  const ours = await megabytes();
  for (const upload of uploads) upload.destroy();
  const work = `Memory, after ${count.toLocaleString("en")} uploads that stop short of 1 MiB`;
  return { work, baseline: "an idle gate", unit: "MB", ours, theirs };
}

export const floods: Benchmark = async (count) => {
  const figures = [];
  for (const name of Object.keys(WORST)) figures.push(...(await denyBeside(name, count(200))));
  return [
    ...figures,
    await askBesideLargeAsks(count(200)),
    await cardBehindBacklog(count(5), count(500)),
    await memoryOfStalledUploads(count(1000)),
  ];
};
