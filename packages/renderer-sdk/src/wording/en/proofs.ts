// Made on first use, because the first of them loads locale data, which would slow every start.
let disjunction: Intl.ListFormat | undefined;
let conjunction: Intl.ListFormat | undefined;
const or = (words: readonly string[]): string =>
  (disjunction ??= new Intl.ListFormat("en", { type: "disjunction" })).format(words);
const and = (words: readonly string[]): string =>
  (conjunction ??= new Intl.ListFormat("en-GB", { type: "conjunction" })).format(words);

/** How each verifier is spoken of, by its id. `other` stands for any that is not listed. */
const kinds = {
  world: {
    name: "World ID",
    noun: "World ID proof",
    heading: "Verify with World ID",
    enrolled: "Proved with their enrolled World ID.",
    enrolFlag: "",
  },
  passkey: {
    name: "passkey",
    noun: "passkey",
    heading: "Verify with your passkey",
    enrolled: "Proved with their passkey.",
    enrolFlag: " --passkey",
  },
  other: {
    name: "other",
    noun: "proof",
    heading: "Verify",
    enrolled: "Proved with their enrolled credential.",
    enrolFlag: "",
  },
};

export const proofs = {
  kinds,
  names: (names: readonly string[]): string => and(names),
  takes: (nouns: readonly string[]): string => `Allowing takes a ${or(nouns)}.`,
  notYet: (nouns: readonly string[]): string => `Not allowed yet: this call takes a ${or(nouns)}.`,
  proving: (name: string | undefined, noun: string): string =>
    `Waiting for ${name === undefined ? "a" : `${name}'s`} ${noun}.`,
  choose: (name: string): string => `Verify: ${name}`,
  instead: (name: string): string => `Use ${name} instead`,
  tap: "A tap, with no proof.",
  "any-human": "Proved by a verified human, not by an enrolled World ID.",
  delegate: "Signed by a listed wallet: no person was asked.",
  quorum: {
    none: (needed: number): string => `It takes a yes from ${needed} approvers. None so far.`,
    some: (given: readonly string[], needed: number): string =>
      `Yes from ${and(given)}: ${given.length} of ${needed}. Nothing has run yet.`,
    waiting: (names: readonly string[], missing: number): string =>
      `Still needed: ${names.length > missing ? `${missing} of ${or(names)}` : and(names)}.`,
  },
  barred: {
    "not-permitted": "The rule for this call does not let you allow it. You can still deny it.",
    "already-confirmed": "Your yes is counted. A Deny still stops the call.",
    "not-enrolled": "No enrolled proof counts for this call yet, so it can only be denied here.",
  },
  enrol: (name: string, flag: string): string =>
    `To enrol, run on the gate's machine: countersign enroll ${name}${flag} (with OpenClaw: openclaw agentkit enroll …)`,
};
