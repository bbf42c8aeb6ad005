import { CountersignError } from "@countersign/call";
import { findConnection } from "@countersign/client";
import type { Token } from "@countersign/gate";
import {
  approverNamed,
  NAME,
  NAME_FIX,
  type Setup,
  SIGN_IN_MINUTES,
  signInLink,
  withStore,
} from "@countersign/server/operator";
import type { Command } from "commander";
import { setupOf, wordFrom } from "../flags.ts";
import { localTime, printJson, printTable } from "../stdio.ts";
import { readPracticeApprover } from "../saved-tokens.ts";

export function define(tokens: Command): void {
  tokens
    .command("add")
    .description("make a token, and print it this once")
    .argument("<role>", "host, approver or metrics", wordFrom(["host", "approver", "metrics"]))
    .argument("<name>", "whose it is, as cards, the history and the list show it")
    .action(async (role: Token["role"], typed: string) => {
      const setup = await setupOf(tokens);
      const name = role === "approver" ? approverIn(setup, typed) : checkedName(typed);
      console.log(await withStore(setup, (store) => store.tokens.add({ role, name })));
    });

  tokens
    .command("list")
    .description("list the tokens, without their secrets")
    .option("--json", "print JSON")
    .action(async ({ json }: { json?: boolean }) => {
      const all = await withStore(await setupOf(tokens), (store) => store.tokens.list());
      if (json) return printJson(all);
      const rows = all.map(({ name, role, kind, practice, createdAt }) => [
        name,
        role,
        practice ? `${kind} (practice)` : kind,
        localTime(createdAt),
      ]);
      printTable(["NAME", "ROLE", "KIND", "CREATED"], rows, "There are no tokens.");
    });

  tokens
    .command("revoke")
    .description("end every token of that name, at once")
    .argument("<name>")
    .action(async (typed: string) => {
      const revoked = await withStore(await setupOf(tokens), async ({ tokens }) => {
        const names = new Set((await tokens.list()).map(({ name }) => name));
        const wanted = typed.trim();
        const alike = [...names].filter((name) => name.toLowerCase() === wanted.toLowerCase());
        const matching = names.has(wanted) ? [wanted] : alike;
        for (const name of matching) await tokens.revoke(name);
        return matching;
      });
      if (revoked.length === 0) {
        throw new CountersignError(
          "NO_SUCH_TOKEN",
          `No token is named ${JSON.stringify(typed)}. See \`countersign tokens list\`.`,
        );
      }
      console.log(`Revoked every token of ${revoked.join(" and ")}.`);
    });

  tokens
    .command("link")
    .description(
      `print a link that signs an approver in to the web chat, once, within ${SIGN_IN_MINUTES} minutes`,
    )
    .argument("[name]", "the approver (default: the only one)")
    .action(async (typed: string | undefined) => {
      const setup = await setupOf(tokens);
      const name = approverIn(setup, typed ?? onlyApprover(setup));
      const practising = readPracticeApprover(setup.state) !== undefined;
      const url =
        (practising ? undefined : setup.config.public_url) ??
        findConnection({ state: setup.state }).url;
      console.log(
        await withStore(setup, (store) => signInLink(store.tokens, url, name, practising)),
      );
    });
}

/** With no config in sight the name cannot be checked, and the running gate's config decides. */
function approverIn({ config, file }: Setup, typed: string): string {
  if (file !== undefined) return approverNamed(config, typed);
  const name = checkedName(typed).toLowerCase();
  if (!Object.hasOwn(config.approvers, name))
    console.error(
      `No config was found here. This counts only where the gate's config has [approvers.${name}].`,
    );
  return name;
}

function onlyApprover({ config }: Setup): string {
  const [only, ...others] = Object.keys(config.approvers);
  if (only !== undefined && others.length === 0) return only;
  throw new CountersignError(
    "UNKNOWN_APPROVER",
    `Say which approver: ${[only, ...others].join(", ")}.`,
  );
}

function checkedName(typed: string): string {
  if (NAME.test(typed.trim())) return typed.trim();
  throw new CountersignError("BAD_NAME", `A name ${NAME_FIX}`);
}
