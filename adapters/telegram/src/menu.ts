import type { Client } from "./client.ts";

/** A menu entry is one word, sent on a tap. Each stands for `/agentkit` and that word. */
const MENU = {
  approvals: { en: "Calls that wait for an answer", zh: "等待审批的调用" },
  grants: { en: "Tools that are trusted for now", zh: "当前受信任的工具" },
  status: { en: "How the gate is doing", zh: "网关状态" },
  whoami: { en: "Your id and this chat's, for the config", zh: "你的 ID 和本聊天的 ID，用于配置" },
  help: { en: "All commands", zh: "全部命令" },
} as const;

/** The command that a menu entry or `/start` stands for, if the text is one. */
export function expandShortcut(text: string): string | undefined {
  const [, command = "", payload = ""] = /^\/(\w+)(?:\s+(\S+))?\s*$/.exec(text.toLowerCase()) ?? [];
  if (command === "start") return `/agentkit ${Object.hasOwn(MENU, payload) ? payload : "whoami"}`;
  return Object.hasOwn(MENU, command) ? `/agentkit ${command}` : undefined;
}

/** The menu is a convenience: every command works without it, so a failure is let go. */
export async function publishMenu(client: Client, signal: AbortSignal): Promise<void> {
  const languages = (["en", "zh"] as const).map((language) => {
    const commands = Object.entries(MENU).map(([command, words]) => ({
      command,
      description: words[language],
    }));
    const payload = { commands, ...(language !== "en" && { language_code: language }) };
    return client.call("setMyCommands", payload, { signal });
  });
  await Promise.allSettled(languages);
}
