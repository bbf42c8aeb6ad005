import { type Capabilities, type Message, withoutMarkup } from "@countersign/renderer-sdk";
import type { Refusal } from "./job.ts";

type Feature = "markup" | "links" | "files" | "images";

/** What a card, a challenge or a notice does without, since the platform refused it. */
export type Fallback = readonly Feature[];

/** Drops one more feature, the likeliest cause first. Undefined when nothing plainer is left. */
export function nextFallback(
  current: Fallback,
  refusal: Refusal,
  refused?: Message,
): Fallback | undefined {
  const suspects: Feature[] = [];
  if (refusal === "markup-refused") suspects.push("markup");
  if (refusal === "link-refused") suspects.push("links");
  if (refused?.attachment) suspects.push(refused.attachment.kind === "file" ? "files" : "images");
  suspects.push("markup", "links");
  const next = suspects.find((feature) => !current.includes(feature));
  return next && [...current, next];
}

export function reduced(capabilities: Capabilities, fallback: Fallback): Capabilities {
  return fallback.reduce(
    (left, feature) => (feature === "markup" ? withoutMarkup(left) : { ...left, [feature]: false }),
    capabilities,
  );
}
