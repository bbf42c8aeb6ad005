import { type Chat, ChannelError } from "@countersign/renderer-sdk";

/** QQ's three kinds of chat. Each has its own routes, limits and ids for people. */
export type Scene = "user" | "group" | "channel";

export interface Place {
  readonly scene: Scene;
  readonly id: string;
}

const ROUTES: Record<Scene, string> = {
  user: "/v2/users",
  group: "/v2/groups",
  channel: "/channels",
};

export function chatAt({ scene, id }: Place): Chat {
  return { id: `${scene}:${id}`, private: scene === "user" };
}

/** `/agentkit whoami` gives a chat as `group:OPENID`, and people paste it whole. */
export function bareIds(scene: Scene, ids: readonly string[] = []): string[] {
  return ids.map((id) => id.replace(`${scene}:`, ""));
}

export function placeOf(chatId: string): Place {
  const [, scene, id] = /^(\w+):([\w-]+)$/.exec(chatId) ?? [];
  if (id !== undefined && (scene === "user" || scene === "group" || scene === "channel")) {
    return { scene, id };
  }
  throw new ChannelError(
    { kind: "rejected" },
    `${JSON.stringify(chatId)} is not a QQ chat. Write user:OPENID, group:OPENID or channel:ID.`,
  );
}

export function routeTo({ scene, id }: Place): string {
  return `${ROUTES[scene]}/${id}`;
}
