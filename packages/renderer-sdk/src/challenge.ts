import { actionFor, buttonRows, type DrawOptions } from "./action.ts";
import { callSummary, MAX_HEADING_TOOL_LENGTH } from "./call-blocks.ts";
import { typedId } from "./command.ts";
import { trustScope } from "./draw.ts";
import { type Block, code, line, type Message, quietMessage, sizeOf, strong } from "./message.ts";
import { clip, revealLine } from "./text.ts";
import type { ChallengeView } from "./view.ts";
import { wording } from "./wording/index.ts";

/** Telegram's limit, past which the QR code and its terms would come apart. */
const MAX_CAPTION_LENGTH = 1024;
const MAX_DESCRIBED = 5;

/**
 * The messages that show a challenge: the QR, then the link on its own, so that a platform that
 * refuses one still delivers the other. Each is a secret, to take down when the attempt ends.
 */
export function fitChallenge(challenge: ChallengeView, options: DrawOptions): Message[] {
  const { capabilities } = options;
  const { colon, webChatLink, challenge: words } = wording(options.locale).cards;
  const { approvalId, attempt, link, practice } = challenge;
  const subject = { kind: "challenge", approvalId, link } as const;

  const actions = practice
    ? [actionFor({ kind: "simulate-scan", id: approvalId, attempt }, options)]
    : [];
  const commands = actions.map(({ label, command }) => line(label + colon, code(command)));
  const buttons = buttonRows(actions, capabilities);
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

/** The terms, how to answer, and then what to check. Descriptions of other calls give way first. */
function fitTerms(
  challenge: ChallengeView,
  instructions: readonly Block[],
  options: DrawOptions,
): Block[] {
  const { capabilities, locale } = options;
  const { colon, challenge: words } = wording(locale).cards;
  const check = line(words.code + colon, code(revealLine(challenge.code)));
  const room = Math.min(MAX_CAPTION_LENGTH, capabilities.text.maxLength);
  for (let described = MAX_DESCRIBED; ; described -= 1) {
    const blocks = [...termBlocks(challenge, described, options), ...instructions, check];
    if (described === 0 || sizeOf(blocks, capabilities) <= room) return blocks;
  }
}

function termBlocks(challenge: ChallengeView, described: number, options: DrawOptions): Block[] {
  const { locale } = options;
  const cards = wording(locale).cards;
  const words = cards.challenge;
  const { decision, trust, alsoReleases, practice } = challenge;
  const heading = practice ? `${cards.practiceTag} · ${words.heading}` : words.heading;
  const tool = clip(revealLine(challenge.tool), MAX_HEADING_TOOL_LENGTH);
  return [
    line(strong(heading), " · ", code(tool)),
    line(cards.fields.id + cards.colon, code(typedId(challenge.approvalId))),
    // Whatever became of the card, the person reads here what their proof is for.
    ...callSummary(challenge.args),
    line(words.allows[decision]),
    ...(decision === "allow-always" && trust
      ? [line(cards.trustOffer(trustScope(trust, locale)))]
      : []),
    ...releaseBlocks(alsoReleases, described, options),
    ...(practice ? [line(cards.practice)] : []),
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
