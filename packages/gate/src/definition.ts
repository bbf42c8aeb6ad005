// All that the server and its commands know of a verifier.
import type { Finding, Flag, Prompter, Secrets } from "@countersign/call/setup";
import type { z } from "zod";
import type { Approval } from "./approval.ts";
import type { Verifier, VerifierStore } from "./verifier.ts";

/**
 * A kind of proof that the config turns on. Reading a config loads every definition, so one imports
 * its library only inside its methods.
 */
export interface VerifierDefinition<Config = object> extends Omit<Verifier, "verify"> {
  /** As it stands in a sentence, such as `World ID`. */
  readonly title: string;
  /** Names its lines in `doctor`. */
  readonly heading: string;
  /** Its keys at the top of the config. */
  readonly keys: { readonly [Key in keyof Config]-?: z.ZodType<Config[Key]> };
  /** Each secret's variable, and the path of the config key that names a file in its place. */
  readonly secrets?: Readonly<Record<string, readonly string[]>>;
  /** Ends a complaint that it is off, such as `add [passkeys]`. */
  readonly howToSetUp: string;
  isSetUp(config: Config): boolean;
  /** Resolves with nothing where it is off. In practice mode only a simulated one opens. */
  open(context: VerifierContext<Config>, gate: RunningGate): Promise<OpenedVerifier | undefined>;
  /** For `status` and `doctor`, where it is set up. Only when `thorough` may it call a service. */
  check(context: VerifierContext<Config>, thorough: boolean): Promise<Finding[]>;
  readonly trial?: Trial<Config>;
  readonly enrolment?: Enrolment<Config>;
  readonly init?: VerifierInit;
}

/** `fetch` serves every path under `/ID/`. Those take no token, so it must check who calls. */
export type OpenedVerifier = Verifier & { fetch?(request: Request): Promise<Response> };

export interface VerifierContext<Config> {
  readonly config: Config;
  readonly secrets: Secrets;
  readonly store: VerifierStore;
  /** The gate's `public_url`, with no slash at its end. */
  readonly publicUrl: string | undefined;
  /** Where the gate listens. A port that it picks itself is known only once it does. */
  readonly address: () => { readonly host: string; readonly port: number };
  /** In practice mode, the settings of the services that stand in for the real ones. */
  readonly practice: object | undefined;
}

/** What a verifier with a page of its own may know of the gate. It can decide nothing by this. */
export interface RunningGate {
  readonly locale: "en" | "zh-CN";
  isApprover(name: string): boolean;
  findPending(id: string): Approval | undefined;
  warn(fields: object, message: string): void;
}

/** For `doctor --ID`: one whole proof, made with the operator's own device. It allows and stores nothing. */
export interface Trial<Config> {
  /** The flag's help. */
  readonly description: string;
  /** Rejects where the proof cannot begin. */
  run(
    context: Pick<VerifierContext<Config>, "config" | "secrets" | "practice">,
    terminal: TrialTerminal,
  ): Promise<TrialResult>;
}

export interface TrialTerminal {
  /** Shows lines that hold a secret. */
  readonly show: (lines: readonly string[]) => void;
  /** Prints a line of progress. */
  readonly print: (line: string) => void;
}

export interface TrialResult {
  readonly finding: Omit<Finding, "name">;
  /** What was printed, as data for `--json`. */
  readonly steps: readonly object[];
}

/** Ties approvers to credentials of their own, under the keys that `enrolmentKey` gives. */
export interface Enrolment<Config> {
  list(context: VerifierContext<Config>, approver: string): Promise<Credential[]>;
  add(context: VerifierContext<Config>, request: EnrolRequest): Promise<Enrolled>;
  /** Removes the credential with that id, or all of theirs, with any link for another. False where there was none. */
  remove(context: VerifierContext<Config>, approver: string, id?: string): Promise<boolean>;
}

export interface Credential {
  /** Short, and no secret. */
  readonly id: string;
  readonly label?: string | undefined;
  readonly createdAt?: number | undefined;
  /** A JWK, by which a service checks its signature in a receipt. */
  readonly publicKey?: object | undefined;
  /** Why it can prove nothing now. */
  readonly problem?: string | undefined;
}

export interface EnrolRequest {
  readonly approver: string;
  readonly replace: boolean;
  /** Shows lines that hold a secret, while the enrolment waits for a phone. */
  readonly show: (lines: readonly string[]) => void;
}

export interface Enrolled {
  readonly outcome: "enrolled" | "replaced" | "invited";
  readonly message: string;
  /** Where the approver finishes an `invited` enrolment. It is a secret. */
  readonly link?: string | undefined;
}

export interface VerifierInit {
  /** As `init` offers it, and what it needs. */
  readonly choice: readonly [label: string, hint: string];
  /** By name, without the dashes. Any of them chooses this verifier. One with no `value` is a switch. */
  readonly flags: Readonly<Record<string, Pick<Flag, "description"> & Partial<Flag>>>;
  /** Resolves with its table. Each secret stands under the key that is to name its file. */
  ask(
    prompter: Prompter,
    flags: Readonly<Record<string, string | undefined>>,
  ): Promise<{
    readonly name: string;
    readonly values: Readonly<Record<string, string>>;
    readonly secrets: Readonly<Record<string, string>>;
  }>;
  /** What to do once the gate runs, and the commands for it, without the program's name. */
  readonly nextStep: (approver: string) => {
    readonly title: string;
    readonly commands: readonly string[];
  };
}
