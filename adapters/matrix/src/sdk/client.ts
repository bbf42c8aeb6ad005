import "./no-native-crypto.ts";
import sdk from "matrix-bot-sdk";
import type { MatrixClientLike } from "../options.ts";
import { fetchTransport, type TransportLimits } from "./transport.ts";

// It prints every refusal to the console, expected or not. Ours are reported as errors.
sdk.LogService.muteModule("MatrixHttpClient");

/** The SDK's client on our own transport. This is the only module that loads the SDK. */
export function openClient(
  homeserver: string,
  accessToken: string,
  limits: TransportLimits,
): MatrixClientLike {
  const transport = fetchTransport(limits);

  class Client extends sdk.MatrixClient {
    // The SDK has one transport for the whole process, and reads it before its first await. Swapping
    // it for that moment leaves every other client alone.
    override doRequest(...request: Parameters<sdk.MatrixClient["doRequest"]>): Promise<unknown> {
      const theirs: unknown = sdk.getRequestFn();
      sdk.setRequestFn(transport);
      try {
        return super.doRequest(...request);
      } finally {
        sdk.setRequestFn(theirs);
      }
    }
  }

  return new Client(homeserver, accessToken);
}
