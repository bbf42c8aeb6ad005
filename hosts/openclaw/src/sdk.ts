import type { ChannelActions, OpenClawConfig } from "./api.ts";

export interface GatewayClient {
  start(): void;
  stop(): void;
  request<Answer>(method: string, params: object, limit?: { timeoutMs: null }): Promise<Answer>;
}

export interface RegisteredHook {
  readonly pluginId: string;
  readonly hookName: string;
}

interface Registry {
  readonly typedHooks: readonly RegisteredHook[];
  readonly channels: readonly { readonly plugin: { id: string; actions?: ChannelActions } }[];
}

interface Modules {
  "command-primitives-runtime": { isAbortRequestText: (text: string) => boolean };
  "gateway-runtime": {
    callGatewayFromCli: <Answer>(
      method: string,
      options: { json: true },
      params: object,
    ) => Promise<Answer>;
    createOperatorApprovalsGatewayClient: (options: {
      config: OpenClawConfig;
      clientDisplayName: string;
      onHelloOk(): void;
      onClose(): void;
      onEvent(frame: { event: string; payload?: unknown }): void;
    }) => Promise<GatewayClient>;
  };
  "plugin-runtime": {
    getPluginRuntimeGatewayRequestScope: () => { pluginRegistry?: Registry } | undefined;
  };
}

/** A module of the OpenClaw that loaded us, which resolves the name itself. */
export function sdk<Name extends keyof Modules>(name: Name): Promise<Modules[Name]> {
  const specifier = `openclaw/plugin-sdk/${name}`;
  return import(specifier) as Promise<Modules[Name]>;
}

/** What OpenClaw's plugins have registered, where it shows that. */
export async function pluginRegistry(): Promise<Registry | undefined> {
  return (await sdk("plugin-runtime")).getPluginRuntimeGatewayRequestScope()?.pluginRegistry;
}

/** One request to the running gateway, with the credentials in OpenClaw's config. */
export async function callGateway<Answer>(method: string, params: object = {}): Promise<Answer> {
  return (await sdk("gateway-runtime")).callGatewayFromCli(method, { json: true }, params);
}
