import { readFile } from "node:fs/promises";
import { text } from "node:stream/consumers";
import { CountersignError } from "@countersign/call";
import { privateKeyToAccount, type LocalAccount } from "viem/accounts";

export interface KeyOptions {
  readonly privateKey?: string;
  readonly privateKeyFile?: string;
}

export function badOption(flag: string, problem: string): CountersignError {
  return new CountersignError("INVALID_OPTION", `${flag} ${problem}`);
}

/** The value of `flag`, or the contents of the file that its `-file` twin names. */
export async function inlineOrFile(
  flag: string,
  inline: string | undefined,
  file: string | undefined,
): Promise<string | undefined> {
  if (file === undefined) return inline?.trim();
  const reading = file === "-" ? text(process.stdin) : readFile(file, "utf8");
  // The path is not quoted: a key pasted in its place would be printed.
  const contents = await reading.catch((error: NodeJS.ErrnoException) => {
    throw badOption(`${flag}-file`, `cannot be read (${error.code}). Give a file's path, or -.`);
  });
  return contents.trim();
}

export async function readWallet(options: KeyOptions): Promise<LocalAccount | undefined> {
  const key = await inlineOrFile("--private-key", options.privateKey, options.privateKeyFile);
  if (key === undefined) return undefined;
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
