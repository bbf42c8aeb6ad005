import { messageOf } from "@countersign/call";
import type { Finding } from "../commands/host.ts";
import { comparePin, type PinReader } from "./pins.ts";
import { formatHumanId, type Delegate, type HumanLookup } from "./settings.ts";

/** Says, for each listed wallet, whether its signature would be accepted now, and how safely. */
export function checkDelegates(
  delegates: readonly Delegate[],
  lookUpHuman: HumanLookup,
  pins: PinReader | undefined,
): Promise<Finding[]> {
  return Promise.all(
    delegates.map(async (delegate) => ({
      name: `Delegate ${delegate.wallet}`,
      ...(await check(delegate, lookUpHuman, pins).catch((error) => failed(messageOf(error)))),
    })),
  );
}

async function check(
  { wallet, humanId: listed }: Delegate,
  lookUpHuman: HumanLookup,
  pins: PinReader | undefined,
): Promise<Omit<Finding, "name">> {
  const humanId = await lookUpHuman(wallet);
  if (humanId === undefined) {
    return failed("No human has registered it in AgentBook. Run `agentkit register`.");
  }
  const found = formatHumanId(humanId);
  const fix = "Someone may have registered over it: run `agentkit register`.";
  if (listed !== undefined) {
    return BigInt(listed) === humanId
      ? { state: "ok", detail: "Registered by the listed human." }
      : failed(`AgentBook names another human, ${found}, than human_id. ${fix}`);
  }
  const accept = `Add the human_id if that registration is yours: human_id = "${found}".`;
  switch (pins ? await comparePin(pins, wallet, humanId) : "none") {
    case "same":
      return { state: "ok", detail: `Registered by the human that it is pinned to, ${found}.` };
    case "other":
      return failed(`AgentBook names another human than the one it is pinned to. ${fix} ${accept}`);
    case "none": {
      const detail = `Its first signature pins it to whoever has registered it by then. ${accept}`;
      return { state: "warning", detail };
    }
  }
}

function failed(detail: string): Omit<Finding, "name"> {
  return { state: "failed", detail };
}
