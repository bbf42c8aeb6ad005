import {
  type AllowDecision,
  type Json,
  type JsonObject,
  maskArgs,
  maskText,
} from "@countersign/call";
import { parseCommand, refersTo } from "./command.ts";
import { listAt, objectAt, oneOf, refuse, requiredText, textAt, timeAt } from "./payload-fields.ts";
import type { ApprovalView, Offer } from "./view.ts";

const ALLOWS = ["allow-once", "allow-always"] as const;
const DECISIONS = [...ALLOWS, "deny"] as const;
const SEVERITIES = ["info", "warning", "critical"] as const;

/**
 * Reads a host's approval request, in OpenClaw's shape, and masks its secrets.
 * @throws {CountersignError} INVALID_PAYLOAD, naming the field and the fix.
 */
export function readPayload(payload: unknown): ApprovalView {
  const root = objectAt("The payload", payload);
  const id = requiredText("id", root["id"]);
  const request = objectAt("request", root["request"]);
  const createdAt = timeAt("createdAtMs", root["createdAtMs"]);
  const expiresAt = timeAt("expiresAtMs", root["expiresAtMs"]);
  if (expiresAt <= createdAt) refuse("expiresAtMs", "must be later than createdAtMs.");

  const field = (name: string): string | undefined => textAt(`request.${name}`, request[name]);
  const given = (...names: string[]): JsonObject =>
    Object.fromEntries(names.flatMap((name) => (field(name) ? [[name, field(name) ?? ""]] : [])));
  const { title, description, ...args } = maskArgs(given("title", "description", "command", "cwd"));
  if (!title && !description && !args["command"]) {
    refuse(
      "request",
      "does not say what would run. Give it a command, or a title and description.",
    );
  }
  const severity = field("severity");
  const masked = (name: string): string | undefined => field(name) && maskText(field(name) ?? "");

  return {
    id,
    createdAt,
    expiresAt,
    tool: masked("toolName") ?? (args["command"] ? "exec" : undefined),
    args,
    title: textAt("request.title", title),
    description: textAt("request.description", description),
    severity: severity === undefined ? undefined : oneOf("request.severity", severity, SEVERITIES),
    host: masked("pluginId"),
    agent: masked("agentId"),
    session: masked("sessionKey"),
    ...readChoices(id, request),
    attempts: 0,
    state: { kind: "pending" },
  };
}

function readChoices(
  id: string,
  request: JsonObject,
): Pick<ApprovalView, "offers" | "foreignActions"> {
  const allowed = listAt("request.allowedDecisions", request["allowedDecisions"], (path, item) =>
    oneOf(path, item, DECISIONS),
  );
  const external = readExternal(request["externalResolution"]);
  const actions = listAt("request.actions", request["actions"], readAction);

  const offers = new Map<string, Offer>();
  const add = (offer: Offer, source: string): void => {
    if (external && offer.kind === "allow") {
      refuse(
        source,
        `offers ${offer.decision} beside externalResolution, which would skip the proof. Leave only deny there.`,
      );
    }
    const key = `${offer.kind} ${offer.decision}`;
    offers.set(key, { ...offers.get(key), ...offer });
  };
  for (const offer of external ?? []) add(offer, "request.externalResolution");
  // A host that lists no choices at all takes every decision, as OpenClaw does.
  for (const decision of allowed ?? (external || actions ? [] : ALLOWS)) {
    if (decision !== "deny") add({ kind: "allow", decision }, "request.allowedDecisions");
  }

  const foreignActions = [];
  for (const { label, command, path } of actions ?? []) {
    const intent = parseCommand(command);
    const ours = intent && "id" in intent && refersTo(intent.id ?? "", id) ? intent : undefined;
    if (ours?.kind === "deny") continue;
    if (
      ours?.kind === "verify" ||
      (ours?.kind === "allow" && (external || (allowed?.includes(ours.decision) ?? true)))
    ) {
      add({ kind: ours.kind, decision: ours.decision, label }, path);
    } else {
      foreignActions.push({ label: maskText(label), command: maskText(command) });
    }
  }
  return { offers: [...offers.values()], foreignActions };
}

function readExternal(value: Json | undefined): Offer[] | undefined {
  if (value === undefined || value === null) return undefined;
  const path = "request.externalResolution";
  const external = objectAt(path, value);
  const label = requiredText(`${path}.label`, external["label"]);
  const decisions = listAt<AllowDecision>(`${path}.decisions`, external["decisions"], (at, item) =>
    oneOf(at, item, ALLOWS),
  );
  // The one label cannot also say that trust lasts, so that button keeps our own words.
  return (decisions ?? ["allow-once"]).map((decision) =>
    decision === "allow-once" ? { kind: "verify", decision, label } : { kind: "verify", decision },
  );
}

function readAction(path: string, value: Json): { label: string; command: string; path: string } {
  const action = objectAt(path, value);
  return {
    path,
    label: requiredText(`${path}.label`, action["label"]),
    command: requiredText(`${path}.command`, action["command"]),
  };
}
