import { CountersignError, messageOf } from "@countersign/call";
import { DEFAULT_TIMEOUT_SECONDS, type HookHost, MAX_TIMEOUT_SECONDS, parseHost } from "./hosts.ts";

export interface HookFlags {
  readonly host: HookHost;
  readonly state: string | undefined;
  readonly practice: boolean;
  /** When the host gives up on the hook. */
  readonly timeoutSeconds: number;
}

/**
 * Reads the words after `hook`.
 * @throws {CountersignError} INVALID_FLAGS
 */
export function parseFlags(args: readonly string[]): HookFlags {
  try {
    const { values, positionals } = process.getBuiltinModule("node:util").parseArgs({
      args,
      allowPositionals: true,
      options: {
        // Every command takes it. The rules are the gate's, so a host has no use for it.
        config: { type: "string" },
        state: { type: "string" },
        practice: { type: "boolean", default: false },
        timeout: { type: "string", default: String(DEFAULT_TIMEOUT_SECONDS) },
      },
    });
    const timeoutSeconds = Number(values.timeout);
    if (!(timeoutSeconds >= 2 && timeoutSeconds <= MAX_TIMEOUT_SECONDS)) {
      throw new Error(`--timeout takes from 2 to ${MAX_TIMEOUT_SECONDS} seconds.`);
    }
    const host = parseHost(positionals.join(" "));
    return { host, state: values.state, practice: values.practice, timeoutSeconds };
  } catch (error) {
    const [problem] = messageOf(error).split(/\.(?: |$)/);
    throw new CountersignError(
      "INVALID_FLAGS",
      `The hook's command is wrong (${problem}). Run \`countersign install\` again.`,
    );
  }
}
