import { CountersignError } from "@countersign/call";
import type { Token, Tokens } from "@countersign/gate";
import type { Config } from "./config/schema.ts";

export const SIGN_IN_MINUTES = 30;

/** Authenticates tokens. A revoked token or a removed approver stops working at once. */
export class Access {
  readonly #tokens: Tokens;
  readonly #config: () => Config;
  readonly #practice: boolean;
  #unfinishedRemoval: Config | undefined;

  constructor(tokens: Tokens, config: () => Config, practice: boolean) {
    this.#tokens = tokens;
    this.#config = config;
    this.#practice = practice;
  }

  /**
   * A host's or an approver's token. Takes an `Authorization` header, or what `credentialsOf` gives.
   * @throws {CountersignError} FORBIDDEN for a metrics token, so that no route takes one by mistake
   */
  async bearerOf(header: string | null | undefined): Promise<Token | undefined> {
    const token = await this.anyBearerOf(header);
    if (token?.role !== "metrics") return token;
    throw new CountersignError(
      "FORBIDDEN",
      "That is a metrics token, which reads /metrics and nothing else. Make a host's or an approver's with `countersign tokens add`.",
    );
  }

  /** Of any role, `metrics` included. */
  async anyBearerOf(header: string | null | undefined): Promise<Token | undefined> {
    const token = await this.#find(secretIn(header));
    return token?.kind === "sign-in" ? undefined : token;
  }

  async nameOf(
    role: Token["role"],
    header: string | null | undefined,
  ): Promise<string | undefined> {
    const token = await this.anyBearerOf(header);
    return token?.role === role ? token.name : undefined;
  }

  /** Exchanges a sign-in code for a browser's token, which replaces the one in `header`. */
  async signIn(
    code: string,
    header: string | null | undefined,
    label?: string,
  ): Promise<{ token: string; approver: string } | undefined> {
    const found = await this.#find(code);
    if (found?.kind !== "sign-in" || !(await this.#tokens.remove(code))) return undefined;
    const { role, name } = found;
    await this.signOut(header);
    const token = await this.#tokens.add({
      role,
      name,
      kind: "browser",
      practice: this.#practice,
      label,
    });
    if (await this.#find(token)) return { approver: name, token };
    // A reload has removed the approver meanwhile, and did not see this token.
    await this.#tokens.remove(token);
    return undefined;
  }

  /**
   * Deletes the tokens of approvers who are no longer in the config, or adding a name again would
   * bring its old tokens back. Only the active gate may call this.
   */
  async endTokensOfRemoved(config: Config): Promise<void> {
    this.#unfinishedRemoval = config;
    await this.#tokens.keepApprovers(Object.keys(config.approvers), { practice: this.#practice });
    this.#unfinishedRemoval = undefined;
  }

  /** Finishes a removal that the store failed to take, before the next config can undo it. */
  async retryTokenRemoval(next: Config): Promise<void> {
    const last = this.#unfinishedRemoval;
    if (last && Object.keys(next.approvers).some((name) => !Object.hasOwn(last.approvers, name)))
      await this.endTokensOfRemoved(last);
  }

  /** Ends only a token that a sign-in made. */
  async signOut(header: string | null | undefined): Promise<void> {
    const secret = secretIn(header);
    if ((await this.#tokens.find(secret))?.kind === "browser") await this.#tokens.remove(secret);
  }

  /** The id of the sign-in whose token this is. */
  async signInOf(header: string | null | undefined): Promise<string | undefined> {
    const isBrowser = (await this.anyBearerOf(header))?.kind === "browser";
    return isBrowser ? this.#tokens.signInId(secretIn(header)) : undefined;
  }

  /** Those that this gate would accept, newest first. */
  async signIns(approver: string): ReturnType<Tokens["signIns"]> {
    if (!Object.hasOwn(this.#config().approvers, approver)) return [];
    const all = await this.#tokens.signIns(approver);
    return all.filter(({ practice }) => this.#practice || !practice);
  }

  /** False where that approver has no such sign-in. */
  endSignIn(approver: string, id: string): Promise<boolean> {
    return this.#tokens.endSignIn(approver, id);
  }

  async #find(secret: string): Promise<Token | undefined> {
    const token = await this.#tokens.find(secret);
    if (!token || (token.practice && !this.#practice)) return undefined;
    return token.role !== "approver" || Object.hasOwn(this.#config().approvers, token.name)
      ? token
      : undefined;
  }
}

/** The code is in the fragment, which no server, proxy log or link preview sees. */
export async function signInLink(
  tokens: Tokens,
  url: string,
  name: string,
  practice = false,
): Promise<string> {
  const expiresAt = Date.now() + SIGN_IN_MINUTES * 60_000;
  return `${url}/#sign-in=${await tokens.add({ role: "approver", name, kind: "sign-in", practice, expiresAt })}`;
}

/** A proxy with Basic auth needs `Authorization` for itself, so a token may come in its own header. */
export function credentialsOf(headers: Headers): string | null {
  const token = headers.get("countersign-token");
  return token ? `Bearer ${token}` : headers.get("authorization");
}

function secretIn(header: string | null | undefined): string {
  return /^\s*bearer\s+(\S+)\s*$/i.exec(header ?? "")?.[1] ?? "";
}
