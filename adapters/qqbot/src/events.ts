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

/** QQ leaves out a field that does not apply, or sends it empty or null. */
const maybe = <T>(shape: z.ZodType<T>): z.ZodType<T | undefined> =>
  shape.optional().catch(undefined);
const id = maybe(z.string().min(1));

const message = z.object({
  id: z.string().min(1),
  content: z.string().catch(""),
  // 103 is a reply, whose quotation comes apart from its content. 102, a forward, is left out.
  message_type: z.literal([0, 103]).nullish(),
  author: z.object({ id, user_openid: id, member_openid: id, bot: z.literal(false).nullish() }),
  group_openid: id,
  channel_id: id,
  mentions: maybe(z.array(z.object({ id, is_you: maybe(z.boolean()) }))),
  message_scene: maybe(z.object({ ext: z.array(z.string()) })),
  message_reference: maybe(z.object({ message_id: id })),
});

const tap = z.object({
  id: z.string().min(1),
  type: z.literal(11),
  user_openid: id,
  group_openid: id,
  group_member_openid: id,
  channel_id: id,
  data: z.object({ resolved: z.object({ button_data: z.string(), user_id: id, message_id: id }) }),
});

const welcome = z.object({ openid: id, group_openid: id });

/** Undefined for every event that is not a person writing to, tapping on or adding the bot. */
export function readEvent(frame: Frame, botId: string): QqEvent | undefined {
  const replyTo = frame.id ? { event_id: frame.id } : undefined;
  switch (frame.t) {
    case "C2C_MESSAGE_CREATE":
    case "GROUP_AT_MESSAGE_CREATE":
    case "GROUP_MESSAGE_CREATE":
    case "AT_MESSAGE_CREATE":
      return readMessage(frame, botId);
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

function readMessage(frame: Frame, botId: string): QqEvent | undefined {
  const d = message.safeParse(frame.d).data;
  if (!d) return undefined;
  const { user_openid: user, member_openid: group, id: channel } = d.author;
  const place = placeAmong({
    group: d.group_openid,
    channel: d.channel_id,
    user: frame.t === "C2C_MESSAGE_CREATE" ? user : undefined,
  });
  const senderId = place && { user, group, channel }[place.scene];
  if (!place || !senderId || senderId === botId) return undefined;

  // In a group the bot has an openid of its own, which only the list of mentions gives away.
  const ours = [botId, ...(d.mentions ?? []).filter((who) => who.is_you).map((who) => who.id)];
  const bare = d.content.replace(/<@!?(\w+)>/g, (tag, who: string) =>
    ours.includes(who) ? " " : tag,
  );
  if (/^\s*<@/.test(bare)) return undefined;
  const text = place.scene === "channel" ? unescape(bare) : bare;
  const quoted = d.message_scene?.ext.find((entry) => entry.startsWith("ref_msg_idx="));
  return {
    kind: "input",
    id: d.id,
    place,
    senderId,
    content: {
      kind: "text",
      // With a Chinese input method on, the slash key types an enumeration comma.
      text: text.trim().replace(/^、/, "/"),
      messageId: quoted?.slice("ref_msg_idx=".length) ?? d.message_reference?.message_id,
    },
    replyTo: { msg_id: d.id },
  };
}

function readTap(frame: Frame, replyTo: ReplyTo | undefined): QqEvent | undefined {
  const d = tap.safeParse(frame.d).data;
  if (!d) return undefined;
  const { button_data: data, message_id: messageId, user_id: channel } = d.data.resolved;
  const { user_openid: user, group_member_openid: group } = d;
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
