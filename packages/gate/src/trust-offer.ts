// What a trusting yes to a call would cover. `grants.ts` has what becomes of such a yes.
import { hash } from "node:crypto";
import { type AllowDecision, type Ask, canonicalJson, type JsonObject } from "@countersign/call";
import { fragmentMasker, maskForRecord, maskText, recordMasker } from "@countersign/effects";
import type { CallRecord, Terms, TrustedShape, TrustScope } from "./approval.ts";
import type { Judgement } from "./rules.ts";

const MINUTES_PER_DAY = 24 * 60;
/** The card shows the whole call, so a shape's text only has to tell it from others. */
const MAX_SHAPE_TEXT = 300;
/** Nobody reads a longer list before trusting it. */
const MAX_SHAPES = 20;
/** The values of `trust_per` go into every commit, notice and listing of their trust. */
const MAX_PER_LENGTH = 16 * 1024;

export interface TrustDurations {
  readonly trustMinutes: number;
  readonly projectTrustDays: number;
}

/** The trusting decisions that the rules allow for this call, before the ask narrows them. */
export function trustingDecisions(ask: Ask, judgement: Judgement): AllowDecision[] {
  const { trust, shapes, project } = judgement;
  if (!canBeTrusted(ask, judgement)) return [];
  if (trust === "tool") return ["allow-always"];
  if (trust !== "similar" || !shapes?.length || shapes.length > MAX_SHAPES) return [];
  return project === undefined ? ["allow-always"] : ["allow-always", "allow-project"];
}

/** The parts of a call's terms that concern trust, given the decisions that are on offer. */
export function trustTerms(
  ask: Ask,
  call: CallRecord,
  judgement: Judgement,
  decisions: readonly AllowDecision[],
  { trustMinutes: minutes, projectTrustDays }: TrustDurations,
): Pick<Terms, "trust" | "toolKey"> {
  const takesToolTrust =
    canBeTrusted(ask, judgement) && (ask.decisions?.includes("allow-always") ?? true);
  const toolKey = takesToolTrust ? toolKeyOf(ask, call, judgement) : undefined;
  if (decisions.every((decision) => decision === "allow-once")) return { toolKey };

  const { fingerprint: rule, trustPer } = judgement;
  const { sharedSession } = ask;
  const per = trustPer ? pick(maskForRecord(ask.args), trustPer) : {};
  if (judgement.trust === "tool" && toolKey !== undefined) {
    return { toolKey, trust: { key: toolKey, rule, per, minutes, sharedSession } };
  }
  const shapes = shapesOf(ask, call, judgement);
  const project =
    judgement.project !== undefined && decisions.includes("allow-project")
      ? { path: maskText(judgement.project), minutes: projectTrustDays * MINUTES_PER_DAY }
      : undefined;
  return {
    toolKey,
    trust: { key: keyOfShapes(shapes), rule, per, minutes, sharedSession, shapes, project },
  };
}

/** A scope of just these shapes, which only an edit to one of their own rules ends. */
export function narrowedTo(scope: TrustScope, shapes: readonly TrustedShape[]): TrustScope {
  const rules = new Set(shapes.flatMap(({ rule }) => rule.split("+")));
  return { ...scope, key: keyOfShapes(shapes), rule: [...rules].join("+"), shapes };
}

/** Whether a card offers trust that is wider, or lasts longer, than the `current` terms give. */
export function offersMoreTrust(shown: Terms, current: Terms): boolean {
  const [offered, given] = [shown.trust, current.trust];
  if (!offered) return false;
  if (!given || (given.shapes && !offered.shapes)) return true;
  if (Object.keys(given.per).some((name) => !Object.hasOwn(offered.per, name))) return true;
  return shown.decisions.some(
    (decision) => minutesOf(shown, decision) > minutesOf(current, decision),
  );
}

/** How long the trust of that decision lasts. It is 0 where the decision gives none. */
export function minutesOf({ decisions, trust }: Terms, decision: AllowDecision): number {
  if (decision === "allow-once" || !decisions.includes(decision)) return 0;
  return (decision === "allow-project" ? trust?.project?.minutes : trust?.minutes) ?? 0;
}

function canBeTrusted(ask: Ask, { action, trustPer = [], confirmations }: Judgement): boolean {
  if (confirmations !== undefined) return false;
  if (JSON.stringify(pick(ask.args, trustPer)).length > MAX_PER_LENGTH) return false;
  // With none of those arguments, as after a misspelling, trust would be keyed by nothing.
  const keyed = trustPer.length === 0 || trustPer.some((name) => Object.hasOwn(ask.args, name));
  return (action === "verify" || action === "tap") && ask.session !== undefined && keyed;
}

// Keys come from the real values: two different secrets look alike once masked.

/** Ledgers of version 1 hold this key, so its formula must not change. */
function toolKeyOf(ask: Ask, call: CallRecord, rule: Judgement): string {
  const { host, agent, session, requester, tool, practice } = call;
  const per = pick(ask.args, rule.trustPer ?? []);
  const covered = { host, agent, session, requester, tool, practice, per };
  return hash("sha256", canonicalJson([covered, rule.fingerprint, rule.approvers ?? null]));
}

/** A key leaves out the tool, since many tools edit, and the session, which holds its own grants. */
function shapesOf(ask: Ask, call: CallRecord, judgement: Judgement): TrustedShape[] {
  const { shapes = [], project, trustPer = [] } = judgement;
  const { host, agent, requester, practice } = call;
  // `trust_per` still binds where another of the call's rules narrows its trust to shapes.
  const per = pick(ask.args, trustPer);
  const whose = hash("sha256", canonicalJson({ host, agent, requester, practice, project, per }));
  const maskWords = recordMasker(ask.args);
  // Whoever gives trust must see where it holds, even if the call has a password of that name.
  const asOnCard = fragmentMasker(ask.args, ask);
  const maskPlace = (place: string): string => maskText(asOnCard(place));
  return shapes.map(({ shape: { kind, text, folder, identity }, rule }) => ({
    key: hash("sha256", JSON.stringify([whose, identity, rule])),
    rule,
    kind,
    text: clipped(kind === "fetch" ? maskPlace(text) : maskWords(text)),
    folder: folder && clipped(maskPlace(folder)),
  }));
}

function keyOfShapes(shapes: readonly TrustedShape[]): string {
  return hash("sha256", JSON.stringify(shapes.map(({ key }) => key).toSorted()));
}

function clipped(masked: string): string {
  if (masked.length <= MAX_SHAPE_TEXT) return masked;
  return `${masked.slice(0, MAX_SHAPE_TEXT).toWellFormed()}…`;
}

function pick(args: JsonObject, names: readonly string[]): JsonObject {
  return Object.fromEntries(Object.entries(args).filter(([name]) => names.includes(name)));
}
