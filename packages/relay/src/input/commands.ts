import {
  activeAttempt,
  type Answer,
  type Approval,
  type ApproverGate,
  type Attempt,
  type HistoryEntry,
  isWithin,
  type Pause,
  type Trigger,
} from "@countersign/gate";
import type { Health, InputContent, Intent, Notice, Receipt } from "@countersign/renderer-sdk";
import type { Authorship, Cards } from "../cards/cards.ts";
import type { Channel } from "../delivery/channel.ts";
import {
  listedEntry,
  listedGrant,
  listingOf,
  MAX_LISTED,
  pausedNotice,
  stateNotice,
  stillBlocking,
  viewFor,
} from "../view.ts";
import type { Exchange } from "./exchange.ts";

/** What came of one input, and what to tell the person. */
export interface Outcome {
  readonly status: Receipt["status"];
  /** The first is also the toast. */
  readonly notices: readonly Notice[];
  /** The chat will show the result anyway, so only a toast or an inline reply carries the notices. */
  readonly quiet?: boolean;
  /** The person is to be shown this attempt's challenge, which is then the only answer. */
  readonly proving?: { readonly approval: Approval; readonly attempt: Attempt };
}

export interface CommandOptions {
  readonly health: () => Record<string, Health>;
  /** The latest entries, newest first. */
  readonly history: (limit: number) => Promise<readonly HistoryEntry[]>;
  /** Practice only: answers a challenge as that approver's phone would. */
  readonly simulateScan?: ((link: string, approver: string) => Promise<void>) | undefined;
}

interface CommandContext extends CommandOptions {
  readonly channel: Channel;
  readonly cards: Cards;
  readonly exchange: Exchange;
  readonly approver: string;
}

type DecisionIntent = Extract<Intent, { kind: "deny" | "allow" | "verify" }>;
type WhyNot = Extract<Notice, { kind: "choices" }>["why"];

/** Only these refusals list the commands that allow. After any other, a yes is not the next step. */
const REFUSALS_THAT_LIST_OFFERS: ReadonlySet<WhyNot> = new Set([
  "needs-proof",
  "takes-no-proof",
  "decision-not-offered",
  "forgeable",
  "no-input-id",
]);

const HISTORY_ROWS = 10;

const done = (...notices: Notice[]): Outcome => ({ status: "done", notices });
const failed = (...notices: Notice[]): Outcome => ({ status: "failed", notices });

/**
 * Carries out an approver's command. They may act from any chat, but only some may see details.
 * @param aboutId The approval whose message the input replies or reacts to.
 */
export async function runCommand(
  command: Intent,
  aboutId: string | undefined,
  context: CommandContext,
): Promise<Outcome> {
  const { channel, exchange } = context;
  const { gate } = channel;
  const ifSeen = (notice: () => Notice): Notice =>
    exchange.seesAll ? notice() : { kind: "elsewhere" };

  switch (command.kind) {
    case "deny":
    case "allow":
    case "verify":
    case "simulate-scan": {
      const id = command.id === undefined ? aboutId : canonicalId(command.id);
      if (id === undefined) return failed({ kind: "which-approval" }, pendingList(context));
      const approval = await gate.find(id);
      if (!approval)
        return failed({ kind: "unknown-id", id: command.id ?? id }, pendingList(context));
      const outcome = await (command.kind === "simulate-scan"
        ? simulateScan(approval, command, context)
        : decide(context, command, approval));
      if (exchange.maySee(approval) || outcome.proving) return outcome;
      const kind = outcome.status === "done" ? "done-elsewhere" : "elsewhere";
      return { status: outcome.status, notices: [{ kind }] };
    }
    case "deny-all":
      return denyAll(command.reason, context);
    case "revoke-all":
      return revokeAll(context);
    case "revoke": {
      const ended = await revoke([canonicalId(command.id)], context);
      if (ended.length === 0) {
        return failed(
          { kind: "unknown-grant", id: command.id },
          ifSeen(() => grantList(gate)),
        );
      }
      return exchange.seesAll ? done(...ended) : done({ kind: "done-elsewhere" });
    }
    case "pause":
    case "resume": {
      const id = command.id === undefined ? aboutId : canonicalId(command.id);
      const of = command.all || id === undefined ? undefined : await gate.find(id);
      if (command.id !== undefined && !of) {
        return failed({ kind: "unknown-id", id: command.id }, pendingList(context));
      }
      if (command.kind === "pause") return pause(of, context);
      // A reply is about something, and never about every pause.
      const isUnclear = !of && !command.all && exchange.input.content.messageId !== undefined;
      return isUnclear
        ? failed({ kind: "which-pause" }, ...seenPauses(context))
        : resume(of, context);
    }
    case "history": {
      if (!exchange.seesAll) return done({ kind: "elsewhere" });
      const entries = await context.history(HISTORY_ROWS);
      return done({ kind: "history", entries: entries.map(listedEntry) });
    }
    case "approvals":
      return done(pendingList(context));
    case "grants":
      return done(ifSeen(() => grantList(gate)));
    case "status":
      if (!exchange.seesAll) return done({ kind: "elsewhere" });
      return done(statusOf(gate, context.health()), ...pausedNotice(gate));
    case "help":
    case "whoami":
      return answerAnyone(command.kind, exchange);
    case "malformed":
      return failed(command);
  }
}

/** Puts an approver's yes or no to the gate. */
async function decide(
  context: CommandContext,
  intent: DecisionIntent,
  found: Approval,
): Promise<Outcome> {
  const { channel, exchange, approver } = context;
  const { gate } = channel;
  const { id } = found;
  if (intent.kind === "deny") {
    return outcomeOf(await gate.deny({ id, approver, reason: intent.reason }), context, found);
  }
  if (found.ending) return outcomeOf({ kind: "late", approval: found }, context, found);

  // Check here only what the gate cannot know, such as what the person saw. Other rules are its own.
  const { inputId, input } = exchange;
  const { decision } = intent;
  if (inputId === undefined) return refusal("no-input-id", found, context);
  const unread = await whyUnread(context, intent, found);
  if (unread) return refusal(unread, found, context);
  if (intent.kind === "allow") {
    if (!input.forgeable) {
      return outcomeOf(await gate.allow({ id, approver, decision }), context, found);
    }
    return refusal(found.terms.requirement === "tap" ? "forgeable" : "needs-proof", found, context);
  }
  const trigger = triggerOf(input.content.kind, intent.drawnAfter);
  const request = { id, approver, decision, proof: intent.proof, inputId, trigger };
  return outcomeOf(await gate.prove(request), context, found);
}

/** Whether we wrote the message that a yes was given on. A command that names an id needs none. */
function authorshipOf(
  { cards, exchange: { input, chat } }: CommandContext,
  intent: { readonly id?: string | undefined },
  approval: Approval,
): Authorship {
  const { kind, messageId } = input.content;
  if (messageId === undefined || (kind === "text" && intent.id !== undefined)) return "ours";
  return cards.authorshipOf(approval.id, chat, messageId);
}

/** Why the person may not have read the true call, whole. Where it would help, they are sent it. */
async function whyUnread(
  context: CommandContext,
  intent: DecisionIntent,
  approval: Approval,
): Promise<WhyNot | undefined> {
  const { channel, cards, exchange } = context;
  const authorship = authorshipOf(context, intent, approval);
  const why = authorship === "ours" ? await cards.arrivalFor(approval, exchange.chat) : authorship;
  if (why === "whole") return undefined;
  if ((why === "not-arrived" || why === "not-our-card") && exchange.maySee(approval)) {
    // Without edits, the message may be our only card, which we could then never recognise.
    const resend = why === "not-our-card" && !channel.adapter.capabilities.edits;
    cards.request(approval, exchange.chat, resend);
  }
  return why;
}

function triggerOf(kind: InputContent["kind"], drawnAfter: number | undefined): Trigger {
  if (kind === "text") return { kind: "typed" };
  return drawnAfter === undefined ? { kind: "reaction" } : { kind: "button", drawnAfter };
}

function outcomeOf(answer: Answer, context: CommandContext, { id }: Approval): Outcome {
  const { approver } = context;
  const { gate } = context.channel;
  switch (answer.kind) {
    case "unknown":
      return { status: "failed", notices: [{ kind: "unknown-id", id }] };
    case "late":
      return { status: "stale", notices: [stateNotice(gate, answer.approval, approver, true)] };
    case "settled":
    case "counted":
      return settled(answer.approval, context);
    case "started":
    case "reused": {
      const { kind, approval, attempt } = answer;
      const notices = [{ kind: kind === "started" ? "starting" : "under-way" }] as const;
      return { status: "done", notices, proving: { approval, attempt } };
    }
    case "refused": {
      const { why, approval } = answer;
      if (why === "stale")
        return { status: "stale", notices: [stateNotice(gate, approval, approver)] };
      if (why !== "not-permitted") return refusal(why, approval, context);
      const mayAllow = approval.terms.approvers ?? context.channel.roster.names();
      return { status: "forbidden", notices: [{ kind: why, mayAllow }] };
    }
  }
}

function settled(approval: Approval, context: CommandContext): Outcome {
  const { channel, cards, exchange, approver } = context;
  const { gate } = channel;
  const { chat, input, isInline } = exchange;
  // A typed command has scrolled away from its card, so an edit alone would look like silence.
  const needsReply = input.content.kind === "text" && channel.adapter.capabilities.edits;
  const paused = approval.ending?.state === "denied" && approval.ending.pausedSession;
  if (paused) return done(stateNotice(gate, approval, approver), pausesOf(approval, gate));
  const quiet = !isInline && !needsReply && cards.isShownIn(chat.id, approval.id);
  if (quiet) return { status: "done", notices: [stateNotice(gate, approval, approver)], quiet };
  if (!approval.ending) return done(stateNotice(gate, approval, approver));
  cards.reminders.cancel(chat, approval);
  const others = stillBlocking(gate, approval, (other) => exchange.maySee(other));
  return { status: "done", notices: [stateNotice(gate, approval, approver), ...others] };
}

function refusal(why: WhyNot, approval: Approval, { channel, approver }: CommandContext): Outcome {
  const view = viewFor(approval, channel.gate, approver);
  const { id, trust, proofs, barred, outOfAttempts } = view;
  const listsOffers = REFUSALS_THAT_LIST_OFFERS.has(why);
  // Its advice would be to verify, which they cannot.
  const bar = outOfAttempts ? "too-many-attempts" : barred === "not-permitted" ? undefined : barred;
  const said = (listsOffers && bar) || why;
  const offers = listsOffers && !outOfAttempts && !barred ? view.offers : [];
  const unenrolled = said === "not-enrolled" ? [approver] : [];
  return failed({ kind: "choices", why: said, id, offers, trust, proofs, unenrolled });
}

/** The commands that need no approver. */
export function answerAnyone(kind: "help" | "whoami", exchange: Exchange): Outcome {
  const { input, chat, approver } = exchange;
  const senderId = input.anonymous ? undefined : input.senderId;
  return done(kind === "help" ? { kind } : { kind, senderId, chatId: chat.id, approver });
}

/** Denies all that is pending or held, and had been asked when the command was sent. */
async function denyAll(reason: string | undefined, context: CommandContext): Promise<Outcome> {
  const { channel, exchange, approver } = context;
  const { gate } = channel;
  const waiting = (): Approval[] => [...gate.pending(), ...gate.held()];
  const meant = waiting().filter((approval) => exchange.sent.mayFollow(approval));
  const count = await gate.denyAll({ ids: meant.map(({ id }) => id), approver, reason });

  const spared = waiting().some((approval) => !exchange.sent.mayFollow(approval));
  const late = { kind: "late", command: "deny-all" } as const;
  if (!exchange.seesAll) return done(spared ? late : { kind: "done-elsewhere" });
  const rest = spared ? [late, pendingList(context)] : [];
  return done({ kind: "denied-all", count }, ...rest, ...pausedNotice(gate));
}

/** Ends the trust and the held yeses of each call that had been asked when the command was sent. */
async function revokeAll(context: CommandContext): Promise<Outcome> {
  const { channel, exchange } = context;
  const { gate } = channel;
  // Go by the call's time, and not the yes's: that yes may have been held up in front of this command.
  const asked = exchange.sent.isLate
    ? await Promise.all(gate.grants().map(async (grant) => (await gate.find(grant.id)) ?? grant))
    : [];
  const all = [...asked, ...gate.held()];
  const meant = all.filter((each) => exchange.sent.mayFollow(each));
  const spared = meant.length < all.length;
  const ended = await revoke(spared ? meant.map(({ id }) => id) : [undefined], context);

  const late = { kind: "late", command: "revoke-all" } as const;
  if (!exchange.seesAll) return done(spared ? late : { kind: "done-elsewhere" });
  if (spared) return done(...ended, late, grantList(gate));
  return ended.length > 0 ? done(...ended) : done({ kind: "revoked", count: 0 });
}

/** A late pause holds too: it was meant for the calls to come, until its sender resumes. */
async function pause(of: Approval | undefined, context: CommandContext): Promise<Outcome> {
  const { channel, exchange, approver } = context;
  if (exchange.sent.isResumedSince({ of, approver })) {
    return { status: "stale", notices: [{ kind: "resumed-since" }] };
  }
  const before = pausesFor(of, channel.gate).filter(({ host }) => host === of?.call.host);
  const begun = await channel.gate.pause({ of, approver });
  if (!begun) return { status: "forbidden", notices: [{ kind: "not-approver", mayAllow: [] }] };
  exchange.sent.backdate(begun, before);
  const late = exchange.sent.isLate ? ([{ kind: "late", command: "pause" }] as const) : [];
  // A pause of all agents names nobody's session.
  const isSeen = !of || exchange.maySee(of);
  return done(isSeen ? { kind: "paused", pauses: [begun] } : { kind: "done-elsewhere" }, ...late);
}

/** It lets calls run again, so it is held to the same standard as a tap that allows. */
async function resume(of: Approval | undefined, context: CommandContext): Promise<Outcome> {
  const { channel, exchange, approver } = context;
  const { gate } = channel;
  if (exchange.input.forgeable || exchange.inputId === undefined) {
    return failed({ kind: "resume-refused" });
  }
  if (!pausesFor(of, gate).every((each) => exchange.sent.surelyFollows(each))) {
    const notices = [{ kind: "late", command: "resume" } as const, ...seenPauses(context)];
    return { status: "stale", notices };
  }
  const ended = await gate.resume({ of, approver });
  exchange.sent.noteResume({ of, approver });
  const isBlocked = of && gate.pauses().some((other) => isWithin(of.call, other));
  const kind = ended.length === 0 ? "not-paused" : isBlocked ? "resumed-in-part" : "resumed";
  return done({ kind }, ...seenPauses(context));
}

/** The pauses that a resume would end. */
function pausesFor(of: Approval | undefined, gate: ApproverGate): Pause[] {
  return gate
    .pauses()
    .filter(({ host, session }) => !of || (host === of.call.host && session === of.call.session));
}

function seenPauses({ channel, exchange }: CommandContext): Notice[] {
  return exchange.seesAll ? pausedNotice(channel.gate) : [];
}

function pausesOf({ id }: Approval, gate: ApproverGate): Notice {
  return { kind: "paused", pauses: gate.pauses().filter((each) => each.id === id) };
}

/**
 * Resolves with a notice for each kind of thing that it ended: trust, and held yeses.
 * @param ids `undefined` among them stands for all.
 */
async function revoke(
  ids: readonly (string | undefined)[],
  { channel: { gate }, approver }: CommandContext,
): Promise<Notice[]> {
  const counted = gate.pending().filter(({ yeses }) => yeses?.length);
  const held = new Set([...gate.held(), ...counted].map((approval) => approval.id));
  const granted = new Set(gate.grants().map((grant) => grant.id));
  const answers = await Promise.all(ids.map((id) => gate.revoke({ id, approver })));
  const ended = [...new Set(answers.flat())];
  // A trusting yes that is held has the id of its grant, and counts as both.
  const notices = [
    { kind: "revoked", count: ended.filter((each) => granted.has(each) || !held.has(each)).length },
    { kind: "taken-back", count: ended.filter((each) => held.has(each)).length },
  ] as const;
  return notices.filter(({ count }) => count > 0);
}

async function simulateScan(
  approval: Approval,
  command: Extract<Intent, { kind: "simulate-scan" }>,
  context: CommandContext,
): Promise<Outcome> {
  const { channel, exchange, approver, simulateScan: scan } = context;
  const { gate, log } = channel;
  if (!gate.practice || !scan) return failed({ kind: "not-practice" });
  if (approval.ending)
    return { status: "stale", notices: [stateNotice(gate, approval, approver, true)] };
  const attempt = activeAttempt(approval, approver);
  const challenge = gate.challenge(approval.id, approver);
  const theirs = attempt && (command.attempt ?? attempt.number) === attempt.number;
  if (!theirs || challenge?.kind !== "scan") {
    return { status: "stale", notices: [{ kind: "nothing-to-scan" }] };
  }
  // A simulated scan stands in for the phone, so it is held to the same standard as a tap that allows.
  if (exchange.input.forgeable || exchange.inputId === undefined) {
    const why = exchange.input.forgeable ? "forgeable" : "no-input-id";
    return failed({ kind: "choices", why, id: approval.id, offers: [] });
  }
  const authorship = authorshipOf(context, command, approval);
  if (authorship !== "ours") return refusal(authorship, approval, context);
  try {
    await scan(challenge.link, approver);
    return { ...done({ kind: "scanned" }), quiet: true };
  } catch {
    // The error's message could quote the link.
    log.warn({ approval: approval.id }, "A simulated scan failed.");
    return failed({ kind: "scan-failed" });
  }
}

function pendingList({ exchange }: CommandContext): Notice {
  const pending = exchange.pending();
  if (pending.length === 0 && !exchange.seesAll) return { kind: "elsewhere" };
  return { kind: "pending", ...listingOf(pending) };
}

function grantList(gate: ApproverGate): Notice {
  const grants = gate.grants();
  const first = grants.slice(0, MAX_LISTED).map(listedGrant);
  return { kind: "grants", count: grants.length, first };
}

function statusOf(gate: ApproverGate, health: Record<string, Health>): Notice {
  return {
    kind: "status",
    practice: gate.practice,
    pending: gate.pending().length,
    grants: gate.grants().length,
    channels: Object.entries(health).map(([id, each]) =>
      each.state === "up" ? { id, up: true } : { id, up: false, problem: each.problem },
    ),
  };
}

/**
 * The gate's spelling of an id as a person typed it. Its ids are Crockford base32, which has no
 * `i`, `l` or `o`, so each of those can only be a misread digit.
 */
export function canonicalId(typed: string): string {
  return typed
    .normalize("NFKC")
    .toLowerCase()
    .replace(/^plugin:/, "")
    .replaceAll(/[il]/g, "1")
    .replaceAll("o", "0");
}
