import { log, password, select, text } from "@clack/prompts";
import { asPasted, CountersignError, messageOf } from "@countersign/call";
import { reveal } from "@countersign/renderer-sdk";

interface Question {
  readonly message: string;
  /** The flag or the variable that answers it in advance. */
  readonly source: string;
  readonly given: string | undefined;
  readonly secret?: boolean;
  readonly placeholder?: string;
}

/** Questions at a terminal. When not interactive, flags and variables are the only answers. */
export class Prompter {
  readonly isInteractive: boolean;
  /** The last answer, by source. One given in advance is tried once; then the person is asked. */
  readonly #earlier = new Map<string, string>();

  constructor(isInteractive: boolean) {
    this.isInteractive = isInteractive;
  }

  /** At a terminal the default is the first of `options`. Otherwise the answer is `fallback`. */
  async choose<Value extends string>(
    message: string,
    options: Record<Value, readonly [label: string, hint?: string]>,
    fallback: NoInfer<Value>,
  ): Promise<Value> {
    if (!this.isInteractive) return fallback;
    const choices = Object.entries<readonly [string, string?]>(options).map(
      ([value, [label, hint]]) => ({ value, label, ...(hint && { hint }) }),
    );
    return unlessCancelled(await select({ message, options: choices })) as Value;
  }

  /** @throws {CountersignError} NO_ANSWER, CANCELLED */
  async ask({ message, source, given, secret, placeholder = "" }: Question): Promise<string> {
    const earlier = this.#earlier.get(source);
    let answer = earlier === undefined ? asPasted(given ?? "") : "";
    if (answer && secret && this.isInteractive) this.say("info", `Using ${source}.`);
    if (!answer && !this.isInteractive) {
      throw new CountersignError(
        "NO_ANSWER",
        `${source} is missing: ${message.charAt(0).toLowerCase()}${message.slice(1)}. Give it, or run \`countersign init\` in a terminal.`,
      );
    }
    const validate = (typed = ""): string | undefined =>
      asPasted(typed) ? undefined : "Type or paste it, or press Ctrl-C to leave.";
    answer ||= asPasted(
      unlessCancelled(
        await (secret
          ? password({ message, validate })
          : text({ message, validate, placeholder, initialValue: earlier ?? "" })),
      ),
    );
    this.#earlier.set(source, answer);
    return answer;
  }

  /** Repeats a step that asks and checks, until it passes. When not interactive, it tries once. */
  async retryUntilValid<Result>(step: () => Promise<Result>): Promise<Result> {
    for (;;) {
      try {
        return await step();
      } catch (error) {
        if (
          !this.isInteractive ||
          !(error instanceof CountersignError) ||
          error.code === "CANCELLED"
        ) {
          throw error;
        }
        // A running gate's advice, to set a variable and restart, is no use at a prompt.
        this.say("error", messageOf(error).replace(/,? (and |then )?set [A-Z]+_[A-Z_]+\b.*/, "."));
      }
    }
  }

  say(level: "info" | "success" | "warn" | "error", message: string): void {
    if (this.isInteractive) log[level](reveal(message));
    else console.log(reveal(message));
  }
}

function unlessCancelled(answer: string | symbol): string {
  if (typeof answer === "string") return answer;
  throw new CountersignError("CANCELLED", "Stopped. Nothing was written.");
}
