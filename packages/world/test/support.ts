import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { startPractice } from "@countersign/practice";
import { expect, onTestFinished } from "vitest";
import { enrol } from "../src/id/terminal.ts";
import { createWorldVerifier } from "../src/index.ts";

/** Patience stays long, so that a busy machine is never mistaken for a dead service. */
export const QUICK = {
  challengeMs: 300_000,
  serviceTimeoutMs: 50_000,
  pollBeforeScanMs: 5,
  pollAfterScanMs: 5,
};

export function newMemory() {
  const values = new Map();
  const notes = [];
  return {
    notes,
    get: async (key) => values.get(key),
    keys: async () => [...values.keys()],
    async change(key, value, note) {
      if (value === undefined) values.delete(key);
      else values.set(key, value);
      notes.push(note);
    },
  };
}

/** Runs one attempt as the gate would: the first report ends it, and aborts its signal. */
export function startAttempt(verifier, fields = {}) {
  const ending = new AbortController();
  const presented = Promise.withResolvers();
  const reports = [];
  const report = (entry, result) => {
    if (ending.signal.aborted) return "ended";
    reports.push(entry);
    ending.abort();
    return result;
  };
  const running = verifier.verify({
    approvalId: "k7m2x9qa",
    number: 1,
    digest: "d".repeat(64),
    tool: "exec",
    decision: "allow-once",
    approver: "owner",
    expiresAt: Date.now() + 600_000,
    signal: ending.signal,
    present: presented.resolve,
    proved: async (proof) => report({ proof }, "allowed"),
    failed: async (cause) => report({ cause }, "failed"),
    ...fields,
  });
  onTestFinished(() => ending.abort());
  return {
    challenge: presented.promise,
    reports,
    outcome: running.then(() => reports[0]),
    cancel: () => ending.abort(),
  };
}

/** A JSON server on loopback. A handler that returns nothing leaves the request hanging. */
export async function serve(handle) {
  const requests = [];
  const server = createServer((incoming, response) => {
    void (async () => {
      const { method, url: path, headers } = incoming;
      const request = { method, path, headers, body: await json(incoming).catch(() => undefined) };
      requests.push(request);
      const reply = await handle(request);
      if (!reply) return;
      response.writeHead(reply.status ?? 200, {
        "content-type": "application/json",
        ...reply.headers,
      });
      response.end(typeof reply.body === "string" ? reply.body : JSON.stringify(reply.body));
    })().catch(() => response.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close };
}

/**
 * The practice services, each behind a relay that a test can make misbehave: set `faults.bridge` or
 * `faults.portal` to `(request, forward) => reply`.
 */
export async function startWorld() {
  const practice = await startPractice();
  onTestFinished(() => practice.close());
  const faults = {};
  const relay = (name) =>
    serve((request) => {
      const forward = async (body = request.body) => {
        const response = await fetch(practice.settings.bridgeUrl + request.path, {
          method: request.method,
          body: JSON.stringify(body),
        });
        return { status: response.status, body: await response.json().catch(() => "") };
      };
      return faults[name] ? faults[name](request, forward) : forward();
    });
  const [bridge, portal] = [await relay("bridge"), await relay("portal")];
  const settings = { ...practice.settings, bridgeUrl: bridge.url, portalUrl: portal.url };
  const memory = newMemory();

  const attempt = ({ fields, timing, settings: used = settings } = {}) =>
    startAttempt(createWorldVerifier(used, memory, { ...QUICK, ...timing }), fields);
  return {
    practice,
    settings,
    memory,
    faults,
    bridge,
    portal,
    attempt,
    /** One attempt, answered on the phone. */
    async prove({ person, answer, ...options } = {}) {
      const started = attempt(options);
      await practice.scan({ link: (await started.challenge).link, person, answer });
      return started.outcome;
    },
    enrol: ({ person, answer, replace = false, settings: used = settings } = {}) =>
      enrol(used, memory, {
        approver: "owner",
        replace,
        signal: new AbortController().signal,
        present: ({ link }) => practice.scan({ link, person, answer }),
      }),
  };
}

export function keyOf(link) {
  return Buffer.from(new URL(link).searchParams.get("k"), "base64");
}

export const failedWith = (pattern) => ({ cause: expect.stringMatching(pattern) });
