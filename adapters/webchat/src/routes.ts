import { CountersignError, type ErrorCode } from "@countersign/renderer-sdk";
import type { AdapterPort, ChatReply, InputContent, Locale } from "@countersign/renderer-sdk";
import { readRequest, tryParseJson } from "@countersign/renderer-sdk/transport";
import { type Context, Hono } from "hono";
import { createMiddleware } from "hono/factory";
import { z } from "zod";
import { pageRoutes } from "./assets.ts";
import { toChatReply } from "./draw.ts";
import type { Devices, PushOptions } from "./push/devices.ts";
import { Subscription } from "./push/subscription.ts";
import type { Room } from "./room.ts";

const MAX_BODY_KIB = 16;
const BODY_SHAPE = 'Send JSON such as {"id": "1", "text": "/agentkit help"}.';
const SUBSCRIPTION_SHAPE = "Send the JSON of the browser's PushSubscription.";
/** The errors that are the request's own fault. */
const OWN_FAULTS: Partial<Record<ErrorCode, 400 | 413>> = {
  PUSH_HOST_UNLISTED: 400,
  PUSH_LIMIT: 400,
  TOO_LARGE: 413,
};

const Posted = z
  .object({
    id: z.union([z.string().min(1).max(200), z.int()], "needs 1 to 200 characters").optional(),
    text: z.string("must be a string").optional(),
    action: z.string("must be a string").optional(),
  })
  .transform(({ id, text, action }, context): { id: typeof id; content: InputContent } => {
    if (action === undefined && text !== undefined) return { id, content: { kind: "text", text } };
    if (text === undefined && action !== undefined) {
      return { id, content: { kind: "button", data: action } };
    }
    context.addIssue('needs exactly one of "text" and "action"');
    return z.NEVER;
  });

export function createRoutes(chat: {
  readonly authenticate: (request: Request) => Promise<string | undefined>;
  readonly practice: boolean;
  readonly locale: Locale;
  readonly room: (approver: string) => Room;
  /** Absent until the adapter has started, and after it has stopped. */
  readonly port: () => AdapterPort | undefined;
  readonly push?: PushOptions | undefined;
  readonly devices: () => Devices | undefined;
}): Hono {
  const signedIn = createMiddleware<{ Variables: { approver: string; port: AdapterPort } }>(
    async (c, next) => {
      c.header("Cache-Control", "no-store");
      const approver = await chat.authenticate(c.req.raw);
      if (approver === undefined) {
        c.header("WWW-Authenticate", "Bearer");
        const fix = "Make one with `countersign tokens add approver NAME`.";
        return refuse(c, 401, "UNAUTHORIZED", `This needs an approver's bearer token. ${fix}`);
      }
      const port = chat.port();
      if (!port) return refuse(c, 503, "NOT_READY", "The gate is starting or stopping. Try again.");
      c.set("approver", approver);
      c.set("port", port);
      return next();
    },
  );

  const app = new Hono();

  app.get("/v1/chat/events", signedIn, (c) => {
    const { approver, port } = c.var;
    c.header("Content-Type", "text/event-stream");
    c.header("X-Accel-Buffering", "no");
    // Nobody reads the body of a HEAD, so it must not count as an open chat.
    if (c.req.method === "HEAD") return c.body(null);
    const hello = { approver, practice: chat.practice, locale: chat.locale };
    const request = c.req.raw;
    const events = chat
      .room(approver)
      .watch(hello, async () => (await chat.authenticate(request)) === approver);
    port.wake(approver);
    return c.body(events);
  });

  app.post("/v1/chat/messages", signedIn, async (c) => {
    const { approver, port } = c.var;
    const posted = Posted.safeParse(await readJson(c.req.raw));
    if (!posted.success) return refuse(c, 400, "BAD_MESSAGE", describe(posted.error, BODY_SHAPE));
    const { id, content } = posted.data;
    const receipt = await port.receive({
      // Clients choose their own ids, so one approver's must not shadow another's.
      id: id === undefined ? undefined : JSON.stringify([approver, String(id)]),
      chat: { id: approver, private: true },
      senderId: approver,
      content,
    });
    const replies: ChatReply[] = ((await receipt.replies) ?? []).map(toChatReply);
    if (replies.length === 0 && receipt.toast) replies.push({ text: receipt.toast });
    return c.json({ replies });
  });

  app.on(["GET", "PUT", "DELETE"], "/v1/chat/push", signedIn, async (c) => {
    if (!chat.push) return c.notFound();
    const [devices, signIn] = [chat.devices(), await chat.push.signInOf(c.req.raw)];
    if (!devices || signIn === undefined) {
      const message = "Only a browser that signed in with `countersign tokens link` takes pushes.";
      return refuse(c, 403, "FORBIDDEN", message);
    }
    if (c.req.method === "DELETE") await devices.unsubscribe(signIn);
    if (c.req.method === "PUT") {
      const given = Subscription.safeParse(await readJson(c.req.raw));
      if (!given.success)
        return refuse(c, 400, "BAD_MESSAGE", describe(given.error, SUBSCRIPTION_SHAPE));
      await devices.subscribe(c.var.approver, signIn, given.data);
    }
    return c.json(await devices.status(signIn));
  });

  return app
    .route("/", pageRoutes(chat.locale))
    .notFound((c) => refuse(c, 404, "NOT_FOUND", "There is no such route. The web chat is at /."))
    .onError((error, c) => {
      const status = error instanceof CountersignError && OWN_FAULTS[error.code];
      return status
        ? refuse(c, status, error.code, error.message)
        : refuse(c, 503, "NOT_STORED", "The gate could not take that. Try again.");
    });
}

async function readJson(request: Request): Promise<unknown> {
  const body = await readRequest(request, MAX_BODY_KIB * 1024);
  if (!body) throw new CountersignError("TOO_LARGE", `A message is at most ${MAX_BODY_KIB} KiB.`);
  return tryParseJson(new TextDecoder().decode(body));
}

function describe({ issues: [issue] }: z.ZodError, shape: string): string {
  if (issue?.path.length) return `"${issue.path.join(".")}" ${issue.message}. ${shape}`;
  const problem = issue?.code === "custom" ? issue.message : "is not a JSON object";
  return `The body ${problem}. ${shape}`;
}

function refuse(
  c: Context,
  status: 400 | 401 | 403 | 404 | 413 | 503,
  code: ErrorCode,
  message: string,
): Response {
  return c.json({ error: { code, message } }, status);
}
