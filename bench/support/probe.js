// Loaded into a measured process, to report its memory when the benchmark asks.
process.on("message", ({ collect }) => {
  if (collect) globalThis.gc();
  process.send(process.memoryUsage());
});
process.on("disconnect", () => process.exit());
