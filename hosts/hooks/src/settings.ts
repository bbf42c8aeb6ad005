import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import {
  CountersignError,
  isJsonObject,
  type Json,
  type JsonObject,
  messageOf,
  parseExactJson,
} from "@countersign/call";
import type { HookHost } from "./hosts.ts";

export type Group = JsonObject & { readonly hooks: readonly Json[] };

/** A host's settings file, in which each event has a list of groups of hooks. */
export interface Settings {
  readonly file: string;
  /** Empty where the file does not exist. */
  readonly text: string;
  readonly root: JsonObject;
  readonly events: JsonObject;
}

export function settingsFile(host: HookHost, env: NodeJS.ProcessEnv): string {
  const home = env["HOME"] || homedir();
  return host === "codex"
    ? resolve(env["CODEX_HOME"] || join(home, ".codex"), "hooks.json")
    : resolve(env["CLAUDE_CONFIG_DIR"] || join(home, ".claude"), "settings.json");
}

/** @throws {CountersignError} INVALID_SETTINGS, for a file that could not be written back whole. */
export async function readSettings(file: string): Promise<Settings> {
  try {
    const bytes = await readFile(file);
    const text = bytes.toString();
    const root = text.trim() === "" ? {} : parseExactJson(bytes);
    if (!isJsonObject(root)) throw new Error("It must hold one JSON object.");
    const events = root["hooks"] ?? {};
    if (!isJsonObject(events)) throw new Error("`hooks` must be an object.");
    return { file, text, root, events };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") {
      return { file, text: "", root: {}, events: {} };
    }
    // The parser's advice is for someone who sends an ask.
    const problem = messageOf(error)
      .replace("The input", "It")
      .replace(/ Send .*/, "");
    throw invalidSettings(file, problem);
  }
}

export function invalidSettings(file: string, problem: string): CountersignError {
  return new CountersignError(
    "INVALID_SETTINGS",
    `${file} cannot be used. ${problem} Correct it, then run the command again.`,
  );
}

export function isGroup(value: Json): value is Group {
  return isJsonObject(value) && Array.isArray(value["hooks"]);
}

export function isList(value: Json | undefined): value is readonly Json[] {
  return Array.isArray(value);
}
