/**
 * A failure that someone can act on. Programs match `code`; people read `message`, which names the
 * cause and the fix and never holds a secret.
 */
export class CountersignError extends Error {
  override readonly name: string = "CountersignError";
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** The message alone: whole error objects from SDKs can carry credentials. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
