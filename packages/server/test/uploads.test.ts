import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { startGate } from "../../../test/support/gate.ts";

const CONFIG = `otherwise = "skip"
limits = { ask_bytes = 1000, upload_bytes = 8000 }`;

test.for([
  ["declares its length", { "content-length": 1000 }],
  ["comes in chunks", {}],
])("stalled uploads have a total limit, where each %s", async ([, headers]) => {
  const gate = await startGate({ config: CONFIG });
  const refusals = [];
  const uploads = Array.from({ length: 20 }, () => {
    const upload = request(`${gate.url}/v1/asks`, {
      method: "POST",
      agent: false,
      headers: { authorization: `Bearer ${gate.hostToken}`, ...headers },
    });
    void once(upload, "response").then(
      async ([response]) => refusals.push([response.statusCode, (await json(response)).error]),
      () => {},
    );
    upload.on("error", () => {}).write(" ".repeat(999));
    return upload;
  });

  // One host gets half.
  await expect.poll(() => refusals.length).toBe(16);
  const message = expect.stringContaining("8000 bytes for them (limits.upload_bytes)");
  expect(refusals).toEqual(Array(16).fill([503, { code: "GATE_BUSY", message }]));
  const large = { args: { text: "x".repeat(900) } };
  const token = await gate.token("host", "other");
  expect(await gate.ask(large, { token }).verdict).toMatchObject({ outcome: "skipped" });
  expect(refusals).toHaveLength(16);

  for (const upload of uploads) upload.destroy();
  const outcomesOfFour = () =>
    Promise.all([1, 2, 3, 4].map(async () => (await gate.ask(large).verdict).outcome));
  await expect.poll(outcomesOfFour).toEqual(Array(4).fill("skipped"));
});
