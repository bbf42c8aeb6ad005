// Runs before each test file. Files share a process, so that each package and SDK is loaded and
// compiled once; the hosts, the tests' own modules, the clock and the environment start afresh.
import { vi } from "vitest";

vi.resetModules();
vi.useRealTimers();
vi.unstubAllEnvs();
vi.unstubAllGlobals();

// Gates run in this process, and must not find your own database, bot or proxy.
for (const name of Object.keys(process.env)) {
  if (/^(COUNTERSIGN|TELEGRAM|MATRIX|QQBOT|SLACK|DISCORD|WORLD)_|^(HTTPS?|NO)_PROXY$/i.test(name))
    delete process.env[name];
}

// The OpenClaw plugin keeps its state where a fresh copy of its modules finds it.
for (const key of Object.getOwnPropertySymbols(globalThis)) {
  if (key.description?.startsWith("countersign.")) delete globalThis[key];
}
