import type { MatrixClient } from "matrix-bot-sdk";
import type { MatrixClientLike } from "../options.ts";
import { sdk } from "./load.ts";
import { fetchTransport, type TransportLimits } from "./transport.ts";

// It prints every refusal to the console, expected or not. Ours are reported as errors.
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
