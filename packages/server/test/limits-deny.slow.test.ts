import { once } from "node:events";
import { expect, test } from "vitest";
import { onEachStore, rigOn } from "../../../test/crash/rig.ts";

const FLOOD = 300;

async function gateWithOnePending(config) {
  const rig = await rigOn(config);
  const gate = await rig.serve({ nodeArgs: ["--max-old-space-size=256"] });
  const { id, verdict } = gate.ask({ tool: "write" });
  return { rig, gate, verdict, deny: `/approve ${await id} deny` };
}

test("a Deny goes through while a reader of cards has stalled and uploads hang", async () => {
  const { rig, gate, verdict, deny } = await gateWithOnePending();
  const reader = gate.open("GET", "/v1/chat/events", rig.tokens.approver);
  reader.outgoing.end();
  (await reader.response).on("error", () => {}).socket.pause();
  // More than the system buffers for one connection.
  const args = { text: "word ".repeat(200_000) };
  for (let n = 0; n < 6; n++) await gate.ask({ tool: "write", args }).id;

  let answered = 0;
  for (let n = 0; n < 50; n++) {
    const [path, token] =
      n % 2 ? ["asks", rig.tokens.host] : ["chat/messages", rig.tokens.approver];
    const upload = gate.open("POST", `/v1/${path}`, token, { "content-length": 1000 });
    upload.response.then(
      () => answered++,
      () => {},
    );
    await new Promise((resolve) => upload.outgoing.write("{", resolve));
  }

  await gate.say(deny);
  expect(await verdict).toMatchObject({ outcome: "denied" });
  expect(await gate.ask({ tool: "read" }).verdict).toMatchObject({ outcome: "skipped" });
  expect(answered).toBe(0);
});

onEachStore((newStore) => {
  test("a Deny, and another host's ask, overtake a flood that arrived first", async () => {
    const { rig, gate, verdict, deny } = await gateWithOnePending(await newStore());
    const other = await rig.token("host", "other");
    const order = [];
    const send = async (path, token, body, label) => {
      const { outgoing, response } = gate.open("POST", path, token);
      await once(outgoing.end(JSON.stringify(body)), "finish");
      return { done: response.then((incoming) => (incoming.resume(), order.push(label))) };
    };
    const read = { tool: "read", args: {}, practice: true };

    // Paused, so that the whole flood is sure to be waiting ahead of the Deny.
    gate.server.child.kill("SIGSTOP");
    const sent = [];
    for (let n = 0; n < FLOOD; n++)
      sent.push(await send("/v1/asks", rig.tokens.host, read, "flood"));
    sent.push(await send("/v1/chat/messages", rig.tokens.approver, { id: 1, text: deny }, "deny"));
    sent.push(await send("/v1/asks", other, read, "other"));
    gate.server.child.kill("SIGCONT");

    await Promise.all(sent.map(({ done }) => done));
    expect(await verdict).toMatchObject({ outcome: "denied" });
    expect(order.indexOf("deny")).toBeLessThan(FLOOD / 4);
    expect(order.indexOf("other")).toBeLessThan(FLOOD / 4);
  });
});
