import { ALLOWING_OUTCOMES, BLOCKING_OUTCOMES, CountersignError } from "@countersign/call";
import { Hono } from "hono";
import { z } from "zod";
import { oneOf, table, text, wholeNumber } from "../config/values.ts";
import { checked, readJson } from "./body.ts";
import { type Backend, caller, type Env } from "./context.ts";
import { jsonList } from "./list.ts";
import { approvalJson, grantJson, historyJson } from "./shapes.ts";

const name = text.refine((value) => !value.includes("\0"), "must not hold NUL");
const time = text
  .transform((value) =>
    /^\d+$/.test(value)
      ? Number(value)
      : /^\d{4}-\d\d-\d\d/.test(value)
        ? Date.parse(value)
        : undefined,
  )
  .pipe(z.int("must be milliseconds since 1970, or a time such as 2026-01-31T09:00Z"));

const HistoryQuery = table({
  limit: wholeNumber(1, 1000).optional(),
  before: wholeNumber(0, Number.MAX_SAFE_INTEGER).optional(),
  since: time.optional(),
  until: time.optional(),
  tool: name.optional(),
  agent: name.optional(),
  host: name.optional(),
  outcome: oneOf([...ALLOWING_OUTCOMES, ...BLOCKING_OUTCOMES, "pending"]).optional(),
});

/** What an approver may read, and how a browser becomes one. Deciding goes through the chat. */
export function approverRoutes(backend: Backend): Hono<Env> {
  const { access, store } = backend;
  return new Hono<Env>()
    .get("/v1/approvals", async (c) => {
      await caller(c, backend, "approver");
      return jsonList(c, backend.active().gate.pending(), approvalJson);
    })
    .get("/v1/approvals/:id{[\\w-]{1,64}}", async (c) => {
      await caller(c, backend, "approver");
      const approval = await backend.active().gate.find(c.req.param("id").toLowerCase());
      if (!approval)
        throw new CountersignError(
          "NOT_FOUND",
          "No approval has that id. `countersign approvals` lists the pending ones.",
        );
      return c.json(approvalJson(approval));
    })
    .get("/v1/grants", async (c) => {
      await caller(c, backend, "approver");
      const { gate } = backend.active();
      await gate.refresh();
      return c.json(gate.grants().map(grantJson));
    })
    .get("/v1/history", async (c) => {
      await caller(c, backend, "approver");
      const filter = { ...checked(c.req.query(), HistoryQuery), onlyPractice: !!backend.practice };
      return jsonList(c, store.readHistory(filter), historyJson);
    })
    .get("/v1/delegations/:id", async (c) => {
      // The address is no secret: only a listed wallet's signature counts there.
      await caller(c, backend, "host", "approver");
      const challenge = backend.active().gate.challenge(c.req.param("id").toLowerCase());
      if (challenge?.kind !== "wallet")
        throw new CountersignError("NOT_FOUND", "No approval with that id waits for a wallet.");
      return c.json({ resourceUrl: challenge.resourceUrl });
    })
    .post("/v1/sign-in", async (c) => {
      const { code } = await readJson(c.env.incoming, table({ code: text }));
      const signedIn = await access.signIn(code, c.req.header("authorization"));
      if (!signedIn)
        throw new CountersignError(
          "UNAUTHORIZED",
          "That link has been used, or has expired. Make another with `countersign tokens link`.",
        );
      return c.json(signedIn);
    })
    .post("/v1/sign-out", async (c) => {
      await access.signOut(c.req.header("authorization"));
      return c.json({ signedOut: true });
    });
}
