import { rigOn } from "../../../test/crash/rig.ts";

export const MEBIBYTE = 1024 * 1024;
export const many = (length, make) => Array.from({ length }, (_, n) => make(n));

export async function smallGate() {
  // `askAll` sends more at once than the default lets in.
  const rig = await rigOn({ limits: { upload_bytes: 256 * MEBIBYTE } });
  return { rig, gate: await rig.serve({ nodeArgs: ["--max-old-space-size=256"] }) };
}

/** Makes all the asks at once. Resolves with the ids of those that wait, and the others' reasons. */
export async function askAll(gate, calls) {
  const asks = calls.map((call) => gate.ask({ tool: "write", ...call }));
  const ids = await Promise.all(asks.map(({ id }) => id));
  const answers = await Promise.all(asks.filter((_, n) => !ids[n]).map(({ verdict }) => verdict));
  const refusals = answers.map((answer) => answer?.reason ?? answer?.error.message);
  return { pending: ids.filter(Boolean), refusals };
}
