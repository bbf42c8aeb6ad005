import type { Json } from "@countersign/call";
import { findNodeAtLocation, type Node, parseTree } from "jsonc-parser";

/**
 * Sets one member of the object at `path`, or removes it, in the text's own indentation and line
 * ends. No other byte changes; the parser's own `modify` would reformat the neighbours too.
 */
export function setMember(
  text: string,
  path: string[],
  key: string,
  value: Json | undefined,
): string {
  const root = parseTree(text);
  const object = root && findNodeAtLocation(root, path);
  if (object?.type !== "object") throw new Error(`${path.join(".")} is not an object.`);
  const members = object.children ?? [];
  const index = members.findIndex(({ children }) => children?.[0]?.value === key);
  const [previous, member, next] = [members[index - 1], members[index], members[index + 1]];
  const splice = (from: number, to: number, insert = ""): string =>
    text.slice(0, from) + insert + text.slice(to);

  if (value === undefined) {
    if (!member) return text;
    if (previous) return splice(endOf(previous), endOf(member));
    return next ? splice(member.offset, next.offset) : splice(object.offset, endOf(object), "{}");
  }

  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const outer = (text.includes("\r\n") ? "\r\n" : "\n") + indent.repeat(path.length);
  const inner = outer + indent;
  const json = JSON.stringify(value, undefined, indent).replaceAll("\n", inner);
  const written = `${JSON.stringify(key)}: ${json}`;
  const last = members.at(-1);
  if (member) return splice(member.offset, endOf(member), written);
  if (last) return splice(endOf(last), endOf(last), `,${inner}${written}`);
  return splice(object.offset, endOf(object), `{${inner}${written}${outer}}`);
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}
