import { startGate } from "../../../server/src/index.ts";
import { parseConfig, withStore } from "../../../server/src/operator.ts";
import { generatePrivateKey, privateKeyToAccount } from "viem/accounts";
import { expect, onTestFinished, test, vi } from "vitest";
import { requestWithWallet } from "../../src/agentkit/request.ts";
import { startAgentBook } from "../../../../test/fakes/agentbook.ts";
import { examine } from "../../../../test/support/doctor.ts";
import { sandbox } from "../../../../test/support/gate.ts";
import { allThatIsKept } from "../../../../test/support/world.ts";

const wallet = privateKeyToAccount(generatePrivateKey());
const [FIRST, LATER] = [0xf1257f1257f1257n, 0x1a7e21a7e21a7e2n];
const log = { debug() {}, info() {}, warn() {}, error() {} };

async function oneDelegate() {
  const box = sandbox();
  const book = await startAgentBook();
  onTestFinished(book.close);
  box.writeConfig(`otherwise = "delegate"\nlisten = 0\nagentbook.rpc_url = "${book.url}"
    delegates = [{ wallet = "${wallet.address}" }]`);
  const inStore = (use) => withStore({ state: box.state, config: parseConfig({}) }, use);

  /** Starts a gate on the one ledger, signs for a call as that human's wallet, and stops it. */
  async function signAs(human, { practice = false, ...listed } = {}) {
    book.register(wallet.address, human);
    const config = {
      listen: 0,
      otherwise: "delegate",
      agentbook: { rpc_url: book.url },
      delegates: [{ wallet: wallet.address, ...listed }],
    };
    const gate = await startGate({ state: box.state, config, practice, log });
    const { promise: pending, resolve: onPending } = Promise.withResolvers();
    const verdict = gate.ask("app", { tool: "deploy", args: {}, practice }, { onPending });
    try {
      const token = await inStore(({ tokens }) =>
        tokens.add({ role: "host", name: "app", practice }),
      );
      const route = `${gate.url}/v1/delegations/${(await pending).id}`;
      const headers = { authorization: `Bearer ${String(token)}` };
      const resource = await vi.waitUntil(
        async () => (await (await fetch(route, { headers })).json()).resourceUrl,
        { timeout: 20_000 },
      );
      const { responseBody } = await requestWithWallet(new URL(resource), wallet);
      await gate.close();
      return { allowed: (await verdict).allowed, ...responseBody };
    } finally {
      await gate.close();
    }
  }
  const notes = async () =>
    (await inStore((store) => store.history())).filter(({ kind }) => kind === "note");
  return { box, signAs, notes };
}

test("a wallet with no human_id is pinned to its first human, until human_id names another", async () => {
  const { box, signAs, notes } = await oneDelegate();
  expect(await signAs(FIRST)).toMatchObject({ allowed: true });
  expect(await signAs(LATER)).toMatchObject({
    allowed: false,
    code: "WRONG_HUMAN",
    error: expect.stringMatching(/human_id.*agentkit status/),
  });
  expect(await box.cli(["agentkit", "status"])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(`failed +Delegate .*human_id = "0x${LATER.toString(16)}"`),
  });
  expect(await examine(box, "doctor")).toMatch(/^failed Delegate .*another human/m);
  expect(await signAs(FIRST)).toMatchObject({ allowed: true });
  expect(await notes()).toMatchObject([{ text: expect.stringContaining("pinned") }]);

  expect(await signAs(LATER, { human_id: `0x${LATER.toString(16)}` })).toMatchObject({
    allowed: true,
  });
  expect(await signAs(FIRST)).toMatchObject({ allowed: false, code: "WRONG_HUMAN" });

  const kept = allThatIsKept({ state: box.state, server: {} }).toLowerCase();
  const ids = [FIRST, LATER].flatMap((id) => [id.toString(), id.toString(16)]);
  expect([wallet.address.slice(2).toLowerCase(), ...ids].filter((id) => kept.includes(id))).toEqual(
    [],
  );
});

test("a pin made in practice does not bind a real gate", async () => {
  const { signAs, notes } = await oneDelegate();
  expect(await signAs(LATER, { practice: true })).toMatchObject({ allowed: true });
  expect(await signAs(FIRST)).toMatchObject({ allowed: true });
  expect((await notes()).map(({ practice }) => practice)).toEqual([false, true]);
});
