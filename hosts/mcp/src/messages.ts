import { isJsonObject } from "@countersign/call";
import {
  deserializeMessage,
  type JSONRPCMessage,
  ProtocolErrorCode,
} from "@modelcontextprotocol/server";

/** With only these keys, a line names no method in any spelling, so no server can run it. */
const RESPONSE_KEYS = new Set(["jsonrpc", "id", "result", "error"]);
const NOT_ONE = "send one JSON-RPC message on each line";
const MALFORMED =
  'a request has only "jsonrpc": "2.0", a string or integer id, a method, and params as MCP defines them';

/** What to relay, or else the answer to a line that must not reach the server, such as a batch. */
export function readMessage(
  text: string,
): JSONRPCMessage | { readonly response: true } | { readonly refusal: JSONRPCMessage } {
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch {
    return refuse(ProtocolErrorCode.ParseError, NOT_ONE);
  }
  if (!isJsonObject(parsed)) return refuse(ProtocolErrorCode.InvalidRequest, NOT_ONE);
  const { params, ...rest } = parsed;
  // The server waits for it, and is the one to judge it.
  const answers = "result" in rest || "error" in rest;
  if (answers && Object.keys(parsed).every((key) => RESPONSE_KEYS.has(key))) {
    return { response: true };
  }
  try {
    // Some clients write null for no params, and some servers take it.
    return deserializeMessage(params === null ? JSON.stringify(rest) : text);
  } catch {
    // Without its id, the client would wait for a malformed request until it timed out.
    const id = "method" in rest ? rest["id"] : undefined;
    return refuse(ProtocolErrorCode.InvalidRequest, MALFORMED, id);
  }
}

function refuse(code: number, fix: string, id?: unknown): { refusal: JSONRPCMessage } {
  const error = { code, message: `Countersign forwarded nothing: ${fix}.` };
  const named = typeof id === "string" || typeof id === "number";
  return { refusal: { jsonrpc: "2.0", ...(named && { id }), error } };
}
