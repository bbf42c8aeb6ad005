import { threadEntry } from "../src/threads.ts";

/** Counts itself in the latch's second place, and waits for as long as the first is 0. */
export default threadEntry((latch: Int32Array | "answer") => {
  if (latch !== "answer") {
    Atomics.add(latch, 1, 1);
    Atomics.wait(latch, 0, 0);
  }
  return "done";
});
