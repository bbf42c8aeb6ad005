// `enroll` and `doctor` start practice services of their own, beside the gate's.
import { gone, notALink, type Scan } from "./phone.ts";

const PATIENCE_MS = 30_000;

/** The services that made this link, if it is one of practice: on loopback, and their own bridge. */
export function practiceOriginOf(link: string): string | undefined {
  const url = URL.parse(link.trim());
  if (url?.protocol !== "http:" || url.hostname !== "127.0.0.1") return undefined;
  const isPractice = url.pathname === "/verify" && url.searchParams.get("b") === url.origin;
  return isPractice ? url.origin : undefined;
}

/** Does what their phone page would. Nothing of their reply is passed on. */
export async function scanAt(origin: string, scan: Scan): Promise<void> {
  const response = await fetch(`${origin}/phone/scan`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(scan),
    redirect: "error",
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).catch(() => undefined);
  await response?.body?.cancel();
  if (!response || response.status === 410) throw gone();
  if (!response.ok) throw notALink();
}
