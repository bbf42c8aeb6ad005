import { actionFor, buttonRows, type DrawOptions } from "./action.ts";
import { code, line, quietMessage, strong } from "./blocks.ts";
import { MAX_HEADING_TOOL_LENGTH } from "./call-blocks.ts";
import { clip } from "./cut.ts";
import { trustScope } from "./draw.ts";
import { typedId } from "./ids.ts";
import type { Block, Message } from "./message.ts";
import { revealLine } from "./reveal.ts";
import type { ChallengeView } from "./view.ts";
import { wording } from "./wording/index.ts";

/**
 * The messages that show a challenge: the QR, then the link on its own, so that a platform that
 * refuses one still delivers the other. Each is a secret, to take down when the attempt ends.
 */
export function fitChallenge(challenge: ChallengeView, options: DrawOptions): Message[] {
  const { capabilities } = options;
  const { colon, challenge: words } = wording(options.locale).cards;
  const { approvalId, attempt, link, practice } = challenge;
  const subject = { kind: "challenge", approvalId, link } as const;

  const actions = practice
    ? [actionFor({ kind: "simulate-scan", id: approvalId, attempt }, options)]
    : [];
  const commands = actions.map(({ label, command }) => line(label + colon, code(command)));
  const buttons = buttonRows(actions, capabilities);
  const terms = termBlocks(challenge, options);
  const attachment = {
    kind: "image",
    name: "world-id.png",
    png: challenge.qrPng,
    alt: words.alt,
  } as const;
  const qr: Message = {
    ...quietMessage([...terms, line(words.scan)]),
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
    const way = capabilities.links ? opening : [line(words.nowhere)];
    return [{ ...quietMessage([...terms, ...way, ...commands]), buttons, alerts: true, subject }];
  }
  // Some platforms take no buttons under an image.
  const rest = [...opening, ...commands];
  return rest.length === 0 ? [qr] : [qr, { ...quietMessage(rest), buttons, subject }];
}

function termBlocks(challenge: ChallengeView, { locale }: DrawOptions): Block[] {
  const cards = wording(locale).cards;
  const words = cards.challenge;
  const { decision, trust, alsoReleases, practice } = challenge;
  const heading = practice ? `${cards.practiceTag} · ${words.heading}` : words.heading;
  const tool = clip(revealLine(challenge.tool), MAX_HEADING_TOOL_LENGTH);
  return [
    line(strong(heading), " · ", code(tool)),
    line(cards.fields.id + cards.colon, code(typedId(challenge.approvalId))),
    line(words.code + cards.colon, code(revealLine(challenge.code))),
    line(words.allows[decision]),
    ...(decision === "allow-always" && trust
      ? [line(cards.trustOffer(trustScope(trust, locale)))]
      : []),
    ...(alsoReleases.length > 0
      ? [line(words.alsoReleases + cards.colon, code(alsoReleases.map(typedId).join(" ")))]
      : []),
    ...(practice ? [line(cards.practice)] : []),
  ];
}
