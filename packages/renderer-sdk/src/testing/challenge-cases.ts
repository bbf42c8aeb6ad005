import assert from "node:assert/strict";
import { fitChallenge } from "../challenge.ts";
import type { Message } from "../message.ts";
import type { ShownMessage } from "./harness.ts";
import { APPROVAL_ID, type Cases, skip, type Stage } from "./stage.ts";

const LINK = "https://example.org/verify?t=wld&i=a_b-c&k=x%2By%3D_z_";
/** One white pixel. */
const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg==",
  "base64",
);

/** The last of them has the link. */
export function challengeMessages({ options }: Stage): Message[] {
  const challenge = {
    approvalId: APPROVAL_ID,
    attempt: 1,
    tool: "exec",
    decision: "allow-once",
    link: LINK,
    qrPng: PNG,
    code: "4F7K",
    alsoReleases: [],
    practice: false,
  } as const;
  return fitChallenge(challenge, options);
}

function showChallenge(stage: Stage): Promise<ShownMessage[]> {
  if (stage.adapter.capabilities.inlineReplies) {
    skip("With `inlineReplies`, a challenge goes back in the receipt and is never sent.");
  }
  return stage.showAll(challengeMessages(stage));
}

export const challengeCases: Cases = {
  async "a challenge's link and QR arrive byte for byte"(stage) {
    const { links, images } = stage.adapter.capabilities;
    const shown = await showChallenge(stage);
    assert.equal(
      shown.some(({ text }) => text.includes(LINK)),
      links,
      "The link, byte for byte.",
    );
    assert.equal(
      shown.some(({ attachment }) => attachment && PNG.equals(attachment)),
      images,
      "The QR.",
    );
  },

  async "a challenge's link gets no preview"(stage) {
    if (!stage.adapter.capabilities.links) skip("The channel has no links.");
    const link = (await showChallenge(stage)).at(-1);
    if (link?.previewsLinks === undefined) skip("The harness does not report `previewsLinks`.");
    assert.equal(link.previewsLinks, false, "Link previews must be off.");
  },

  async "a challenge can be taken down"(stage) {
    const { adapter, harness } = stage;
    if (!adapter.remove) skip("The adapter has no `remove`.");
    const shown = await showChallenge(stage);
    // Twice: a message that is already gone is no fault.
    for (const { id } of [...shown, ...shown]) await adapter.remove(harness.chatId, id);
    await stage.until("the challenge to be gone", async () => (await harness.shown()).length === 0);
  },
};
