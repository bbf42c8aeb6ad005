import type { OpenClawConfig } from "./api.ts";
import { type GatewayClient, sdk } from "./sdk.ts";

export interface NativeListener {
  connected?(up: boolean): void;
  event?(name: string, payload: unknown): void;
}

/** OpenClaw's own approvals. One lasting connection, since a new one cannot see an older request. */
export interface NativeApprovals extends Pick<GatewayClient, "start" | "stop" | "request"> {
  listen(listener: NativeListener): void;
}

export async function nativeApprovals(config: OpenClawConfig): Promise<NativeApprovals> {
  const listeners: NativeListener[] = [];
  let connected = false;
  const report = (up: boolean): void => {
    connected = up;
    for (const listener of listeners) listener.connected?.(up);
  };
  const client = await (
    await sdk("gateway-runtime")
  ).createOperatorApprovalsGatewayClient({
    config,
    clientDisplayName: "Countersign",
    onHelloOk: () => report(true),
    onClose: () => report(false),
    onEvent({ event, payload }) {
      for (const listener of listeners) listener.event?.(event, payload);
    },
  });
  return {
    start: () => client.start(),
    stop: () => client.stop(),
    request: (method, params, limit) => client.request(method, params, limit),
    listen(listener) {
      listeners.push(listener);
      if (connected) listener.connected?.(true);
    },
  };
}
