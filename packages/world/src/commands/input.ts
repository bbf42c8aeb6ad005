import { readFile } from "node:fs/promises";
import { text } from "node:stream/consumers";
import { CountersignError } from "@countersign/call";
import { privateKeyToAccount, type LocalAccount } from "viem/accounts";

export interface KeyOptions {
  readonly privateKeyFile?: string;
}

export function badOption(flag: string, problem: string): CountersignError {
  return new CountersignError("INVALID_OPTION", `${flag} ${problem}`);
}

/** The text of the file that `flag` names, or of standard input for `-`. */
export async function readFileOption(flag: string, file: string): Promise<string> {
  const reading = file === "-" ? text(process.stdin) : readFile(file, "utf8");
  // The path is not quoted: a key pasted in its place would be printed.
  const contents = await reading.catch((error: NodeJS.ErrnoException) => {
    throw badOption(flag, `cannot be read (${error.code}). Give a file's path, or -.`);
  });
  return contents.trim();
}

export async function readWallet(options: KeyOptions): Promise<LocalAccount | undefined> {
  if (options.privateKeyFile === undefined) return undefined;
  const key = await readFileOption("--private-key-file", options.privateKeyFile);
  try {
    return privateKeyToAccount(`0x${key.replace(/^0x/i, "")}`);
  } catch {
    throw badOption("The private key", "is not an Ethereum key. Give its 64 hex digits.");
  }
}

export function readUrl(flag: string, value: string): URL {
  const url = URL.parse(value);
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  throw badOption(flag, "is not a web address. Give one that starts with http:// or https://.");
}
