import type { InputContent } from "@countersign/renderer-sdk";
import { z } from "zod";
import type { Frame } from "./connection.ts";
import type { Place } from "./place.ts";

/** What a reply names, to count as one. An event is named by its envelope's id, not its own. */
export type ReplyTo = { readonly msg_id: string } | { readonly event_id: string };

export type QqEvent =
  | {
      readonly kind: "input";
      readonly id: string;
      readonly place: Place;
      readonly senderId: string;
      readonly content: InputContent;
      readonly replyTo: ReplyTo | undefined;
    }
  /** Someone added the bot, or switched on its proactive messages. */
  | { readonly kind: "welcome"; readonly place: Place; readonly replyTo: ReplyTo | undefined };

/** The bot, as the gateway names it at login. */
export interface Bot {
  readonly id: string;
  readonly username: string;
}

const REPLY = 103;
const PRIVATE_CHAT = 2;

/** QQ leaves out a field that does not apply, or sends it empty or null. */
const maybe = <T>(shape: z.ZodType<T>): z.ZodType<T | undefined> =>
  shape.optional().catch(undefined);
const id = maybe(z.string().min(1));

const message = z.object({
  id: z.string().min(1),
  content: z.string().catch(""),
  // A reply's quotation comes apart from its content. A forward has a type of its own.
  message_type: z.literal([0, REPLY]).nullish(),
  author: z.object({ id, user_openid: id, member_openid: id, bot: z.literal(false).nullish() }),
  group_openid: id,
  channel_id: id,
  mentions: maybe(z.array(z.object({ id, member_openid: id, is_you: maybe(z.boolean()) }))),
  msg_elements: maybe(z.array(z.object({ msg_idx: id }))),
  message_scene: maybe(z.object({ ext: z.array(z.string()) })),
  message_reference: maybe(z.object({ message_id: id })),
});

type Written = z.infer<typeof message>;

const tap = z.object({
  id: z.string().min(1),
  type: z.literal(11),
  chat_type: maybe(z.number()),
  user_openid: id,
  group_openid: id,
  group_member_openid: id,
  channel_id: id,
  data: z.object({ resolved: z.object({ button_data: z.string(), user_id: id, message_id: id }) }),
});

const welcome = z.object({ openid: id, group_openid: id });

/** Undefined for every event that is not a person writing to, tapping on or adding the bot. */
export function readEvent(frame: Frame, bot: Bot): QqEvent | undefined {
  const replyTo = frame.id ? { event_id: frame.id } : undefined;
  switch (frame.t) {
    case "C2C_MESSAGE_CREATE":
    case "GROUP_AT_MESSAGE_CREATE":
    case "GROUP_MESSAGE_CREATE":
    case "AT_MESSAGE_CREATE":
      return readMessage(frame, bot);
    case "INTERACTION_CREATE":
      return readTap(frame, replyTo);
    case "FRIEND_ADD":
    case "C2C_MSG_RECEIVE":
    case "GROUP_ADD_ROBOT":
    case "GROUP_MSG_RECEIVE": {
      const { openid, group_openid } = welcome.safeParse(frame.d).data ?? {};
      const place = placeAmong({ group: group_openid, user: openid });
      return place && { kind: "welcome", place, replyTo };
    }
    default:
      return undefined;
  }
}

function readMessage(frame: Frame, bot: Bot): QqEvent | undefined {
  const d = message.safeParse(frame.d).data;
  if (!d) return undefined;
  const { user_openid: user, member_openid: group, id: channel } = d.author;
  const place = placeAmong({
    group: d.group_openid,
    channel: d.channel_id,
    user: frame.t === "C2C_MESSAGE_CREATE" ? user : undefined,
  });
  const senderId = place && { user, group, channel }[place.scene];
  if (!place || !senderId || senderId === bot.id) return undefined;

  const bare = withoutOurMention(d, bot);
  if (bare.startsWith("<@")) return undefined;
  const text = place.scene === "channel" ? unescape(bare) : bare;
  const content = { kind: "text", text, messageId: quotedBy(d) } as const;
  return { kind: "input", id: d.id, place, senderId, content, replyTo: { msg_id: d.id } };
}

function withoutOurMention({ content, mentions = [] }: Written, bot: Bot): string {
  // In a group the bot has an openid of its own, which only the list of mentions gives away.
  const ours = mentions.filter((who) => who.is_you).flatMap((who) => [who.id, who.member_openid]);
  const text = content
    .replace(/<@!?(\w+)>/g, (tag, who: string) =>
      who === bot.id || ours.includes(who) ? " " : tag,
    )
    .trim();
  // A mention that was pasted, and not picked from the list, is mere text.
  const pasted = `@${bot.username}`;
  return text.startsWith(pasted) ? text.slice(pasted.length).trim() : text;
}

/** What a reply names its card by: an index in private chats and groups, an id in a guild. */
function quotedBy(d: Written): string | undefined {
  const quotation = d.message_type === REPLY ? d.msg_elements?.[0]?.msg_idx : undefined;
  const inScene = d.message_scene?.ext.find((entry) => entry.startsWith("ref_msg_idx="));
  return quotation ?? inScene?.slice("ref_msg_idx=".length) ?? d.message_reference?.message_id;
}

function readTap(frame: Frame, replyTo: ReplyTo | undefined): QqEvent | undefined {
  const d = tap.safeParse(frame.d).data;
  if (!d) return undefined;
  const { button_data: data, message_id: messageId, user_id: channel } = d.data.resolved;
  // QQ's own example of a private tap names the person only where a guild's tap does.
  const user = d.user_openid ?? (d.chat_type === PRIVATE_CHAT ? channel : undefined);
  const group = d.group_member_openid;
  const place = placeAmong({ group: d.group_openid, channel: d.channel_id, user });
  const senderId = place && { user, group, channel }[place.scene];
  if (!place || !senderId) return undefined;
  const content = { kind: "button", data, messageId } as const;
  return { kind: "input", id: d.id, place, senderId, content, replyTo };
}

/** A shared chat comes first, so that nothing from one is ever taken for private. */
function placeAmong(ids: Partial<Record<Place["scene"], string | undefined>>): Place | undefined {
  for (const scene of ["group", "channel", "user"] as const) {
    if (ids[scene] !== undefined) return { scene, id: ids[scene] };
  }
  return undefined;
}

function unescape(text: string): string {
  return text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
}
