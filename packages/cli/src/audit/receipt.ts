import { hash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CountersignError } from "@countersign/call";
import { type Receipt, verifyReceipt, type VerifyOptions } from "@countersign/receipts";
import type { Command } from "commander";
import { wholeNumber, wordFrom } from "../flags.ts";
import { printJson, readJsonInput } from "../stdio.ts";
import { readJson, readKeys, readText } from "./files.ts";

const ORIGINS = ["practice", "trust", "delegate"] as const;

interface Options extends Pick<VerifyOptions, "approvers" | "host" | "allow"> {
  readonly key: string;
  readonly call: string;
  readonly maxAge?: number;
  readonly passkeys?: readonly string[];
  readonly seen?: string;
  readonly json?: boolean;
}

const EXAMPLE = `echo '{"tool": "deploy", "args": {"version": "1.4.2"}}' |
    countersign audit receipt --key gate.jwk --call - --max-age 300 --seen used`;

const HELP = `
It needs no gate and no state folder. It exits with 1, and the cause, unless all holds.

Example:
  ${EXAMPLE}`;

export function defineReceipt(command: Command): void {
  command
    .argument("[file]", "the receipt, or - for stdin (default: COUNTERSIGN_RECEIPT)")
    .requiredOption("--key <file>", "the gate's public key, or its set of keys")
    .requiredOption(
      "--call <file>",
      "the call that it must be for, as {tool, args}, or - for stdin",
    )
    .option("--max-age <seconds>", "how long ago the yes may have been given", wholeNumber(1, 1e9))
    .option("--approvers <count>", "how many must have said yes", wholeNumber(1, 100))
    .option(
      "--passkeys <file>",
      "only those who signed with these count, as `enroll NAME --list --json` prints them; repeat it",
      (file, earlier?: readonly string[]) => [...(earlier ?? []), file],
    )
    .option("--host <name>", "the one host that may have asked")
    .option("--allow <kinds>", `also take a receipt that came of: ${ORIGINS.join(", ")}`, (text) =>
      text.split(",").map(wordFrom(ORIGINS)),
    )
    .option("--seen <folder>", "take each yes once, by leaving a file for it there")
    .option("--json", "print its claims")
    .addHelpText("after", HELP)
    .action(async (file: string | undefined, options: Options) => {
      const { approvers, host, allow, maxAge: maxAgeSeconds, seen } = options;
      const token = file === undefined ? process.env["COUNTERSIGN_RECEIPT"] : await readText(file);
      const receipt = await verifyReceipt(token, {
        keys: await readKeys(options.key),
        // As the gate reads an ask: a rounded number or a dropped key would pass for another call.
        call: (await readJsonInput(options.call, EXAMPLE)) as unknown as VerifyOptions["call"],
        passkeys:
          options.passkeys && (await Promise.all(options.passkeys.map(readPasskeys))).flat(),
        maxAgeSeconds,
        approvers,
        host,
        allow,
      });
      if (seen !== undefined) useUp(receipt, seen);
      if (options.json) return printJson(receipt);
      const names = receipt.approvers.map(({ name }) => name).join(" and ") || "a listed wallet";
      console.log(
        `The receipt holds: ${receipt.basis === "trust" ? "covered by the trust of" : "allowed by"} ${names}.`,
      );
    });
}

async function readPasskeys(file: string): Promise<NonNullable<VerifyOptions["passkeys"]>> {
  const { approver, credentials } = Object(await readJson(file));
  const keys = [credentials].flat().flatMap((each) => Object(each).publicKey ?? []);
  if (typeof approver === "string" && keys.length > 0)
    return keys.map((publicKey) => ({ approver, publicKey }));
  throw new CountersignError(
    "BAD_KEY",
    `${file} holds no passkey. Write it with \`countersign enroll NAME --list --json\`.`,
  );
}

/** Creating a file is atomic, so of two jobs with one receipt only one gets through. */
function useUp({ approval, jti }: Receipt, folder: string): void {
  mkdirSync(folder, { recursive: true });
  try {
    writeFileSync(join(folder, hash("sha256", approval ?? jti)), "", { flag: "wx" });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    throw new CountersignError("AUDIT_FAILED", "That yes has been used before. Ask again.");
  }
}
