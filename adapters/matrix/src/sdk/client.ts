import type { MatrixClient } from "matrix-bot-sdk";
import type { MatrixClientLike } from "../adapter.ts";
import { sdk } from "./load.ts";

// The SDK prints every refusal to the console, expected or not. Ours are reported as errors.
sdk.LogService.muteModule("MatrixHttpClient");

/** The SDK's client on our own transport. Importing this loads the SDK. */
export function openClient(
  homeserver: string,
  accessToken: string,
  limits: TransportLimits,
): MatrixClientLike {
  const transport = fetchTransport(limits);

  class Client extends sdk.MatrixClient {
    // The SDK has one transport for all its clients, and reads it before its first await.
    override doRequest(...request: Parameters<MatrixClient["doRequest"]>): Promise<unknown> {
      sdk.setRequestFn(transport);
      return super.doRequest(...request);
    }
  }

  return new Client(homeserver, accessToken);
}

interface TransportLimits {
  readonly signal: AbortSignal;
  readonly timeoutMs: number;
}

/** The parts of the `request` package's interface that the SDK uses. */
interface SdkRequest {
  readonly uri: string;
  readonly method: string;
  readonly qs: Readonly<Record<string, string | null>> | null;
  readonly headers: Record<string, string>;
  readonly body?: string | Uint8Array<ArrayBuffer>;
}

interface SdkResponse {
  readonly statusCode: number;
  readonly body: string;
}

type Callback = (error: unknown, response?: SdkResponse, body?: string) => void;

/** Unlike the SDK's own transport, this one can be stopped, and keeps `Retry-After`. */
function fetchTransport(
  limits: TransportLimits,
): (request: SdkRequest, callback: Callback) => Promise<void> {
  return async (request, callback) => {
    try {
      const response = await fetchResponse(request, limits);
      callback(null, response, response.body);
    } catch (error) {
      callback(error);
    }
  };
}

async function fetchResponse(request: SdkRequest, limits: TransportLimits): Promise<SdkResponse> {
  const url = new URL(request.uri);
  for (const [name, value] of Object.entries(request.qs ?? {})) {
    if (value !== null) url.searchParams.set(name, value);
  }
  const longPollMs = Number(url.searchParams.get("timeout"));
  const response = await fetch(url, {
    method: request.method,
    headers: request.headers,
    body: request.body ?? null,
    redirect: "manual",
    signal: AbortSignal.any([limits.signal, AbortSignal.timeout(limits.timeoutMs + longPollMs)]),
  });
  const body = await response.text();
  const retryAfter = response.headers.get("retry-after");
  // The header supersedes the body's field, but the SDK's errors keep only the body.
  return response.status === 429 && retryAfter !== null
    ? { statusCode: 429, body: limitExceeded(retryAfter) }
    : { statusCode: response.status, body };
}

function limitExceeded(retryAfter: string): string {
  const waitMs = /^\d+$/.test(retryAfter)
    ? Number(retryAfter) * 1000
    : Date.parse(retryAfter) - Date.now();
  return JSON.stringify({ errcode: "M_LIMIT_EXCEEDED", retry_after_ms: waitMs });
}
