import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, constants, openSync, readFileSync, writeSync } from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { asApprover, sandbox } from "../../../test/support/gate.ts";
import { SOURCE_MAIN } from "../../../test/support/programs.ts";
import { openTerminal } from "../../../test/support/terminal.ts";
import { ask, readConnection } from "../../client/src/index.ts";

const LOG = new URL("../src/log.ts", import.meta.url).href;
const FLOOD_LINES = 1000;
const [CTRL_S, CTRL_Q] = ["\u0013", "\u0011"];

/** Has the gate log a megabyte on SIGUSR2, which would otherwise take thousands of asks. */
const withFlood = (then = "") => [
  "--import",
  `data:text/javascript,
    import { createLog } from "${LOG}";
    process.on("SIGUSR2", () => {
      const log = createLog("info");
      for (let n = 0; n < ${FLOOD_LINES}; n++) log.info({ n }, "é".repeat(500));
      ${then}
    });`,
];
// From source, so that the flood and the gate share one log module.
const SERVE = [SOURCE_MAIN, "serve", "--practice", "--port", "0"];

const linesOf = (text) => (text.match(/^\{.*\n/gm) ?? []).map((line) => JSON.parse(line));
const floodIn = (text) => linesOf(text).flatMap(({ n }) => n ?? []);
const upTo = (count) => Array.from({ length: count }, (_, n) => n);

/** A named pipe with no room left, which nobody reads until `read`. */
function fullPipe({ home }) {
  const path = join(home, "pipe");
  execFileSync("mkfifo", [path]);
  const near = openSync(path, constants.O_RDWR | constants.O_NONBLOCK);
  expect(() => {
    for (;;) writeSync(near, "\n".repeat(4096));
  }).toThrow(/EAGAIN/);
  const pipe = {
    fd: openSync(path, "w"),
    text: "",
    close: () => closeSync(near),
    read() {
      const reader = new Socket({ fd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK) });
      reader.setEncoding("utf8").on("data", (text) => (pipe.text += text));
      onTestFinished(() => void reader.destroy());
    },
  };
  return pipe;
}

/** A gate whose standard output and error both go to `fd`. */
async function serveTo(box, fd, nodeArgs = withFlood()) {
  const { cwd, env } = box;
  const child = spawn(process.execPath, [...nodeArgs, ...SERVE], {
    cwd,
    env,
    stdio: ["ignore", fd, fd],
  });
  closeSync(fd);
  const exited = once(child, "exit").then(([status]) => status);
  onTestFinished(() => void child.kill("SIGKILL"));
  const stop = () => (child.kill("SIGTERM"), exited);
  return { ...(await clientIn(box)), child, exited, stop };
}

async function clientIn(box) {
  await expect.poll(() => readConnection(box.state), { timeout: 30_000 }).toBeDefined();
  const { url, token } = readConnection(box.state);
  const approver = asApprover(url, await box.token("approver", "owner"));
  return {
    async expectToServe() {
      const verdict = ask({ tool: "deploy", args: {}, practice: true }, { url, token });
      const [{ id }] = await approver.pending();
      await approver.deny(id);
      expect(await verdict).toMatchObject({ outcome: "denied" });
    },
    dropped: async () => {
      const text = await (await approver.request("/metrics")).text();
      return Number(/^countersign_log_lines_dropped_total (\d+)$/m.exec(text)[1]);
    },
  };
}

describe.runIf(process.platform === "linux")("the gate's output", () => {
  test("on a pipe that nobody reads stalls nothing; what did not fit is counted, and reported once", async () => {
    const box = sandbox();
    const pipe = fullPipe(box);
    const gate = await serveTo(box, pipe.fd);
    await gate.expectToServe();
    expect(await gate.dropped()).toBe(0);
    gate.child.kill("SIGUSR2");
    await expect.poll(gate.dropped).toBeGreaterThan(0);
    await gate.expectToServe();
    const dropped = await gate.dropped();

    pipe.read();
    await expect.poll(() => pipe.text).toContain("were dropped");
    expect(await gate.stop()).toBe(0);
    expect(linesOf(pipe.text).filter((line) => line.dropped)).toMatchObject([{ dropped }]);
    const kept = floodIn(pipe.text);
    expect(kept).toEqual(upTo(kept.length));
    const events = linesOf(pipe.text).filter(({ id }) => id);
    expect(kept.length + events.length + dropped).toBe(FLOOD_LINES + 4);
    expect(pipe.text).toContain("Countersign is in practice mode");
  });

  test("on a pipe that nobody reads does not keep SIGTERM from stopping it", async () => {
    const box = sandbox();
    const gate = await serveTo(box, fullPipe(box).fd);
    await gate.expectToServe();
    expect(await gate.stop()).toBe(0);
  });

  test("reaches a reader who is behind when the gate crashes, and ends with the cause", async () => {
    const box = sandbox();
    const pipe = fullPipe(box);
    const gate = await serveTo(box, pipe.fd, withFlood('throw new Error("out of cheese")'));
    await gate.expectToServe();
    gate.child.kill("SIGUSR2");
    pipe.read();
    expect(await gate.exited).toBe(1);
    await expect.poll(() => pipe.text).toContain("Countersign crashed");
    const lines = linesOf(pipe.text);
    const dropped = lines.reduce((sum, line) => sum + (line.dropped ?? 0), 0);
    expect(floodIn(pipe.text).length + dropped).toBe(FLOOD_LINES);
    expect(lines.at(-1).cause).toContain("out of cheese");
  });

  test("on a closed pipe stops nothing, and goes to the pipe's next reader", async () => {
    const box = sandbox();
    const pipe = fullPipe(box);
    pipe.close();
    const gate = await serveTo(box, pipe.fd);
    await gate.expectToServe();
    pipe.read();
    await expect.poll(() => pipe.text).toContain("An approval ended");
    expect(await gate.stop()).toBe(0);
  });

  test("in a file loses no line; on a full disk it waits, and tears none", async () => {
    const box = sandbox();
    const file = join(box.home, "log");
    const text = () => readFileSync(file, "utf8");
    const gate = await serveTo(box, openSync(file, "a"));
    await gate.expectToServe();
    gate.child.kill("SIGUSR2");
    await expect.poll(() => floodIn(text())).toEqual(upTo(FLOOD_LINES));

    const limit = (bytes) =>
      execFileSync("prlimit", [`--pid=${gate.child.pid}`, `--fsize=${bytes}:`]);
    limit(Buffer.byteLength(text()) + 100);
    gate.child.kill("SIGUSR2");
    await expect.poll(gate.dropped).toBeGreaterThan(0);
    const dropped = await gate.dropped();
    limit("unlimited");
    await expect.poll(text).toContain("were dropped");
    expect(floodIn(text()).slice(FLOOD_LINES)).toEqual(upTo(FLOOD_LINES - dropped));
  });

  test("on a terminal that Ctrl-S has stopped stalls nothing, and shows after Ctrl-Q", async () => {
    const box = sandbox();
    const terminal = openTerminal(SERVE, { ...box, columns: 200 });
    terminal.press(CTRL_S);
    const gate = await clientIn(box);
    await gate.expectToServe();
    expect(terminal.text()).not.toContain("An approval ended");
    terminal.press(CTRL_Q);
    await terminal.shows("An approval ended");
    await terminal.shows("Countersign is in practice mode");
  });
});
