import { readFile } from "node:fs/promises";
import { Hono } from "hono";
import { z } from "zod";
import { PracticeError } from "./errors.ts";
import type { Phone } from "./phone.ts";

const FILES = {
  "/verify": [new URL("./page/phone.html", import.meta.url), "text/html"],
  "/phone.css": [new URL("./page/phone.css", import.meta.url), "text/css"],
  "/phone.js": [new URL("./page/phone.js", import.meta.url), "text/javascript"],
} as const;

const ScanBody = z.object({
  link: z.string(),
  person: z.string().optional(),
  answer: z.enum(["approve", "reject"]).optional(),
});

/** The page that a practice link opens, and the two calls that it makes. */
export function phoneRoutes(phone: Phone): Hono {
  const app = new Hono();
  for (const [path, [file, type]] of Object.entries(FILES)) {
    app.get(path, async (c) =>
      c.body(await readFile(file, "utf8"), 200, { "content-type": `${type}; charset=utf-8` }),
    );
  }
  return app.post("/phone/:step{preview|scan}", async (c) => {
    const scan = ScanBody.safeParse(await c.req.json().catch(() => undefined)).data;
    if (!scan) return c.json({ message: "Send {link, person?, answer?} as JSON." }, 400);
    try {
      if (c.req.param("step") === "preview") return c.json(phone.preview(scan.link));
      await phone.scan(scan);
      return c.json({});
    } catch (error) {
      if (!(error instanceof PracticeError)) throw error;
      return c.json({ message: error.message }, error.code === "CHALLENGE_GONE" ? 410 : 400);
    }
  });
}
