export const HOST_KINDS = ["claude-code", "codex", "openclaw", "mcp", "shell"] as const;
export type HostKind = (typeof HOST_KINDS)[number];

interface Tools {
  /** `exec` is also what `countersign run` asks for. */
  readonly shell?: readonly string[];
  /** Tools that read files, under each argument in which they name them. */
  readonly readers?: Readonly<Record<string, readonly string[]>>;
  /** They touch nothing outside the agent's own conversation. */
  readonly internal?: readonly string[];
  readonly about?: string;
}

const TOOLS: Record<HostKind, Tools> = {
  "claude-code": {
    shell: ["Bash", "exec"],
    readers: { file_path: ["Read"], path: ["Glob", "Grep"], glob: ["Grep"] },
    internal: [
      "AskUserQuestion",
      "EnterPlanMode",
      "TaskCreate",
      "TaskGet",
      "TaskList",
      "TaskUpdate",
      "TodoWrite",
      "ToolSearch",
    ],
    about: "Claude Code's tools for reading, for asking you, and for its own task list.",
  },
  codex: {
    shell: ["Bash", "exec"],
    readers: { path: ["view_image"] },
    internal: ["request_user_input", "update_plan"],
    about: "Codex's tools for viewing an image, for asking you, and for its own plan.",
  },
  openclaw: {
    shell: ["exec"],
    readers: { path: ["read", "memory_get"], file_path: ["read"] },
    internal: ["memory_search"],
    about: "OpenClaw's tools for reading.",
  },
  mcp: {
    readers: {
      path: [
        "read_file",
        "read_text_file",
        "read_media_file",
        "list_directory",
        "list_directory_with_sizes",
        "directory_tree",
        "search_files",
        "get_file_info",
      ],
      paths: ["read_multiple_files"],
    },
    internal: ["list_allowed_directories"],
    about: "The filesystem MCP server's tools for reading. Add your own server's here.",
  },
  shell: { shell: ["exec"] },
};

const SECRET = String.raw`(?i).*(\.ssh|\.aws|\.env|secret|credential|state/countersign).*`;

/** No character here means anything to a shell, and no flag of these programs runs or writes. */
const READING_COMMANDS = [
  String.raw`(pwd|ls|cat|head|tail|wc|nl|grep)( [\w./-]+)*`,
  String.raw`git (status|diff|log)( --(short|stat|oneline|cached))*`,
  String.raw`rg( -[nil]| --files| [\w./][\w./-]*| "[\w.][\w. -]*")*`,
  String.raw`sed -n (\d+,\d+p|'\d+,\d+p') [\w./][\w./-]*`,
];

/** Rules under which reading needs no card, as TOML. `strictest` is for what looks like a secret. */
export function starterRules(hosts: readonly HostKind[], strictest: string): string {
  const tools = hosts.map((host) => TOOLS[host]);
  const shells = [...new Set(tools.flatMap(({ shell }) => shell ?? []))];
  const named = new Map<string, string[]>(shells.length > 0 ? [["command", shells]] : []);
  for (const [name, readers] of tools.flatMap(({ readers = {} }) => Object.entries(readers))) {
    named.set(name, [...(named.get(name) ?? []), ...readers]);
  }

  const guards = [...named].map(([name, tool]) => rule(tool, strictest, name, SECRET));
  const blocks = [
    "# A path that looks like a secret's gets a card even to read. This catches slips,\n" +
      `# not an agent that is set on getting there.\n${guards.join("\n\n")}`,
    ...tools.flatMap(({ readers = {}, internal = [], about }) => {
      const names = new Set([...Object.values(readers).flat(), ...internal]);
      return names.size > 0 ? `# ${about}\n${rule([...names], "skip")}` : [];
    }),
  ];
  if (shells.length > 0) {
    const skips = READING_COMMANDS.map((pattern) => rule(shells, "skip", "command", pattern));
    blocks.push(
      "# Commands that only read. A pattern must match the whole command. Never use .* or \\s\n" +
        `# in a skip rule: 'ls .*' also matches "ls x; rm -rf ~".\n${skips.join("\n\n")}`,
    );
  }
  return blocks.join("\n\n");
}

function rule(tools: readonly string[], then: string, argument?: string, pattern = ""): string {
  const quote = pattern.includes("'") ? "'''" : "'";
  const names = tools.map((name) => `"${name}"`);
  const list = names.length > 4 ? `[\n  ${names.join(",\n  ")},\n]` : `[${names.join(", ")}]`;
  return [
    "[[rules]]",
    `tool = ${names.length === 1 ? names.join() : list}`,
    ...(argument === undefined ? [] : [`args = { ${argument} = ${quote}${pattern}${quote} }`]),
    `then = "${then}"`,
  ].join("\n");
}
