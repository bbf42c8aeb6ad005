import type { Plan, Section } from "./plan.ts";
import { starterRules } from "./starter-rules.ts";

const WITHOUT_WORLD = `# To take a World ID proof in place of a tap: fill this in, put the signing key in the
# file (chmod 600), set otherwise = "verify", and change every other "tap" to "verify-once".
# See docs/world.md.
# [world]
# app_id = "app_…"
# rp_id = "rp_…"
# signing_key_file = "/path/to/world-signing-key"`;

/** The text of a first config. `fileOf` says where a section's secret is kept. */
export function configText(plan: Plan, fileOf: (section: Section) => string): string {
  const { hosts, approver, world, channel } = plan;
  const table = (section: Section): string =>
    [
      `[${section.name}]`,
      ...Object.entries({ ...section.values, [section.secret.key]: fileOf(section) }).flatMap(
        ([key, value]) => (value === undefined ? [] : `${key} = ${JSON.stringify(value)}`),
      ),
    ].join("\n");
  const name = /^[\w-]+$/.test(approver) ? approver : JSON.stringify(approver);

  const blocks = [
    `# Countersign's config. It holds no secret, and docs/config.md has every key.
# \`countersign --help\` says where that folder is.
# After an edit, run \`countersign doctor\` and restart the gate.`,

    `# What a call takes when no rule below matches it:
#   skip          nothing: it runs
#   tap           an approver's tap
#   verify        a World ID proof, which can also trust that tool for the session
#   verify-once   a World ID proof, every time
#   deny          it never runs
otherwise = "${world ? "verify" : "tap"}"`,

    `# A call that nobody answers in this time is blocked.
timeout_seconds = 600`,

    `# For agents on other machines, see docs/teams.md. Off loopback the gate needs an https
# public_url; or, on a network that encrypts by itself such as a VPN, allow_http = true.
# listen = "127.0.0.1:7433"
# public_url = "https://gate.example.org"`,

    `# Who may answer. Each approver can also use the web chat: \`countersign tokens link\`.
[approvers.${name}]${channel ? `\n${channel.name} = ${JSON.stringify(channel.user)}` : ""}`,

    ...(channel ? [`# Where the cards go.\n${table(channel)}`] : []),
    world ? table(world) : WITHOUT_WORLD,

    `# Rules. The first one that matches decides, so put your own here, above the rest.
# \`countersign explain -- git push\` shows which one that is.
# [[rules]]
# tool = ["Bash", "exec"]
# args = { command = '.*git push.*--force.*' }
# then = "deny"`,
    starterRules(hosts, world ? "verify-once" : "tap"),
  ];
  return `${blocks.join("\n\n")}\n`;
}
