import {
  digestOf,
  isJsonObject,
  type JsonObject,
  type ToolCall,
  type Workspace,
} from "@countersign/call";
import type { Access } from "../paths/access.ts";
import { expandBraces } from "../paths/wildcard.ts";
import { homeWord } from "../shell/expand.ts";
import { type Budget, LIMITS, readShell } from "../shell/script.ts";
import { type Location, StepDraft } from "../step-draft.ts";
import { type Effect, type Step, WEB_SEARCH } from "../step.ts";
import { exact, type Word } from "../word.ts";
import { globsIn, type ToolUse } from "./tool.ts";

/** Collects the steps of one call of a tool that is no shell, or that hands its command to one. */
export class ToolReader implements ToolUse {
  readonly steps: Step[] = [];
  readonly args: JsonObject;
  readonly #call: ToolCall & Workspace;
  readonly #location: Location;
  readonly #budget: Budget | undefined;
  #digest: string | undefined;

  constructor(call: ToolCall & Workspace, location: Location, budget: Budget | undefined) {
    this.#budget = budget;
    this.args = call.args;
    this.#call = call;
    this.#location = location;
  }

  does(...effects: Effect[]): void {
    this.step("", (draft) => draft.does(...effects));
  }

  accesses(access: Access, path: unknown, as?: Effect): void {
    if (typeof path !== "string" || path.trim() === "") return this.unread("it names no path");
    if (this.steps.length === LIMITS.steps) this.unread(`it has over ${LIMITS.steps} steps`);
    if (this.steps.length > LIMITS.steps) return;
    this.step(path, (draft) => {
      for (const word of this.#spellingsOf(path)) draft.accesses(access, word, as);
      for (const target of this.#linksOf(path)) draft.accesses(access, target);
    });
  }

  accessesMatches(access: Access, folder: unknown, glob: unknown): void {
    if (
      typeof folder !== "string" ||
      typeof glob !== "string" ||
      glob.length >= 1024 ||
      !expandBraces(glob)
    )
      return this.unread("its pattern is none that we can read");
    this.step(folder, (draft) => {
      const picks = globsIn(glob);
      for (const root of [...this.#spellingsOf(folder), ...this.#linksOf(folder)]) {
        draft.accesses(access, root);
        for (const pick of picks) {
          const text = /^[/~]/.test(pick) ? this.#withHome(pick).text : `${root.text}/${pick}`;
          const word: Word = { text, kind: root.kind === "unknown" ? "unknown" : "glob" };
          // The folder stands for what the glob picks, unless the glob leaves it or aims at credentials.
          if (/^[/~]|\.\./.test(pick)) draft.accesses(access, word);
          else if (access !== "walk")
            draft.flagsCredentials({ ...word, text: text.replaceAll("**", "*") });
        }
      }
    });
  }

  moves(source: unknown, destination: unknown): void {
    const isKept =
      typeof destination === "string" &&
      !new StepDraft(this.#location).isDisposable(this.#withHome(destination));
    // What lies in a temp folder, or among build output, is then removed with no card.
    this.accesses(isKept ? "write" : "delete", source);
    this.accesses("read", source);
    this.accesses("write", destination);
  }

  fetches(url: unknown): void {
    if (typeof url !== "string") return this.unread("it names no address");
    this.step(url, (draft) => draft.fetches(exact(url.trim())));
  }

  searchesWeb(): void {
    this.step("", (draft) => draft.fetchesFrom(WEB_SEARCH));
  }

  runsShell(command: unknown, variables: unknown = {}): void {
    const given = Object.entries(isJsonObject(variables) ? variables : {});
    if (typeof command !== "string") return this.unread("its command is not text");
    if (!isJsonObject(variables) || given.some(([, value]) => typeof value !== "string")) {
      this.unread("its variables are not text");
    }
    const prefixes = given.flatMap(([name, value]) =>
      typeof value === "string" ? { name, value: exact(value) } : [],
    );
    this.steps.push(...readShell(command, this.#location, prefixes, this.#budget));
  }

  runsCode(): void {
    this.step("", (draft) => draft.runsCode());
  }

  unread(why: string): void {
    this.step("", (draft) => draft.unread(why));
  }

  /** Adds one step, which trust covers for the same arguments unless it is an edit or a fetch. */
  step(subject: string, describe: (draft: StepDraft) => void, sources?: Step["sources"]): void {
    const { tool } = this.#call;
    const draft = new StepDraft(this.#location);
    describe(draft);
    this.#digest ??= digestOf(this.#call);
    const step = { text: `${tool} ${subject}`.trim(), commands: [], sources };
    this.steps.push(draft.finish(step, { kind: "call", text: tool, identity: this.#digest }));
  }

  /** Some hosts trim a path, or drop a leading `@`, so each spelling is judged. */
  #spellingsOf(path: string): Word[] {
    const bare = path.trim().replace(/^@/, "");
    const isOdd = /^file:|^["']|<\/arg_value>/i.test(bare);
    const words = [...new Set([path, bare])].map((text) => this.#withHome(text));
    return isOdd ? [...words, { text: bare.replace(/^file:\/*/i, "/"), kind: "unknown" }] : words;
  }

  #withHome(path: string): Word {
    if (!path.startsWith("~")) return exact(path);
    const [, user = "", rest = ""] = /^~([^/]*)(.*)$/s.exec(path) ?? [];
    const home = homeWord(user === "" ? this.#location.roots.home : undefined);
    return { ...home, text: home.text + rest };
  }

  #linksOf(path: string): Word[] {
    const { links = {} } = this.#call;
    const target = Object.hasOwn(links, path) ? links[path] : undefined;
    return target === undefined ? [] : [exact(target)];
  }
}
