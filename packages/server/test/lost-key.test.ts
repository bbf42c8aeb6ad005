import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { embed } from "./support.ts";

test("a gate whose key file is damaged says so, and signs nothing until it is back", async () => {
  const gate = await embed();
  const owner = gate.as(await gate.token("approver", "owner"));
  const allowed = async () => {
    const { id, verdict } = await gate.pend();
    await owner.say(`/approve ${id} allow-once`);
    return verdict;
  };
  const file = join(gate.state, "signing-keys.json");
  const keys = readFileSync(file);
  writeFileSync(file, "{");
  expect(await allowed()).toMatchObject({ allowed: true, receipt: undefined });
  const response = await fetch(`${gate.url}/v1/keys`);
  expect([response.status, await response.text()]).toEqual([
    500,
    expect.not.stringContaining(file),
  ]);
  writeFileSync(file, keys);
  expect((await allowed()).receipt).toBeDefined();
  writeFileSync(file, "{");
  await gate.close();
  expect(gate.logged).toContainEqual(expect.stringContaining("signs no receipt"));
});
