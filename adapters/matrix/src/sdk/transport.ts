export interface TransportLimits {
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
export function fetchTransport(
  limits: TransportLimits,
): (request: SdkRequest, callback: Callback) => Promise<void> {
  return async (request, callback) => {
    try {
      const response = await exchange(request, limits);
      callback(null, response, response.body);
    } catch (error) {
      callback(error);
    }
  };
}

async function exchange(request: SdkRequest, limits: TransportLimits): Promise<SdkResponse> {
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
