import { hash } from "node:crypto";
import { CountersignError } from "@countersign/call";
import { Hono } from "hono";
import QuickLRU from "quick-lru";
import { credentialsOf } from "../access.ts";
import type { Snapshot } from "../metrics.ts";
import type { Admission } from "./admission.ts";
import type { Backend, Env } from "./request.ts";

/** Prometheus takes a series for stale after five minutes, so a scraper comes more often. */
const REMEMBERED_MS = 5 * 60_000;
const MAX_SCRAPERS = 100;
const FIX = "Make one with `countersign tokens add metrics NAME`.";

/** `GET /metrics`. It answers on a standby too, and while the store is failing. */
export function metricsRoutes(backend: Backend, admission: Admission): Hono<Env> {
  const { access, metrics } = backend;
  /** Hashes of the metrics tokens that are scraping. They count only while the store cannot be read. */
  const scrapers = new QuickLRU<string, true>({ maxSize: MAX_SCRAPERS, maxAge: REMEMBERED_MS });

  /** Resolves with whether the store could be read. */
  async function authorize(header: string | null): Promise<boolean> {
    const key = hash("sha256", header ?? "");
    let role;
    try {
      role = (await access.anyBearerOf(header))?.role;
    } catch (error) {
      // An outage is when the figures matter most, and such a token can do nothing but read them.
      if (!scrapers.has(key)) throw error;
      scrapers.set(key, true);
      return false;
    }
    if (role === "metrics") scrapers.set(key, true);
    else scrapers.delete(key);
    if (role === "metrics" || role === "approver") return true;
    const wanted = "This takes a metrics token or an approver's";
    throw role
      ? new CountersignError("FORBIDDEN", `${wanted}, and no other kind. ${FIX}`)
      : new CountersignError(
          "UNAUTHORIZED",
          `${wanted}, and the gate knows none like that: it is missing, revoked or another gate's. ${FIX}`,
        );
  }

  return new Hono<Env>().get("/metrics", async (c) => {
    const isReadable = await authorize(credentialsOf(c.req.raw.headers));
    const now = await snapshotOf(backend, admission);
    const text = await metrics.render({ ...now, storeFailing: now.storeFailing || !isReadable });
    return c.body(text, 200, { "content-type": metrics.contentType });
  });
}

async function snapshotOf(backend: Backend, admission: Admission): Promise<Snapshot> {
  let active;
  try {
    active = backend.active();
  } catch (error) {
    const storeFailing = (error as CountersignError).code !== "STANDBY";
    return { active: false, storeFailing, pending: 0, queueDepth: 0, channels: [] };
  }
  const { gate, relay } = active;
  const depths = relay.queueDepths();
  return {
    active: true,
    pending: gate.pending().length,
    queueDepth: admission.waiting + gate.queueDepth,
    channels: Object.entries(relay.health()).map(([id, { state }]) => ({
      id,
      up: state === "up",
      queueDepth: depths[id] ?? 0,
    })),
    storeFailing: (await gate.storeProblem()) !== undefined,
  };
}
