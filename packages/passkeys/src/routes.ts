import { readFile } from "node:fs/promises";
import { readRequest, tryParseJson } from "@countersign/call";
import type { OpenedVerifier, RunningGate } from "@countersign/gate/definition";
import { type Context, Hono } from "hono";
import { z } from "zod";
import { Approving } from "./approving.ts";
import { Enrolling } from "./enrolling.ts";
import type { Passkeys } from "./passkeys.ts";
import { Refusal } from "./refusal.ts";
import { PAGES, type RelyingParty } from "./relying-party.ts";
import { WORDS } from "./wording.ts";

const MAX_BODY_BYTES = 32 * 1024;

const FILES = {
  [PAGES.enroll]: ["passkey.html", "text/html"],
  [PAGES.approve]: ["passkey.html", "text/html"],
  "/passkey/passkey.js": ["passkey.js", "text/javascript"],
  "/passkey/passkey.css": ["passkey.css", "text/css"],
} as const;

const HEADERS = {
  "Content-Security-Policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
  "Cross-Origin-Opener-Policy": "same-origin",
  "Referrer-Policy": "no-referrer",
};

const Body = z.object({ token: z.string().max(200), credential: z.unknown().optional() });

/** The two pages, and the requests that they make. A link's token is all that these take. */
export function servePasskeys(
  passkeys: Passkeys,
  party: () => RelyingParty,
  gate: RunningGate,
): Required<Pick<OpenedVerifier, "verify" | "fetch">> {
  const words = WORDS[gate.locale];
  const approving = new Approving(passkeys, party, gate);
  const ceremonies = [
    [PAGES.enroll, new Enrolling(passkeys, party, gate)],
    [PAGES.approve, approving],
  ] as const;

  const app = new Hono()
    .get("/passkey/wording.json", (c) =>
      c.json({ locale: gate.locale, origin: party().origin, ...words.page }),
    )
    .onError((error, c) => {
      // Any other error is the gate's own, which words and logs it.
      if (!(error instanceof Refusal)) throw error;
      const { cause, isFinal } = error;
      if (!isFinal) gate.warn({ cause }, "A passkey's answer was refused.");
      const code = isFinal ? "CHALLENGE_GONE" : "PASSKEY_REFUSED";
      return c.json(
        { error: { code, cause, message: words.refusals[cause] } },
        isFinal ? 410 : 400,
      );
    });
  for (const [path, [name, type]] of Object.entries(FILES)) {
    app.get(path, async (c) => {
      const text = await readFile(new URL(`./page/${name}`, import.meta.url), "utf8");
      return c.body(text, 200, { ...HEADERS, "Content-Type": `${type}; charset=utf-8` });
    });
  }
  for (const [path, ceremony] of ceremonies) {
    app.post(`${path}/read`, async (c) => c.json(await ceremony.read((await bodyOf(c)).token)));
    app.post(`${path}/answer`, async (c) => {
      const { token, credential } = await bodyOf(c);
      const userAgent = c.req.header("user-agent") ?? "";
      return c.json({ message: await ceremony.answer(token, credential, userAgent) });
    });
  }
  return {
    verify: (attempt) => approving.run(attempt),
    fetch: async (request) => app.fetch(request),
  };
}

async function bodyOf(c: Context): Promise<z.infer<typeof Body>> {
  const bytes = await readRequest(c.req.raw, MAX_BODY_BYTES);
  if (!bytes) throw new Refusal("unreadable");
  const body = Body.safeParse(tryParseJson(new TextDecoder().decode(bytes))).data;
  if (!body) throw new Refusal("link-unknown");
  return body;
}
