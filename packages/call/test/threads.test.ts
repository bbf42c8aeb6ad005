import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { inThread } from "../src/threads.ts";

const newLatch = () => new Int32Array(new SharedArrayBuffer(8));
const run = (job, size = 1) => inThread("thread-jobs", import.meta.url, job, size);

test("a light job does not wait for heavy ones, however many there are", async () => {
  const latch = newLatch();
  const heavy = Array.from({ length: 6 }, () => run(latch, 2 ** 20));
  expect(await run("answer")).toBe("done");
  Atomics.store(latch, 0, 1);
  Atomics.notify(latch, 0);
  expect(await Promise.all(heavy)).toEqual(Array(6).fill("done"));
});

test("jobs that hang fail in time, and the one behind them runs", async () => {
  const timeUp = new AbortController();
  const timeout = vi.spyOn(AbortSignal, "timeout").mockReturnValue(timeUp.signal);
  onTestFinished(() => timeout.mockRestore());
  const latch = newLatch();
  const stuck = Promise.allSettled(Array.from({ length: 4 }, () => run(latch)));
  const behind = run("answer");
  await expect.poll(() => Atomics.load(latch, 1)).toBe(4);
  timeout.mockRestore();
  timeUp.abort();
  const reason = { code: "GATE_FAILED", message: expect.stringContaining("over 60 seconds") };
  expect(await stuck).toMatchObject(Array(4).fill({ reason }));
  expect(await behind).toBe("done");
});

test("a thread that cannot start fails its job, and not the program", async () => {
  const refuse = "if(!process.getBuiltinModule('worker_threads').isMainThread)throw(Error())";
  const program = `
    import { inThread } from ${JSON.stringify(new URL("../src/threads.ts", import.meta.url))};
    const run = () => inThread("thread-jobs", ${JSON.stringify(import.meta.url)}, "answer", 1);
    process.env.NODE_OPTIONS = "--import=data:text/javascript,${refuse}";
    console.log(await run().catch(({ code }) => code));
    delete process.env.NODE_OPTIONS;
    console.log(await run());`;
  const { stdout } = await promisify(execFile)(process.execPath, [
    "--input-type=module",
    "-e",
    program,
  ]);
  expect(stdout).toBe("GATE_FAILED\ndone\n");
});
