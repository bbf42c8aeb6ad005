import {
  agentBookOf,
  type Config,
  delegatesOf,
  firstNeedOfProof,
  pinsOf,
  type Setup,
  withStore,
  worldSettingsOf,
} from "@countersign/server/operator";
import { agentBook, type WorldSettings } from "@countersign/world";
import { hasLedger } from "./config.ts";
import { failed, type Finding, ok, runCheck, warning } from "./findings.ts";

export async function checkWorldId(config: Config, thorough: boolean): Promise<Finding[]> {
  const name = "World ID";
  const world = worldSettingsOf(config);
  if (!world) {
    const need = firstNeedOfProof(config);
    if (need === undefined) return [ok(name, "Off: no rule needs a proof.")];
    const fix = 'Add [world] with app_id and rp_id, or use "tap" to allow with a button alone.';
    return [failed(name, `${need} needs a proof, so the gate starts only with --practice. ${fix}`)];
  }
  const problem = thorough ? await problemBeforePhone(world) : undefined;
  const signer = world.brokerUrl === undefined ? "its own key" : "a broker";
  const reached = thorough ? "The bridge took a request signed" : "Set up to sign";
  const findings = [
    problem === undefined
      ? ok(name, `${reached} with ${signer}. \`countersign doctor --world\` tries a whole proof.`)
      : failed(name, problem),
  ];
  if ((world.environment ?? "production") !== "production") {
    const risk = `Anyone can mint an identity in ${world.environment}.`;
    findings.push(warning(name, `${risk} Remove world.environment before you rely on a proof.`));
  }
  return findings;
}

/** Takes a proof as far as it goes without a person. */
async function problemBeforePhone(world: WorldSettings): Promise<string | undefined> {
  const { checkWorld } = await import("@countersign/world/operator");
  const controller = new AbortController();
  const steps = await checkWorld(world, {
    signal: controller.signal,
    present: () => controller.abort(),
  });
  const failure = steps.find((step) => step.state === "failed");
  return controller.signal.aborted ? undefined : failure?.detail;
}

export async function checkEnrolments(setup: Setup): Promise<Finding[]> {
  if (!setup.config.world || firstNeedOfProof(setup.config) === undefined) return [];
  const kept = hasLedger(setup)
    ? await withStore(setup, (store) => store.memory("world", { practice: false }).keys())
    : [];
  return Object.keys(setup.config.approvers).map((approver) =>
    kept.includes(`enrolment:${approver}`)
      ? ok(`Approver ${approver}`, "Enrolled: only their own World ID counts.")
      : warning(
          `Approver ${approver}`,
          `Not enrolled, so any verified human's proof counts for them. Run \`countersign enroll ${approver}\`.`,
        ),
  );
}

export async function checkDelegates(setup: Setup): Promise<Finding[]> {
  const delegates = delegatesOf(setup.config);
  if (delegates.length === 0) return [];
  return runCheck("Delegates", async () => {
    const world = await import("@countersign/world/operator");
    return world.checkDelegates(delegates, agentBook(agentBookOf(setup.config)), pinsOf(setup));
  });
}
