import { type ChildProcess, spawn, type SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";

const PROBE = ["--expose-gc", "--import", join(import.meta.dirname, "probe.js")];

export interface NodeProcess extends AsyncDisposable {
  /** The first address that it printed. */
  readonly url: string;
  /** With `collect`, after a full garbage collection. */
  memory(how: { collect: boolean }): Promise<NodeJS.MemoryUsage>;
}

/** Starts Node, and resolves once it has printed an address. */
export async function startNode(args: string[], options: SpawnOptions = {}): Promise<NodeProcess> {
  const profile = process.env["BENCH_PROFILE"];
  const flags = profile ? ["--cpu-prof", `--cpu-prof-dir=${profile}`] : [];
  const child = spawn(process.execPath, [...PROBE, ...flags, ...args], {
    ...options,
    stdio: ["ignore", "pipe", options.stdio?.[2] ?? "inherit", "ipc"],
  } as SpawnOptions);
  const exited = once(child, "exit");
  return {
    url: await addressOf(child),
    async memory(how) {
      child.send(how);
      return (await once(child, "message"))[0];
    },
    async [Symbol.asyncDispose]() {
      child.disconnect();
      await exited;
    },
  };
}

function addressOf(child: ChildProcess): Promise<string> {
  return new Promise((resolve, reject) => {
    child.stdout?.setEncoding("utf8").on("data", (text: string) => {
      const url = /http:\/\/[\d.]+:\d+/.exec(text)?.[0];
      if (url) resolve(url);
    });
    child.on("exit", () => reject(new Error(`It did not start: ${child.spawnargs.join(" ")}`)));
  });
}
