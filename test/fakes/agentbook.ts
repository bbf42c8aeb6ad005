import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { decodeFunctionData, encodeFunctionResult, parseAbi } from "viem/utils";

const CONTRACT = "0xa23ab2712ea7bba896930544c7d6636a96b944da";
const abi = parseAbi(["function lookupHuman(address agent) view returns (uint256)"]);

/** World Chain's JSON-RPC, holding only AgentBook. Set `outage` to `{status, body}` to break it. */
export async function startAgentBook() {
  const humans = new Map();
  const answer = ({ id, method, params }) => {
    if (method !== "eth_call") return { id, error: { code: -32601, message: "Method not found" } };
    const [{ to, data }] = params;
    if (to?.toLowerCase() !== CONTRACT) return { id, result: "0x" };
    const [wallet] = decodeFunctionData({ abi, data }).args;
    return { id, result: encodeFunctionResult({ abi, result: humans.get(wallet) ?? 0n }) };
  };
  const server = createServer((request, response) => {
    void json(request)
      .then((call) => book.outage ?? { status: 200, body: { jsonrpc: "2.0", ...answer(call) } })
      .catch(() => ({ status: 400, body: {} }))
      .then(({ status, body }) =>
        response
          .writeHead(status, { "content-type": "application/json" })
          .end(JSON.stringify(body)),
      );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const book = {
    url: `http://127.0.0.1:${server.address().port}`,
    outage: undefined,
    /** As on the chain, a later registration overwrites an earlier one. */
    register: (wallet, humanId) => void humans.set(wallet, humanId),
    close: () => server.close().closeAllConnections(),
  };
  return book;
}
