import { messageOf } from "@countersign/call";
import type { Finding } from "../commands/host.ts";
import { formatHumanId, type Delegate, type HumanLookup } from "./settings.ts";

/** Says, for each listed wallet, whether its signature would be accepted now, and how safely. */
export function checkDelegates(
  delegates: readonly Delegate[],
  lookUpHuman: HumanLookup,
): Promise<Finding[]> {
  return Promise.all(
    delegates.map(async (delegate) => ({
      name: `Delegate ${delegate.wallet}`,
      ...(await check(delegate, lookUpHuman)),
    })),
  );
}

async function check(
  { wallet, humanId: listed }: Delegate,
  lookUpHuman: HumanLookup,
): Promise<Omit<Finding, "name">> {
  const unpinned = "No human_id is listed, so anyone's registration of this wallet counts.";
  const failed = (detail: string): Omit<Finding, "name"> => ({
    state: "failed",
    detail: listed === undefined ? `${detail} ${unpinned}` : detail,
  });
  let humanId: bigint | undefined;
  try {
    humanId = await lookUpHuman(wallet);
  } catch (error) {
    return failed(messageOf(error));
  }
  if (humanId === undefined) {
    return failed("No human has registered it in AgentBook. Run `agentkit register`.");
  }
  const found = formatHumanId(humanId);
  if (listed === undefined) {
    const fix = `If the registration is yours, add human_id = "${found}".`;
    return { state: "warning", detail: `${unpinned} ${fix}` };
  }
  return BigInt(listed) === humanId
    ? { state: "ok", detail: "Registered by the listed human." }
    : failed(`AgentBook names another human, ${found}, than human_id. Register it again.`);
}
