// Who has enrolled what, across verifiers. Enrolment is the gate's, and not one verifier's.
import { type Finding, failed, ok, warning } from "@countersign/call/setup";
import { enrolmentKey, mayAllow, ONCE_ENROLLED } from "@countersign/gate";
import type { Credential, VerifierDefinition } from "@countersign/gate/definition";
import { configuredVerifiers, PROOFS } from "./config/verifiers.ts";
import { verifierContext, type VerifierSite } from "./verifiers.ts";

export type ListedCredential = Credential & { readonly verifier: string };

export async function credentialsOf(
  site: VerifierSite,
  approver: string,
): Promise<ListedCredential[]> {
  const lists = PROOFS.map(async (definition) => {
    const list = await definition.enrolment?.list(verifierContext(definition, site), approver);
    const isOff = !site.practice && !definition.isSetUp(site.config);
    const problem = `${definition.title} is off: ${definition.howToSetUp}.`;
    return (list ?? []).map((each) => ({
      verifier: definition.id,
      ...each,
      ...(isOff && { problem }),
    }));
  });
  return (await Promise.all(lists)).flat();
}

/** Call it before a credential goes, so that the loss of the last one lets no stranger's proof in. */
export async function keepEnrolled(site: VerifierSite, approver: string): Promise<void> {
  if (!(await site.store.enrolments({ practice: !!site.practice })).has(approver)) return;
  await verifierContext(ONCE_ENROLLED, site).store.write({
    values: { [enrolmentKey(approver)]: "" },
  });
}

/** Makes them as one who never enrolled. Resolves with whether `keepEnrolled` had held them. */
export function forgetEnrolled(site: VerifierSite, approver: string): Promise<boolean> {
  const { store } = verifierContext(ONCE_ENROLLED, site);
  return store.write({ values: {}, consume: enrolmentKey(approver), approver });
}

/** Or a former approver's credentials would count for whoever next has that name. Only the active gate may call this. */
export async function endEnrolmentsOfRemoved(site: VerifierSite): Promise<void> {
  const enrolled = await site.store.enrolments({ practice: !!site.practice });
  for (const [approver, verifiers] of enrolled) {
    const isBare = verifiers.size === 1 && verifiers.has(ONCE_ENROLLED.id);
    if (isBare || Object.hasOwn(site.config.approvers, approver)) continue;
    await keepEnrolled(site, approver);
    for (const definition of PROOFS)
      await definition.enrolment?.remove(verifierContext(definition, site), approver);
  }
}

/**
 * A line for each approver: what counts as their proof.
 * @param command What a person types to enrol that approver, before any flag.
 */
export async function checkEnrolments(
  site: VerifierSite,
  command: (approver: string) => string,
): Promise<(Finding & { approver: string })[]> {
  const { config } = site;
  const proofs = configuredVerifiers(config, PROOFS);
  const [preferred] = proofs;
  if (!preferred) return [];
  const enrolments = await site.store.enrolments({ practice: false });
  const check = async (approver: string): Promise<Finding[]> => {
    const name = `Approver ${approver}`;
    const run = (definition = preferred): string =>
      `Run: ${command(approver)}${flagFor(definition)}`;
    const credentials = await credentialsOf(site, approver);
    const usable = credentials.filter(({ problem }) => problem === undefined);
    const problems = new Set(credentials.flatMap(({ problem }) => problem ?? []));
    const faults = [...problems].map((problem) =>
      usable.length > 0 ? warning(name, problem) : failed(name, `${problem} ${run()}`),
    );
    if (usable.length > 0) {
      const titles = proofs.filter(({ id }) => usable.some(({ verifier }) => verifier === id));
      const own = titles.map(({ title }) => title).join(" or ");
      return [ok(name, `Enrolled: only their own ${own} counts.`), ...faults];
    }
    if (faults.length > 0) return faults;
    const isOpen =
      !enrolments.has(approver) && proofs.some(({ needsEnrolment }) => !needsEnrolment);
    const needsTwo = config.rules.some(
      ({ action, confirmations = 1, approvers }) =>
        action.startsWith("verify") &&
        confirmations > 1 &&
        mayAllow([approver], approvers).length > 0,
    );
    const unable = needsTwo ? ", and they cannot be one of two approvers" : "";
    const effect = isOpen
      ? `any verified human's proof counts for them${unable}`
      : "they cannot allow a call that takes a proof";
    return [warning(name, `${approver} has not enrolled, so ${effect}. ${run()}`)];
  };
  const findings = Object.keys(config.approvers).map(async (approver) =>
    (await check(approver)).map((finding) => ({ ...finding, approver })),
  );
  return (await Promise.all(findings)).flat();
}

/** With no flag, `enroll` means the proof that anyone could otherwise give. */
function flagFor({ id, needsEnrolment }: VerifierDefinition): string {
  return needsEnrolment ? ` --${id}` : "";
}
