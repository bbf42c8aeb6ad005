import { quote } from "shlex";
import { manualPath } from "../manual.ts";
import type { Plan } from "./plan.ts";
import type { HostKind } from "./starter-rules.ts";

/** The places that `init` was told, which each later command must be told too. */
export interface GivenPlaces {
  readonly config: string | undefined;
  readonly state: string | undefined;
}

const SECOND = "In a second terminal in this folder";

/** The commands from here to a first approval, ready to paste. */
export function nextSteps(plan: Plan, { config, state }: GivenPlaces, isRunning: boolean): string {
  const inClone = process.env["npm_lifecycle_event"] === "start";
  const self = inClone ? "npm start --" : "countersign";
  // An MCP client starts it in another folder, and would choke on npm's banner.
  const anywhere = inClone ? process.argv.slice(0, 2).map(quote).join(" ") : self;
  const stateFlag = state === undefined ? "" : ` --state ${quote(state)}`;
  const configFlag = config === undefined ? "" : ` --config ${quote(config)}`;
  const asOperator = (words: string): string => `${self} ${words}${configFlag}${stateFlag}`;
  const asHost = (words: string, rest = ""): string => `${self} ${words}${stateFlag}${rest}`;
  const toGate: Record<HostKind, string | undefined> = {
    "claude-code": asHost("install claude-code"),
    codex: asHost("install codex"),
    openclaw: `# Install the OpenClaw plugin: see ${manualPath("openclaw.md")}`,
    mcp: `${anywhere} mcp${stateFlag} -- SERVER…   # in the MCP client's config: see ${manualPath("mcp.md")}`,
    shell: undefined,
  };

  const steps: Record<string, (string | false | undefined)[]> = {
    [isRunning ? "Stop the gate that is running now, and start this one" : "Start the gate"]: [
      asOperator("serve"),
    ],
    // After the start, because `doctor` fails while no gate answers.
    [`${SECOND}, check World ID with your phone, and bind it to you`]: [
      plan.world && asOperator("doctor --world"),
      plan.world && asOperator(`enroll ${plan.approver}`),
    ],
    [`${plan.world ? "Then" : `${SECOND},`} ${plan.channel ? "" : "open the web chat and "}get your first card`]:
      [!plan.channel && asOperator("tokens link"), asHost("run", " -- echo hello")],
    "Put your agent behind the gate": plan.hosts.map((host) => toGate[host]),
  };
  return Object.entries(steps)
    .map(([title, commands]) => [title, commands.filter(Boolean)] as const)
    .filter(([, commands]) => commands.length > 0)
    .map(([title, commands], index) => `${index + 1}. ${title}:\n     ${commands.join("\n     ")}`)
    .join("\n");
}
