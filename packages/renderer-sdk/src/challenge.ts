import { isLoopback } from "@countersign/call";
import { actionFor, buttonRows, commandBlock, type DrawOptions } from "./action.ts";
import { callSummary, MAX_HEADING_TOOL_LENGTH, trustBlocks, trustSummary } from "./call-blocks.ts";
import { forChannel, sizeOf } from "./channel-text.ts";
import { typedId } from "./command.ts";
import { type Block, code, line, type Message, quietMessage, strong } from "./message.ts";
import { nameOf, proofWords } from "./proofs.ts";
import { clip, revealLine } from "./text.ts";
import { coverageOf, termOf } from "./trust.ts";
import type { ChallengeView } from "./view.ts";
import { wording } from "./wording/index.ts";

/** Telegram's limit, past which the QR code and its terms would come apart. */
const MAX_CAPTION_LENGTH = 1024;
const MAX_DESCRIBED = 5;

/** The messages that show a challenge. Each is a secret, to take down when the attempt ends. */
export function fitChallenge(challenge: ChallengeView, options: DrawOptions): Message[] {
  const { approvalId: id, attempt, decision, alternatives = [], practice } = challenge;
  const actions = [
    ...(practice ? [actionFor({ kind: "simulate-scan", id, attempt }, options)] : []),
    ...alternatives.map((proof) => {
      const intent = { kind: "verify", id, decision, proof, drawnAfter: attempt } as const;
      return { ...actionFor(intent, options, { isSwitch: true }), emoji: undefined };
    }),
  ];
  const choices = {
    commands: actions.map((action) => commandBlock(action, options)),
    buttons: buttonRows(actions, options.capabilities),
  };
  return (challenge.kind === "open" ? fitPage : fitScan)(challenge, choices, options);
}

type Choices = Pick<Message, "buttons"> & { readonly commands: readonly Block[] };

/** One message with the link. Only a chat that takes no links gets the QR code. */
function fitPage(challenge: ChallengeView, choices: Choices, options: DrawOptions): Message[] {
  const { links, images } = options.capabilities;
  const { webChatLink, challenge: words } = wording(options.locale).cards;
  const { approvalId, link, qrPng: png } = challenge;
  const subject = { kind: "challenge", approvalId, link, opensPage: true } as const;
  const message = (instructions: readonly Block[]): Message => ({
    ...quietMessage(fitTerms(challenge, instructions, options)),
    alerts: true,
    subject,
  });
  const { commands, buttons } = choices;
  const isLocal = isLoopback(new URL(link).hostname);

  if (!links && images && !isLocal) {
    const attachment = { kind: "image", name: "verify.png", png, alt: words.altPage } as const;
    const qr = { ...message([line(words.scanPage)]), attachment };
    return commands.length === 0 ? [qr] : [qr, { ...quietMessage(commands), buttons, subject }];
  }
  const opening = links
    ? [line(words.openPage), line({ kind: "link", text: link, url: link })]
    : [line(words.nowhere), line(webChatLink)];
  const where = isLocal && links ? [line(words.onlyLocal)] : [];
  return [{ ...message([...where, ...opening, ...commands]), buttons }];
}

/** The QR, then the link on its own, so that a platform that refuses one still delivers the other. */
function fitScan(
  challenge: ChallengeView,
  { commands, buttons }: Choices,
  options: DrawOptions,
): Message[] {
  const { capabilities } = options;
  const { webChatLink, challenge: words } = wording(options.locale).cards;
  const { approvalId, link, practice } = challenge;
  const subject = { kind: "challenge", approvalId, link } as const;
  const attachment = {
    kind: "image",
    name: "world-id.png",
    png: challenge.qrPng,
    alt: words.alt,
  } as const;
  const qr: Message = {
    ...quietMessage(fitTerms(challenge, [line(words.scan)], options)),
    attachment,
    alerts: true,
    subject,
  };
  const opening = capabilities.links
    ? [
        line(practice ? words.openPractice : words.open),
        line({ kind: "link", text: link, url: link }),
      ]
    : [];

  if (!capabilities.images) {
    const instructions = capabilities.links ? opening : [line(words.nowhere), line(webChatLink)];
    const blocks = fitTerms(challenge, [...instructions, ...commands], options);
    return [{ ...quietMessage(blocks), buttons, alerts: true, subject }];
  }
  // Some platforms take no buttons under an image.
  const rest = [...opening, ...commands];
  return rest.length === 0 ? [qr] : [qr, { ...quietMessage(rest), buttons, subject }];
}

/**
 * The terms, how to answer, and then what to check. Descriptions of other calls give way first, and
 * then the list of what trust covers.
 */
function fitTerms(
  challenge: ChallengeView,
  instructions: readonly Block[],
  options: DrawOptions,
): Block[] {
  const { capabilities, locale } = options;
  const { colon, challenge: words } = wording(locale).cards;
  const check = challenge.code ? [line(words.code + colon, code(revealLine(challenge.code)))] : [];
  const room = Math.min(MAX_CAPTION_LENGTH, capabilities.text.maxLength);
  let blocks: Block[] = [];
  for (const trust of trustLists(challenge, options)) {
    for (let described = MAX_DESCRIBED; described >= 0; described -= 1) {
      blocks = [...termBlocks(challenge, trust, described, options), ...instructions, ...check];
      if (sizeOf(blocks, capabilities) <= room) return forChannel(blocks, capabilities);
    }
  }
  return forChannel(blocks, capabilities);
}

/** Ways to say what the proof would trust, the fullest first. A shortened one points to the card. */
function trustLists({ decision, trust, args }: ChallengeView, { locale }: DrawOptions): Block[][] {
  if (!trust || decision === "allow-once") return [[]];
  const { cards } = wording(locale);
  const project = decision === "allow-project" ? trust.project : undefined;
  const coverage = coverageOf({ ...trust, project }, locale);
  const pointer = [...(coverage.warning ? [line(coverage.warning)] : []), line(cards.trust.onCard)];
  // A chat that may not see the call may not see its commands and folders either.
  const lists = args
    ? [trustBlocks(coverage, cards), [...trustSummary(coverage, cards), ...pointer], pointer]
    : [pointer];
  const lasts = termOf(decision, trust, locale).map((term) => line(cards.trust.lasts([term])));
  return lists.map((list) => [...list, ...lasts]);
}

function termBlocks(
  challenge: ChallengeView,
  trust: readonly Block[],
  described: number,
  options: DrawOptions,
): Block[] {
  const cards = wording(options.locale).cards;
  const words = cards.challenge;
  const { decision, alsoReleases, practice, approver } = challenge;
  const title = proofWords(challenge.verifier, options.locale).heading;
  const heading = practice ? `${cards.practiceTag} · ${title}` : title;
  const whose = approver ? [" · ", words.whose + cards.colon, code(nameOf(approver))] : [];
  const tool = clip(revealLine(challenge.tool), MAX_HEADING_TOOL_LENGTH);
  return [
    line(strong(heading), " · ", code(tool)),
    line(cards.fields.id + cards.colon, code(typedId(challenge.approvalId)), ...whose),
    // Whatever became of the card, the person reads here what their proof is for.
    ...callSummary(challenge.args),
    line(challenge.isOneOfSeveral ? words.oneOfSeveral : words.allows[decision]),
    ...trust,
    ...releaseBlocks(alsoReleases, described, options),
  ];
}

/** Every id, and the start of the first few calls. */
function releaseBlocks(
  others: ChallengeView["alsoReleases"],
  described: number,
  { locale }: DrawOptions,
): Block[] {
  const { colon, challenge: words } = wording(locale).cards;
  const named = (ids: readonly string[]): Block =>
    line(words.alsoReleases + colon, code(ids.map(typedId).join(" ")));
  const first = others.filter(({ args }) => args).slice(0, described);
  const rest = others.filter((other) => !first.includes(other)).map(({ id }) => id);
  return [
    ...first.flatMap(({ id, args }) => [named([id]), ...callSummary(args)]),
    ...(rest.length > 0 ? [named(rest)] : []),
  ];
}
