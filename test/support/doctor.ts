import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished } from "vitest";

/**
 * Runs `status` or `doctor`. Each finding becomes a line such as `failed Gate: …`, and the exit
 * status is held to them.
 */
export async function examine(box, words, options) {
  const { status, stdout, stderr } = await box.cli([...words.split(" "), "--json"], options);
  if (!stdout) throw new Error(stderr);
  const { ok, findings } = JSON.parse(stdout);
  const isWell = findings.every(({ state }) => state !== "failed");
  expect({ ok, status }).toEqual({ ok: isWell, status: isWell ? 0 : 1 });
  return findings.map(({ state, name, detail }) => `${state} ${name}: ${detail}`).join("\n");
}

/** A web server on loopback. By default it hangs up, as where no gate runs. */
export async function site(respond = (response) => response.destroy()) {
  const server = createServer((_, response) => respond(response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}
