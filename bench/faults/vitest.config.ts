import { defineConfig } from "vitest/config";

// Vitest only runs the tests' own rigs here, which start PostgreSQL and clean up after it.
export default defineConfig({
  test: {
    include: ["bench/faults/times.ts"],
    testTimeout: 900_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 60_000, interval: 20 } },
  },
});
