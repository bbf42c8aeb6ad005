import { choose } from "./choices.ts";
import { button, el, preserveFocus, section, syncRows } from "./dom.ts";
import { facts, spellOutUnseen } from "./fields.ts";
import { get } from "./gate-client.ts";
import { countdown, format, words } from "./locale.ts";

/** What this page reads of `GET /v1/grants`. */
interface Grant {
  readonly id: string;
  readonly tool: string;
  readonly agent?: string;
  readonly session: string;
  readonly approver: string;
  readonly per: Record<string, unknown>;
  readonly expiresAt: number;
}

const list = el("ul", { class: "rows" });
const empty = el("p", { class: "soft", hidden: "" }, words.grants.empty);
export const grants = section("grants", words.grants.heading, list, empty);

export async function loadGrants(): Promise<void> {
  const live = await get<Grant[]>("v1/grants");
  preserveFocus(grants.querySelector("h2"), () => syncRows(list, live, ({ id }) => id, drawGrant));
  empty.hidden = live.length > 0;
}

function drawGrant(grant: Grant): HTMLElement {
  const tool = spellOutUnseen(grant.tool);
  const revoke = button(words.grants.revoke, "decides danger", async () => {
    await choose({ text: `/agentkit revoke ${grant.id}` });
    // If this fails the row stays, and the next refresh corrects it.
    await loadGrants().catch(() => {});
  });
  revoke.ariaLabel = format(words.grants.revokeNamed, { tool });
  const per = Object.entries(grant.per);
  return el(
    "li",
    { class: "grant" },
    el(
      "div",
      { class: "row" },
      el("code", { class: "tool" }, tool),
      countdown(grant.expiresAt),
      revoke,
    ),
    facts([
      ...per.map(([name, value]) => ({
        label: spellOutUnseen(name),
        value: spellOutUnseen(value),
      })),
      { label: words.fields.agent, value: spellOutUnseen(grant.agent) },
      { label: words.fields.session, value: spellOutUnseen(grant.session) },
      { label: words.fields.by, value: spellOutUnseen(grant.approver) },
    ]),
  );
}
