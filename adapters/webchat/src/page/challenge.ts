import type { ChatMessage } from "@countersign/renderer-sdk";
import { actionButton } from "./choices.ts";
import { el } from "./dom.ts";
import { words } from "./words.ts";

/** One panel for the messages of a challenge: the QR and its terms, the link, and any buttons. */
export function drawChallenge(parts: readonly ChatMessage[], practice: boolean): Node | undefined {
  const qr = parts.find(({ image }) => image);
  if (!qr?.image || !qr.challenge) return undefined;
  const [heading, ...terms] = qr.text.split("\n");
  const link = { href: qr.challenge.link, target: "_blank", rel: "noreferrer" };
  return el(
    "div",
    { class: "challenge" },
    el("img", { src: qr.image.url, alt: qr.image.alt, width: "232", height: "232" }),
    el(
      "div",
      {},
      el("h4", {}, heading),
      ...terms.map((term) => el("p", {}, term)),
      el(
        "div",
        { class: "choices" },
        ...parts.flatMap(({ buttons }) => buttons.map((action) => actionButton(action, true))),
        practice
          ? el("a", { ...link, class: "button" }, words.card.openPracticeLink)
          : el("a", { ...link, class: "button primary" }, words.card.openLink),
      ),
    ),
  );
}
