import { text } from "node:stream/consumers";
import { asPasted, CountersignError, isLoopback, messageOf } from "@countersign/call";
import { isSafeForToken, saveConnection } from "@countersign/client";
import { revealLine } from "@countersign/renderer-sdk";
import type { Command } from "commander";
import { hasCode, healthOf, identityOf } from "../doctor/probe.ts";
import { stateDirOf } from "../flags.ts";

const MAKE_ONE = "On the gate's machine, make one with `countersign tokens add host NAME`.";

export function define(command: Command): void {
  command
    .argument("<url>", "the gate's address, such as https://gate.example.org")
    .showHelpAfterError()
    .option("--allow-http", "accept plain HTTP off loopback, on a network that you trust")
    .addHelpText(
      "after",
      "\nThe host's token comes from COUNTERSIGN_TOKEN, or else from standard input or a\n" +
        "hidden prompt. It is saved in the state folder, once the gate has accepted it.",
    )
    .action(async (typed: string, { allowHttp }: { allowHttp?: boolean }) => {
      const url = addressOf(typed, allowHttp);
      // The health check comes first, so that no token goes to something that is not a gate.
      await healthOf(url).catch((error: unknown) => {
        if (!hasCode(error, "GATE_UNREACHABLE")) throw error;
        const fix = "Check the address, and that the gate is running.";
        throw new CountersignError("GATE_UNREACHABLE", `${messageOf(error)} ${fix}`);
      });
      const token = await readToken();
      const { name, practice } = await hostOf(url, token);
      const state = stateDirOf(command);
      saveConnection(state, { url, token });

      console.log(`Connected to ${url} as the host ${revealLine(name)}. Saved in ${state}.`);
      if (practice) console.log("That gate is in practice mode, and takes only --practice asks.");
      const override = process.env["COUNTERSIGN_URL"]?.trim().replace(/\/+$/, "");
      if (override && override !== url) {
        console.log("COUNTERSIGN_URL names another gate, and wins over this one. Unset it.");
      }
      console.log(`Try it: countersign run ${practice ? "--practice " : ""}-- echo hello`);
    });
}

function addressOf(typed: string, allowHttp: boolean | undefined): string {
  const given = typed.trim();
  const isLocal = isLoopback(URL.parse(`http://${given}`)?.hostname ?? "");
  const url = URL.parse(given.includes("://") ? given : `${isLocal ? "http" : "https"}://${given}`);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw new CountersignError(
      "INVALID_URL",
      "The gate's address must look like https://gate.example.org, with no password and no query.",
    );
  }
  if (url.hostname.startsWith("cs_")) {
    throw new CountersignError(
      "INVALID_URL",
      "That is a token. Give the gate's address here; the token is asked for next.",
    );
  }
  if (!isSafeForToken(url.href, { allowHttp })) {
    throw new CountersignError(
      "PLAIN_HTTP",
      "Over plain HTTP, anyone on the way can read the token and forge a yes. Use https://, " +
        "or add --allow-http on a network that you trust, such as a VPN.",
    );
  }
  return url.origin + url.pathname.replace(/\/+$/, "");
}

async function readToken(): Promise<string> {
  const token =
    asPasted(process.env["COUNTERSIGN_TOKEN"] ?? "") ||
    asPasted(await (process.stdin.isTTY ? askForToken() : text(process.stdin)));
  if (token) return token;
  throw new CountersignError(
    "NO_TOKEN",
    `No token was given, and nothing was saved. ${MAKE_ONE} Then paste it at the prompt, pipe it in, or set COUNTERSIGN_TOKEN.`,
  );
}

async function askForToken(): Promise<string> {
  const { password } = await import("@clack/prompts");
  const answer = await password({
    message: "The host token, from `countersign tokens add host NAME`",
  });
  return typeof answer === "string" ? answer : "";
}

async function hostOf(url: string, token: string): Promise<{ name: string; practice: boolean }> {
  const identity = await identityOf(url, token).catch((error: unknown) => {
    if (!hasCode(error, "UNAUTHORIZED")) throw error;
    const which = process.env["COUNTERSIGN_TOKEN"]?.trim() ? "COUNTERSIGN_TOKEN" : "that token";
    throw new CountersignError(
      "UNAUTHORIZED",
      `The gate does not know ${which}: it is mistyped, revoked or another gate's. ${MAKE_ONE}`,
    );
  });
  if (identity.role === "host") return identity;
  throw new CountersignError(
    "FORBIDDEN",
    `That is an approver's token, with which an agent could answer its own calls. This takes a host's. ${MAKE_ONE}`,
  );
}
