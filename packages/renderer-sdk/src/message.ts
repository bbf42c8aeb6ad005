import type { Action, Card } from "./card.ts";

/** One thing to send, already fitted to the channel's capabilities. */
export interface Message {
  /** With an attachment, its caption. Never holds markup: escape or annotate every string. */
  readonly blocks: readonly Block[];
  /** Rows of buttons; empty on a channel without them. */
  readonly buttons: readonly (readonly Action[])[];
  /** Emoji to seed under the message; empty on a channel without reactions. */
  readonly reactions: readonly string[];
  readonly attachment?: Attachment | undefined;
  /** Whether it deserves a notification. */
  readonly alerts: boolean;
  /** What the message stands for, for a surface that draws cards and challenges its own way. */
  readonly subject?: Subject | undefined;
}

export type Subject =
  | { readonly kind: "card"; readonly card: Card }
  /** A secret: protect it from forwarding where the platform can, and never log it. */
  | { readonly kind: "challenge"; readonly approvalId: string; readonly link: string };

export type Block =
  | { readonly kind: "line"; readonly spans: readonly Span[] }
  /** Someone else's text, in a fixed-width box of its own. */
  | { readonly kind: "pre"; readonly text: string; readonly format?: "diff" | undefined };

/** Text from an agent or a user only ever appears in `code` spans and `pre` blocks. */
export type Span =
  | { readonly kind: "text" | "strong" | "code"; readonly text: string }
  | { readonly kind: "link"; readonly text: string; readonly url: string }
  | { readonly kind: "mention"; readonly text: string; readonly userId: string };

export type Attachment =
  | { readonly kind: "file"; readonly name: string; readonly text: string }
  | {
      readonly kind: "image";
      readonly name: string;
      readonly png: Uint8Array;
      readonly alt: string;
    };
