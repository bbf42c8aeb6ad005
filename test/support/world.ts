import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";

/** Runs a command that shows a World ID challenge, and has `answer` act as the phone. */
export async function withPhone(box, args, answer, options) {
  const command = box.start(args, options);
  const link = () => /^http\S+\?t=wld\S+(?=\n)/m.exec(command.stderr + command.stdout)?.[0];
  await expect.poll(() => link() ?? command.child.exitCode).not.toBeNull();
  if (link()) await answer(link());
  return command.done;
}

/** Resolves with the cause, once the approval's latest attempt has failed and it is still pending. */
export async function failureOf(gate, id) {
  let approval;
  await expect
    .poll(async () => (approval = await gate.get(`/v1/approvals/${id}`)).attempts.at(-1)?.state)
    .not.toBe("active");
  expect(approval.outcome).toBe("pending");
  return approval.attempts.at(-1).cause;
}

/** The gate's log and every file of its state folder, as one text to search. */
export function allThatIsKept({ state, server }) {
  const files = readdirSync(state, { recursive: true, withFileTypes: true }).filter((each) =>
    each.isFile(),
  );
  const contents = files.map(({ parentPath, name }) =>
    readFileSync(join(parentPath, name), "latin1"),
  );
  return [server.stdout, server.stderr, ...contents].join("\n");
}

/** A config for a real gate, whose World is the stand-in that these settings describe. */
export function worldConfig({ appId, rpId, bridgeUrl, portalUrl }, more = "") {
  return `[world]
app_id = "${appId}"
rp_id = "${rpId}"
bridge_url = "${bridgeUrl}"
portal_url = "${portalUrl}"
${more}`;
}
