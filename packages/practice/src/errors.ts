/** A scan that could not be made. The message is for the person, and never holds the link. */
export class PracticeError extends Error {
  override readonly name = "PracticeError";
  readonly code: "NOT_A_PRACTICE_LINK" | "CHALLENGE_GONE";

  constructor(code: PracticeError["code"], message: string) {
    super(message);
    this.code = code;
  }
}
