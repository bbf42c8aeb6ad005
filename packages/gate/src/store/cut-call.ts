// The history keeps only the start of a long call that no person saw. Its digest still names the whole.
import type { Json, JsonObject } from "@countersign/call";
import type { Effect } from "@countersign/effects";
import type { CallRecord } from "../approval.ts";
import type { Cut } from "../history.ts";

/** For the arguments, the reason and the links together. Every other field has a limit of its own. */
const KEPT_BYTES = 16 * 1024;
/** A value this short, such as a path, is kept though a long one comes before it. */
const SHORT_BYTES = 1024;

/** Made on first use, since that loads Unicode's tables. */
let characters: Intl.Segmenter | undefined;

export function cutCall(call: CallRecord, effects: readonly Effect[]): CallRecord & { cut?: Cut } {
  const { args, reason, links } = call;
  const [argsBytes, reasonBytes, linksBytes] = [sizeOf(args), sizeOf(reason), sizeOf(links)];
  const bytes = argsBytes + reasonBytes + linksBytes;
  if (bytes <= KEPT_BYTES) return call;

  const keptArgs = cutArgs(args, KEPT_BYTES - Math.min(reasonBytes, SHORT_BYTES));
  const left = KEPT_BYTES - sizeOf(keptArgs);
  const keptReason = reason && startOfText(reason, left);
  // Half of the links would say that the other paths are no links.
  const keptLinks = linksBytes <= left - sizeOf(keptReason) ? links : undefined;
  return { ...call, args: keptArgs, reason: keptReason, links: keptLinks, cut: { bytes, effects } };
}

function cutArgs(args: JsonObject, room: number): JsonObject {
  const members = Object.entries(args);
  const kept = new Map<string, Json>();
  let left = room - "{}".length;
  for (const [name, value] of members) {
    if (left < room / 2) break;
    const size = sizeOf(name) + sizeOf(value) + ":,".length;
    if (size > SHORT_BYTES) continue;
    kept.set(name, value);
    left -= size;
  }
  const others = members.filter(([name]) => !kept.has(name));
  for (const [name, value] of startOfMembers(others, left)) kept.set(name, value);
  return Object.fromEntries(
    members.flatMap(([name]) => (kept.has(name) ? [[name, kept.get(name) as Json]] : [])),
  );
}

/** As much of a value's start as has that many bytes of JSON. Nothing, where none of it fits. */
function startOf(value: Json, room: number): Json | undefined {
  if (typeof value === "string") return startOfText(value, room);
  if (typeof value !== "object" || value === null) return sizeOf(value) <= room ? value : undefined;
  if (room < "{}".length) return undefined;
  if (!Array.isArray(value))
    return Object.fromEntries(startOfMembers(Object.entries(value), room - "{}".length));
  return startOfMembers<number>(value.entries(), room - "[]".length).map(([, item]) => item);
}

function startOfMembers<Key>(members: Iterable<[Key, Json]>, room: number): [Key, Json][] {
  const kept: [Key, Json][] = [];
  let left = room;
  for (const [key, value] of members) {
    left -= (typeof key === "string" ? sizeOf(key) + ":".length : 0) + ",".length;
    const start = startOf(value, left);
    if (start === undefined) break;
    kept.push([key, start]);
    left -= sizeOf(start);
    if (typeof start === "string" && start !== value) break;
  }
  return kept;
}

function startOfText(text: string, room: number): string | undefined {
  if (text.length <= room && sizeOf(text) <= room) return text;
  let [end, left] = [0, room - '""'.length];
  for (const point of text) {
    if ((left -= sizeOf(point) - '""'.length) < 0) break;
    end += point.length;
  }
  // A letter keeps its accents, and an emoji its parts.
  characters ??= new Intl.Segmenter();
  const start = characters.segment(text.slice(0, end + 2)).containing(end)?.index;
  return start ? text.slice(0, start) : undefined;
}

function sizeOf(value: unknown): number {
  return value === undefined ? 0 : Buffer.byteLength(JSON.stringify(value));
}
