// Turns each line of any of the formats into the asks that a gate would have been sent.
import { homedir } from "node:os";
import { isJsonObject, type Json, type JsonObject } from "@countersign/call";
import { withCwd } from "@countersign/client";
import { ASK_FIELDS, withInertMasks } from "@countersign/gate";
import { toAsk } from "@countersign/hooks";
import { ClaudeCodeReader } from "./claude-code.ts";
import { CodexReader } from "./codex.ts";
import { type Problem, readLines } from "./lines.ts";
import { textOf, type TranscriptCall } from "./transcript.ts";

export interface Place {
  readonly file: string;
  readonly line: number;
}

export interface RecordedCall extends Place {
  /** Not yet checked. */
  readonly ask: object;
  readonly host: string;
  /** In milliseconds. A call with no time has that of the one before it in its file, or 0. */
  readonly at: number;
  /** The history's own count, which orders calls of the same millisecond. */
  readonly seq?: number | undefined;
  /** The agent's id for the call, which the transcript of a resumed session repeats. */
  readonly callId?: string | undefined;
}

export interface Overrides {
  readonly host?: string | undefined;
  readonly agent?: string | undefined;
  /** For transcripts, which do not record it. */
  readonly home?: string | undefined;
}

const CUT = "The history kept only the start of this call, so it cannot be judged again.";
const HOME_FOLDER = /^(?:\/(?:home|Users|var\/home)\/[^/]+|\/root)(?=\/|$)/;
/** As seconds this is the year 5138, and as milliseconds 1973. */
const MOST_SECONDS = 1e11;
/** Either number may be the month, and `Date.parse` would guess. */
const AMBIGUOUS_DATE = /^\s*\d\d?[./-]\d\d?[./-]/;

export class RecordReader {
  readonly #overrides: Overrides;
  readonly #claudeCode = new ClaudeCodeReader();

  constructor(overrides: Overrides = {}) {
    this.#overrides = overrides;
  }

  async *read(file: string): AsyncGenerator<RecordedCall | (Place & Problem)> {
    const codex = new CodexReader(file);
    let at = 0;
    for await (const found of readLines(file)) {
      const place = { file, line: found.line };
      if ("problem" in found) {
        yield { ...place, problem: found.problem };
        continue;
      }
      const { fields } = found;
      const { type, payload, kind, seq } = fields;
      const time = timeOf(fields["at"] ?? fields["timestamp"]);
      if (time === undefined && fields["at"]) {
        const problem = "at must be Unix seconds, or a time such as 2026-01-31T09:00Z.";
        yield { ...place, problem };
        continue;
      }
      at = time ?? at;
      // Each line of a transcript has a type, and an ask has none.
      if ("tool" in fields || typeof type !== "string") {
        if (kind === "note" && !("tool" in fields)) continue;
        if (kind === "ask" && "cut" in fields) {
          yield { ...place, problem: CUT };
          continue;
        }
        const ask = kind === "ask" ? withInertMasks(askIn(fields)) : askIn(fields);
        const call = this.#overridden(ask, textOf(fields["host"]));
        yield { ...place, ...call, at, seq: kind === "ask" ? Number(seq) : undefined };
        continue;
      }
      const calls = isJsonObject(payload)
        ? codex.read(type, payload)
        : this.#claudeCode.read(fields, file);
      for (const call of calls) {
        if ("problem" in call) yield { ...place, ...call };
        else
          yield { ...place, ...this.#overridden(await this.#askOf(call)), at, callId: call.callId };
      }
    }
  }

  #overridden(ask: object, ownHost?: string): Pick<RecordedCall, "ask" | "host"> {
    const { host = ownHost ?? "local", agent } = this.#overrides;
    return { host, ask: agent ? { ...ask, agent } : ask };
  }

  #askOf({ agent, project, ...call }: TranscriptCall): Promise<object> {
    const home = this.#overrides.home ?? HOME_FOLDER.exec(project ?? call.cwd)?.[0] ?? homedir();
    const unrecorded = { transcript: undefined, run: undefined, parentCallId: undefined };
    return toAsk(
      agent,
      { kind: "tool", ...call, ...unrecorded, reviewOnly: false },
      { project, home },
    );
  }
}

function askIn(fields: JsonObject): object {
  const ask = Object.fromEntries(
    Object.entries(fields).filter(([key]) => ASK_FIELDS.includes(key)),
  );
  const [args, cwd] = [fields["args"], textOf(fields["cwd"])];
  const lacksCwd = cwd !== undefined && isJsonObject(args) && args["cwd"] !== cwd;
  return lacksCwd ? { ...ask, args: withCwd(args, cwd) } : ask;
}

/** Unix seconds, milliseconds, or a date as text. */
function timeOf(given: Json | undefined): number | undefined {
  if (AMBIGUOUS_DATE.test(textOf(given) ?? "")) return undefined;
  const number = typeof given === "number" ? given : Number(textOf(given));
  const time = Number.isNaN(number)
    ? Date.parse(textOf(given) ?? "")
    : number * (number < MOST_SECONDS ? 1000 : 1);
  return Number.isFinite(time) ? time : undefined;
}
