import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, globSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import pg from "pg";
import { afterAll, beforeEach, onTestFinished } from "vitest";

const run = promisify(execFile);
const NOBODY = 65534;
export const PASSWORD = "correct-horse-battery";

// Debian keeps the server's programs off PATH.
export const postgresBin = [
  ...globSync("/usr/lib/postgresql/*/bin"),
  ...(process.env.PATH ?? "").split(delimiter),
].find((folder) => existsSync(join(folder, "initdb")));

/** One PostgreSQL server for a test file or a `describe` block, started on first use. */
export function usePostgres() {
  let started;
  let databases = 0;
  beforeEach(({ skip }) => {
    if (postgresBin) return;
    if (process.env.CI) throw new Error("PostgreSQL is not installed. Install postgresql.");
    skip("PostgreSQL is not installed");
  });
  afterAll(async () => (await started)?.remove());

  return {
    /** Resolves with the URL of an empty database, whose owner is no superuser. */
    newDatabase: async (options = "") => {
      const server = await (started ??= startServer());
      const name = `ledger_${++databases}`;
      await sql(server.url("admin", "postgres"), `CREATE DATABASE ${name} OWNER gate ${options}`);
      return server.url("gate", name);
    },
    /** Kills the server with no checkpoint, as a power cut would, and starts it again. */
    crash: async () => (await started).crash(),
  };
}

export async function sql(url, text) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text)).rows;
  } finally {
    await client.end();
  }
}

async function startServer() {
  const folder = mkdtempSync(join(tmpdir(), "countersign-postgres-"));
  // PostgreSQL refuses to run as root.
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) chownSync(folder, NOBODY, NOBODY);
  const as = { ...user, cwd: folder, env: {} };
  writeFileSync(join(folder, "password"), PASSWORD, { mode: 0o644 });
  const setUp = "-D data -U admin -A scram-sha-256 --pwfile=password -E UTF8 --no-locale --no-sync";
  await run(join(postgresBin, "initdb"), setUp.split(" "), as);

  const port = await freePort();
  const url = (role, name) => `postgres://${role}:${PASSWORD}@127.0.0.1:${port}/${name}`;
  // The tests kill the server, never the machine, so what it has written needs no fsync to last.
  const light = "-c fsync=off -c shared_buffers=16MB";
  const flags = `-D data -h 127.0.0.1 -p ${port} -k ${folder} ${light}`.split(" ");
  let child;

  async function start() {
    let log = "";
    child = spawn(join(postgresBin, "postgres"), flags, {
      ...as,
      stdio: ["ignore", "ignore", "pipe"],
    });
    child.stderr.on("data", (text) => (log = (log + text).slice(-4000)));
    while (!log.includes("ready to accept connections")) {
      if (child.exitCode !== null) throw new Error(`PostgreSQL did not start:\n${log}`);
      await sleep(20);
    }
  }

  async function stop() {
    if (child.kill("SIGQUIT")) await once(child, "exit");
  }

  await start();
  await sql(url("admin", "postgres"), `CREATE ROLE gate LOGIN PASSWORD '${PASSWORD}'`);
  return {
    url,
    crash: () => stop().then(start),
    remove: () => stop().then(() => rmSync(folder, { recursive: true })),
  };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/**
 * A network path to the database that can be cut as a cable is: bytes vanish, and neither end is
 * told. `cut(n)` lets n more of the gate's bytes through first.
 */
export async function cableTo(databaseUrl) {
  const url = new URL(databaseUrl);
  const target = { host: url.hostname, port: Number(url.port) };
  const sockets = [];
  let allowance = Infinity;
  const server = createServer({ allowHalfOpen: true }, (near) => {
    const far = connect({ ...target, allowHalfOpen: true });
    sockets.push(near, far);
    let intact = true;
    const carries = () => (intact &&= allowance > 0);
    near.on("data", (bytes) => {
      if (!carries()) return;
      far.write(bytes.subarray(0, Math.min(bytes.length, allowance)));
      allowance -= bytes.length;
    });
    far.on("data", (bytes) => carries() && near.write(bytes));
    near.on("error", () => {}).on("end", () => carries() && far.end());
    far.on("error", () => {}).on("end", () => carries() && near.end());
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  url.port = String(server.address().port);
  return {
    url: url.href,
    cut: (afterBytes = 0) => void (allowance = afterBytes),
    mend: () => void (allowance = Infinity),
  };
}
