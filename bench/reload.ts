// Usage: node bench/reload.ts TARBALL
// Times a reload of the plugin in the real OpenClaw, which copies its whole tree each time.
import { resolve } from "node:path";
import { createOpenClaw } from "../test/slow/support/openclaw.ts";

const ROUNDS = 3;
/** No agent runs, so nothing calls it. */
const NO_MODEL = "http://127.0.0.1:9/v1";

await using running = new AsyncDisposableStack();
const openclaw = running.adopt(await createOpenClaw(NO_MODEL), (each) => each.close());
const install = ["install", resolve(process.argv[2] ?? ""), "--force", "--accept-capabilities"];
const { status, stdout, stderr } = await openclaw.cli("plugins", ...install);
if (status !== 0) throw new Error(`OpenClaw did not install the tarball:\n${stdout}${stderr}`);
openclaw.configure((config) => {
  config.plugins.entries.agentkit.config = {
    practice: true,
    hitl: { enabled: true, protectedTools: ["exec"] },
    gate: { listen: 0 },
  };
});
await openclaw.start();
const operator = running.adopt(await openclaw.operator(), (each) => each.close());

for (let round = 0; round < ROUNDS; round++) {
  const startedAt = performance.now();
  // What `openclaw plugins reload agentkit` sends, without the start-up of that command.
  const outcome = await operator
    .request("plugins.reload", { plugins: [{ pluginId: "agentkit" }] })
    .then(() => "Reloaded", String);
  console.log(`${((performance.now() - startedAt) / 1000).toFixed(1)} s: ${outcome}`);
}
