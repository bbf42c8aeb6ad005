import { Hono } from "hono";
import { listen, type Listening } from "../listen.ts";
import { HEADER_NAME } from "./challenge.ts";
import { requireHuman } from "./header.ts";
import { ProtectedResource } from "./resource.ts";
import { formatHumanId, type HumanLookup } from "./settings.ts";

export interface TrialOptions {
  readonly host: string;
  readonly port: number;
  readonly resourcePath: string;
  readonly network: string;
  readonly statement: string;
  readonly mode: string;
  readonly lookUpHuman: HumanLookup;
}

/** A protected resource to try a wallet against. It guards nothing. */
export async function startTrialServer(
  options: TrialOptions,
): Promise<Listening & { readonly resourceUrl: string }> {
  const { mode, network, statement } = options;
  const app = new Hono().all("*", async (c) => {
    const { pathname } = new URL(c.req.url);
    if (pathname === url.pathname) return resource.answer(c.req.raw);
    if (pathname !== "/") return c.json({ ok: false, error: "Not found." }, 404);
    const about = { mode, network, statement, headerName: HEADER_NAME };
    return c.json({ ok: true, protectedResourceUrl: url.href, ...about });
  });
  const listening = await listen(app, options.host, options.port);
  const url = new URL(listening.origin);
  url.pathname = options.resourcePath;
  const resource = new ProtectedResource({
    url: url.href,
    chainId: network,
    statement,
    async admit(address) {
      const humanId = formatHumanId(await requireHuman(address, options.lookUpHuman));
      return { mode, report: { outcome: "verified", address, humanId } };
    },
  });
  return { ...listening, resourceUrl: url.href };
}
