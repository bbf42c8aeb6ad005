import { actionFor, type LabelContext, labelFor } from "./action.ts";
import { callSummary, trustSummary } from "./call-blocks.ts";
import type { Action } from "./card.ts";
import { forChannel, sizeOf } from "./channel-text.ts";
import { commandFor } from "./command.ts";
import { drawCard, isHeld, isOpen, openOffers } from "./draw.ts";
import type { FitOptions } from "./fit.ts";
import { explainNote } from "./history-text.ts";
import type { ActionIntent, Intent } from "./intent.ts";
import {
  type Block,
  code,
  line,
  type Message,
  plainText,
  quietMessage,
  type Span,
  strong,
} from "./message.ts";
import type { ListedApproval, ListedEntry, ListedGrant, ListedPause, Notice } from "./notice.ts";
import { enrolNotes, proofNouns } from "./proofs.ts";
import { clip, revealLine } from "./text.ts";
import { drawGrant } from "./trust.ts";
import type { Offer } from "./view.ts";
import { formatDuration, wording } from "./wording/index.ts";

/** Each row has several marked-up spans, and Telegram takes 100 in a message. */
const MAX_ROWS = 15;
const MAX_GRANT_ROWS = 10;
const MAX_BUTTONS = 5;
const MAX_TOAST_LENGTH = 200;
const DOT = " · ";
const MAX_NAME_LENGTH = 40;
const MAX_ID_LENGTH = 255;
const MAX_PROBLEM_LENGTH = 300;

/** A notice in words, before it is fitted. Only its list may be shortened. */
interface Draft {
  readonly head: readonly Block[];
  readonly list?: { readonly count: number; readonly rows: readonly Row[] };
  readonly tail?: readonly Block[];
}

interface Row {
  readonly blocks: readonly Block[];
  readonly action?: Action;
}

/** These ask the person to act, and may come when they are not looking. */
const ALERTING: ReadonlySet<Notice["kind"]> = new Set([
  "backlog",
  "card-refused",
  "open-private-chat",
  "reminder",
]);

/**
 * The messages that say these notices, in order: one wherever possible, since a platform may ration
 * replies. A list that does not fit says how many rows it leaves out.
 */
export function fitNotices(notices: readonly Notice[], options: FitOptions): Message[] {
  const { capabilities } = options;
  const drafts = notices.map((notice) => draftOf(notice, options));
  const fits = (blocks: readonly Block[]): boolean =>
    sizeOf(blocks, capabilities) <= capabilities.text.maxLength;
  const blocksWith = (rows: number): Block[] =>
    drafts.flatMap((draft) => blocksOf(draft, rows, options));

  let rows = MAX_ROWS;
  while (rows > 1 && !fits(blocksWith(rows))) rows -= 1;

  const pages: Block[][] = [];
  for (const block of blocksWith(rows)) {
    const page = pages.at(-1);
    if (page && fits([...page, block])) page.push(block);
    else pages.push([block]);
  }

  const actions = drafts.flatMap(({ list }) => list?.rows.slice(0, rows) ?? []);
  const buttons = actions.flatMap(({ action }) => (action ? [[action]] : [])).slice(0, MAX_BUTTONS);
  return pages.map((blocks, index) => ({
    ...quietMessage(forChannel(blocks, capabilities)),
    buttons: index === pages.length - 1 ? buttons : [],
    alerts: index === 0 && notices.some(({ kind }) => ALERTING.has(kind)),
  }));
}

/** A notice's first line, for a platform that acknowledges a tap with one. */
export function toastOf(notice: Notice, options: FitOptions): string {
  const blocks = forChannel(draftOf(notice, options).head.slice(0, 1), options.capabilities);
  return clip(plainText({ blocks }), MAX_TOAST_LENGTH);
}

function blocksOf({ head, list, tail = [] }: Draft, rows: number, { locale }: FitOptions): Block[] {
  const shown = list?.rows.slice(0, rows) ?? [];
  const leftOut = (list?.count ?? 0) - shown.length;
  const more = leftOut > 0 ? [line(wording(locale).notices.more(leftOut))] : [];
  return [...head, ...shown.flatMap(({ blocks }) => blocks), ...more, ...tail];
}

/** Someone else's text, on one line. */
const quoted = (text: string, max = MAX_NAME_LENGTH): Span => code(clip(revealLine(text), max));

function draftOf(notice: Notice, options: FitOptions): Draft {
  const { notices: words, cards } = wording(options.locale);

  switch (notice.kind) {
    case "help":
      return { head: helpBlocks(options) };
    case "malformed": {
      const word = notice.word === undefined ? [] : [quoted(notice.word), DOT];
      const problem = line(...word, words.malformed[notice.problem]);
      return { head: [problem, commandLine(words.allCommands, { kind: "help" }, options)] };
    }
    case "late": {
      const command = code(commandFor({ kind: notice.command }, options.capabilities));
      return { head: [line(command, DOT, words.late[notice.command])] };
    }
    case "not-approver":
    case "not-permitted": {
      const names = quoted(notice.mayAllow.join(", "), MAX_ID_LENGTH);
      const who =
        notice.mayAllow.length > 0 ? [line(cards.fields.approvers + cards.colon, names)] : [];
      const join =
        notice.kind === "not-approver"
          ? [commandLine(words.yourIdIs, { kind: "whoami" }, options)]
          : [];
      return { head: [line(words.says[notice.kind]), ...who, ...join] };
    }
    case "whoami": {
      const { senderId, approver } = notice;
      const chat = line(words.whoami.chat + cards.colon, quoted(notice.chatId, MAX_ID_LENGTH));
      if (senderId === undefined) return { head: [line(words.whoami.anonymous), chat] };
      const head = [
        line(words.whoami.sender + cards.colon, quoted(senderId, MAX_ID_LENGTH)),
        chat,
        approver === undefined
          ? line(words.whoami.stranger)
          : line(words.whoami.approver + cards.colon, quoted(approver)),
      ];
      return { head };
    }
    case "state":
      return { head: stateBlocks(notice, options) };
    case "choices": {
      const unread = notice.why === "too-long" || notice.why === "not-arrived";
      const ways = unread ? [cards.webChatLink] : enrolNotes(notice, options.locale);
      const why =
        notice.why === "needs-proof"
          ? cards.proofs.notYet(proofNouns(notice.proofs, options.locale))
          : words.why[notice.why];
      return {
        head: [...[why, ...ways].map((text) => line(text)), ...commandBlocks(notice, options)],
      };
    }
    case "challenge-refused":
    case "card-refused": {
      const { kind, id } = notice;
      const deny = kind === "card-refused" ? commandBlocks({ id, offers: [] }, options) : [];
      return { head: [line(quoted(id), DOT, words.says[kind]), line(cards.webChatLink), ...deny] };
    }
    case "open-private-chat": {
      const url = options.capabilities.links ? notice.openLink : undefined;
      const link = url === undefined ? [] : [line({ kind: "link", text: url, url })];
      return { head: [line(quoted(notice.id), DOT, words.says[notice.kind]), ...link] };
    }
    case "pending":
    case "still-blocking":
    case "reminder": {
      const rows = notice.first.map((listed) => ({
        blocks: [line(...rowOf(listed, listed.who, options)), ...callSummary(listed.args)],
      }));
      const head = [line(strong(words.counted[notice.kind](notice.count)))];
      return { head, list: { count: notice.count, rows } };
    }
    case "grants": {
      const rows = notice.first.slice(0, MAX_GRANT_ROWS).map((grant) => grantRow(grant, options));
      const head = [line(strong(words.counted.grants(notice.count)))];
      const only = notice.count === 1 ? notice.first[0] : undefined;
      const revoke = only
        ? commandLine(cards.labels.revoke.full, { kind: "revoke", id: only.id }, options)
        : commandLine(words.revokeAll, { kind: "revoke-all" }, options);
      return { head, list: { count: notice.count, rows }, tail: notice.count > 0 ? [revoke] : [] };
    }
    case "paused": {
      const rows = notice.pauses.map((pause) => pauseRow(pause, options));
      return {
        head: [line(strong(words.paused.heading))],
        list: { count: rows.length, rows },
      };
    }
    case "history": {
      const rows = notice.entries.map((entry) => ({ blocks: entryBlocks(entry, options) }));
      const head = [line(strong(words.counted.history(rows.length)))];
      return { head, list: { count: rows.length, rows } };
    }
    case "backlog": {
      const hosts = notice.hosts.toSorted((a, b) => b.count - a.count);
      const rows = hosts.map(({ host, count }) => ({
        blocks: [line(quoted(host), `${DOT}${count}`)],
      }));
      return {
        head: [line(strong(words.counted.backlog(notice.count)))],
        list: { count: rows.length, rows },
        tail: [
          commandLine(words.listThem, { kind: "approvals" }, options),
          commandLine(words.denyAll, { kind: "deny-all" }, options),
        ],
      };
    }
    case "denied-all":
    case "revoked":
    case "taken-back":
      return { head: [line(words.counted[notice.kind](notice.count))] };
    case "status": {
      const channels = notice.channels.map(({ id, up, problem }) => {
        const cause = problem === undefined ? [] : [DOT, quoted(problem, MAX_PROBLEM_LENGTH)];
        return line(quoted(id), cards.colon, up ? words.status.up : words.status.down, ...cause);
      });
      const head = [
        line(strong(words.status.running)),
        ...(notice.practice ? [line(cards.practice)] : []),
        line(words.counted.pending(notice.pending)),
        line(words.counted.grants(notice.grants)),
      ];
      return { head: [...head, ...channels] };
    }
    default: {
      const id = "id" in notice ? [quoted(notice.id), DOT] : [];
      return { head: [line(...id, words.says[notice.kind])] };
    }
  }
}

/** Uses the card's own words, so that the notice and the card never disagree. */
function stateBlocks(notice: Extract<Notice, { kind: "state" }>, options: FitOptions): Block[] {
  const { id, tool, state, late } = notice;
  const view = { ...notice, trust: undefined, attempts: 0, createdAt: 0, expiresAt: 0 };
  const { heading, notes } = drawCard(view, options);
  const { alreadyAnswered, alreadyEnded } = wording(options.locale).notices;
  const before = late ? [isHeld(state) ? alreadyAnswered : alreadyEnded] : [];
  const retry = isOpen(state.kind) && state.kind !== "proving";
  return [
    line(...before, strong(heading), DOT, quoted(tool), DOT, quoted(id)),
    ...notes.map((note) => line(note)),
    ...(retry ? commandBlocks({ ...notice, offers: openOffers(notice) }, options) : []),
    ...(isHeld(state) ? commandBlocks({ id, offers: [] }, options) : []),
  ];
}

/** A notice offers commands, never buttons: a one-tap yes belongs under the call that it allows. */
function commandBlocks(
  {
    id,
    offers,
    ...context
  }: LabelContext & { readonly id: string; readonly offers: readonly Offer[] },
  options: FitOptions,
): Block[] {
  const { cards } = wording(options.locale);
  return [
    ...offers
      .map(({ kind, decision, proof }) => ({ kind, id, decision, proof }))
      .map((intent) => commandLine(labelFor(intent, context, options.locale), intent, options)),
    commandLine(cards.labels.deny.full, { kind: "deny", id }, options),
  ];
}

function commandLine(label: string, intent: Intent, { locale, capabilities }: FitOptions): Block {
  return line(label + wording(locale).cards.colon, code(commandFor(intent, capabilities)));
}

function rowOf(
  listed: ListedApproval | ListedGrant,
  who: string,
  { locale, now }: FitOptions,
): (Span | string)[] {
  const left = wording(locale).notices.left(formatDuration(listed.expiresAt - now, locale));
  return [quoted(listed.id), DOT, quoted(listed.tool), DOT, quoted(who), DOT, left];
}

function grantRow(grant: ListedGrant, options: FitOptions): Row {
  const { cards } = wording(options.locale);
  const { facts, ...coverage } = drawGrant(grant, options.locale);
  const said = facts.flatMap(({ label, value }) => [DOT, label + cards.colon, quoted(value, 80)]);
  const action = actionFor({ kind: "revoke", id: grant.id }, options);
  const named = `${action.label} ${grant.id}`;
  const fits = named.length <= (options.capabilities.buttons?.maxLabelLength ?? 0);
  return {
    blocks: [
      line(...rowOf(grant, grant.agent ?? grant.host, options)),
      ...trustSummary(coverage, cards),
      line(...said.slice(1)),
    ],
    // A button that does not name its grant would be a guess.
    ...(fits && { action: { ...action, label: named } }),
  };
}

function pauseRow({ id, by, afterDenials, ...whose }: ListedPause, options: FitOptions): Row {
  const { notices, cards } = wording(options.locale);
  const { paused, left } = notices;
  const isForHost = whose.session === undefined;
  const fields = isForHost ? (["host"] as const) : (["agent", "host", "session"] as const);
  const named = fields.flatMap((name) => {
    const value = whose[name];
    return value === undefined ? [] : [DOT, cards.fields[name] + cards.colon, quoted(value)];
  });
  const effect = afterDenials
    ? [
        paused.afterDenials(afterDenials.count),
        DOT,
        left(formatDuration(afterDenials.until - options.now, options.locale)),
      ]
    : [paused.everyCall, DOT, paused.by + cards.colon, quoted(by)];
  const resume: ActionIntent = { kind: "resume", ...(id === undefined ? { all: true } : { id }) };
  const action = actionFor(resume, options);
  const label = `${action.label} ${id ?? paused.all}`;
  const fits = label.length <= (options.capabilities.buttons?.maxLabelLength ?? 0);
  return {
    blocks: [
      line(...(isForHost ? [paused.allAgents, ...named] : named.slice(1))),
      line(...effect),
      commandLine(cards.labels.resume.full, resume, options),
    ],
    ...(fits && { action: { ...action, label } }),
  };
}

function entryBlocks(entry: ListedEntry, { locale, now }: FitOptions): Block[] {
  const words = wording(locale).notices;
  const when = words.ago(formatDuration(now - entry.at, locale));
  if ("note" in entry)
    return [line(when, DOT, quoted(explainNote(entry.note, locale), MAX_ID_LENGTH))];
  const by = entry.by.length > 0 ? [" (", quoted(entry.by.join(", ")), ")"] : [];
  const outcome = strong(words.outcomes[entry.outcome]);
  return [
    line(when, DOT, outcome, ...by, DOT, quoted(entry.tool), DOT, quoted(entry.who)),
    ...callSummary(entry.args),
  ];
}

function helpBlocks({ locale, capabilities }: FitOptions): Block[] {
  const { help } = wording(locale).notices;
  const id = "ID";
  const commands: [Intent, string][] = [
    [{ kind: "verify", id, decision: "allow-once" }, help.verifyOnce],
    [{ kind: "verify", id, decision: "allow-always" }, help.verifyAndTrust],
    [{ kind: "verify", id, decision: "allow-project" }, help.verifyForProject],
    [{ kind: "allow", id, decision: "allow-once" }, help.allow],
    [{ kind: "allow", id, decision: "allow-always" }, help.trust],
    [{ kind: "allow", id, decision: "allow-project" }, help.trustForProject],
    [{ kind: "deny", id, reason: help.reason }, help.deny],
    [{ kind: "deny-all" }, help.denyAll],
    [{ kind: "pause", id }, help.pause],
    [{ kind: "resume" }, help.resume],
    [{ kind: "approvals" }, help.approvals],
    [{ kind: "history" }, help.history],
    [{ kind: "grants" }, help.grants],
    [{ kind: "revoke", id }, help.revoke],
    [{ kind: "status" }, help.status],
    [{ kind: "whoami" }, help.whoami],
  ];
  return [
    line(strong(help.heading)),
    ...commands.map(([intent, does]) => line(code(commandFor(intent, capabilities)), DOT, does)),
    // A host that routes the commands itself does not say what they reply to.
    ...(capabilities.commands.approveIsTaken ? [] : [line(help.noIdInReply)]),
  ];
}
