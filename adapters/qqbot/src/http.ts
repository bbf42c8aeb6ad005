import { networkCode, tryParseJson } from "@countersign/renderer-sdk/transport";
import { z } from "zod";
import { refusalOf, temporary } from "./faults.ts";

const verdict = z.object({
  err_code: z.coerce.number().optional().catch(undefined),
  code: z.coerce.number().optional().catch(undefined),
});

/**
 * Makes one request and returns its JSON, or undefined where there is none.
 * @throws {ChannelError} also where QQ reports a failure under HTTP 200.
 */
export async function exchange(url: string, init: RequestInit): Promise<unknown> {
  let response: Response;
  let text: string;
  try {
    // A redirect would carry the secret or the token to wherever it points.
    response = await fetch(url, { ...init, redirect: "error" });
    text = await response.text();
  } catch (error) {
    throw temporary(
      `No answer from QQ at ${new URL(url).host} (${networkCode(error)}). Check this machine's connection.`,
    );
  }
  const body = tryParseJson(text);
  const { err_code, code } = verdict.safeParse(body).data ?? {};
  const failure = err_code || code || undefined;
  if (!response.ok || failure !== undefined) throw refusalOf(response, failure);
  return body;
}

export function expectShape<T>(shape: z.ZodType<T>, body: unknown, what: string): T {
  const { success, data } = shape.safeParse(body);
  if (success) return data;
  throw temporary(`QQ's answer held no ${what}. Check api_root and token_url, and any proxy.`);
}
