import { failed, type Finding, ok, runCheck, warning } from "@countersign/call/setup";
import { findConnection } from "@countersign/client";
import { missingProof, type Setup, siteOf, verifierContext } from "@countersign/server/operator";
import { attachAgentkitCommands } from "@countersign/world/commands";
import {
  agentBookOf,
  delegatesOf,
  walletDefinition,
  worldDefinition,
} from "@countersign/world/definition";
import type { Command } from "commander";
import { agentkitGate } from "../agentkit-gate.ts";
import { ApproverApi, GateApi } from "../approver-api.ts";
import { setupOf, stateDirOf } from "../flags.ts";

export function define(parent: Command): void {
  attachAgentkitCommands(parent.configureHelp({ showGlobalOptions: true }), {
    async setup(command) {
      const setup = await setupOf(command);
      return {
        delegates: delegatesOf(setup.config),
        agentBook: agentBookOf(setup.config),
        pins: verifierContext(walletDefinition, siteOf(setup)).store,
        findings: await runCheck(worldDefinition.heading, () => checkWorld(setup)),
      };
    },
    async gate(command, url) {
      const state = stateDirOf(command);
      const host = findConnection({ state, url });
      return agentkitGate(
        () => new ApproverApi(state, url),
        host.token === undefined ? undefined : new GateApi(host),
      );
    },
  });
}

async function checkWorld(setup: Setup): Promise<Finding[]> {
  const { config, file } = setup;
  const { heading } = worldDefinition;
  if (worldDefinition.isSetUp(config))
    return worldDefinition.check(verifierContext(worldDefinition, siteOf(setup)), false);
  if (file === undefined)
    return [warning(heading, "Not ready: there is no config. Run `countersign init`.")];
  const missing = missingProof(config);
  return [missing === undefined ? ok(heading, "Off: no rule needs it.") : failed(heading, missing)];
}
