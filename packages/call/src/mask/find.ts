import { isInertLiteral, isSecretName, isSecretValue, looksRandom } from "./literal.ts";
import { commandBefore, isFileOperand, type Usage } from "./usage.ts";

// Every repetition in this file is bounded, so that a search is linear in the text.

export interface Range {
  readonly start: number;
  readonly end: number;
}

/** The vendor's prefix stays readable: it says what kind of secret the call carries. */
const TOKEN_PREFIX = String.raw`sk-(?:ant-|proj-)?|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|npm_|pypi-|hf_|AIza|ya29\.|syt_|dop_v1_|shpat_`;
/** Not a part of a host name or of a path. */
const TOKEN_END = String.raw`(?![\w/-]|\.\w)`;
const SHAPES = [
  String.raw`(?<![\w.-]|[^/]/)(?:${TOKEN_PREFIX})(?<secret>[\w-]{16,250})${TOKEN_END}`,
  String.raw`(?<![\w./-])A[KS]IA(?<secret>[A-Z\d]{16})${TOKEN_END}`,
  String.raw`(?<![\w./-])eyJ(?<secret>[\w-]{8,1000}\.eyJ[\w-]{4,4000}\.[\w-]{8,1000})${TOKEN_END}`,
  // The bot's number, and the workspace and channel of a webhook, say where a message goes.
  String.raw`(?<!\d)\d{6,12}:(?<secret>AA[\w-]{30,40})(?![\w-]|\.\w)`,
  String.raw`https://hooks\.slack\.com/services/\w{1,20}/\w{1,20}/(?<secret>\w{20,40})${TOKEN_END}`,
  String.raw`https://discord\.com/api/webhooks/\d{1,24}/(?<secret>[\w-]{40,100})${TOKEN_END}`,
].map((shape) => new RegExp(shape, "dg"));

/** A branch or a package may start like a token: `sk-fix-the-login-page`. */
const WORDS = /^(?:(?:[a-z]{1,14}|\d{1,5})(?:[-_]|$)){1,125}$/;

const WORD = String.raw`(?<secret>[^\s"'\`;&|<>(){}\[\]\\,]{1,512})`;
const WORD_END = String.raw`(?=$|[\s"';&|,)}\]]|\\["n])`;
const QUOTE = String.raw`\\?["']`;
const VALUE = `(?<quote>${QUOTE})?${WORD}(?=\\k<quote>)${WORD_END}`;

const NAME = new RegExp(
  String.raw`(?<![\w-])(?<dashes>-{0,2})(?<name>[A-Za-z_][\w-]{2,79})(?<joint>(?:${QUOTE})?(?: {0,4}[=:] {0,4})| {1,4})`,
  "g",
);
const NAMED_VALUE = new RegExp(VALUE, "dy");
const SCHEME = /(?:\\?["'])?(?:Bearer|Basic|Token|Bot) /iy;
const BEARER = new RegExp(String.raw`\bBearer ${VALUE}`, "dg");
const URL_PASSWORD = /:\/\/[\w.%+~-]{0,128}:(?<secret>[\w.%+~=!*^-]{1,256})@(?=[\w[])/dg;
/** Flags that take a password only in one program: `docker -u` and `ssh -p` take none. */
const PROGRAM_FLAGS = [
  { program: /\bcurl\s/, flag: String.raw`(?:-u ?|--user[ =])["']?[\w.@-]{0,80}:` },
  { program: /\b(?:mysql\w{0,8}|mariadb)\s/, flag: "-p" },
  { program: /\b(?:sshpass\s$|docker login\s)/, flag: "-p ?" },
  { program: /\bredis-cli\s/, flag: "-a " },
].map(({ program, flag }) => ({
  program,
  pattern: new RegExp(String.raw`(?<=\s)${flag}${VALUE}`, "dg"),
}));

const KEY_HEADER = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
const KEY_LINE = /(?:\r?\n|\\n){1,2}[ +]{0,12}?([A-Za-z\d+/]{1,4096}={0,2})(?=\r?\n|\\n|$)/dy;

/** Where the literal secrets of a text are. The ranges may overlap, and come in any order. */
export function findSecrets(text: string, usage: Usage): Range[] {
  const found = [
    ...SHAPES.flatMap((shape) => matching(text, shape, (value) => !WORDS.test(value))),
    ...matching(text, URL_PASSWORD, () => true),
    ...matching(text, BEARER, (value) => isInertLiteral(value) && /\d/.test(value)),
    ...PROGRAM_FLAGS.flatMap(({ program, pattern }) =>
      matching(
        text,
        pattern,
        (value, index) => isInertLiteral(value) && program.test(commandBefore(text, index)),
      ),
    ),
    ...namedSecrets(text, usage),
  ];
  return [...found.filter(({ start }) => !isFileOperand(text, start)), ...privateKeys(text)];
}

function matching(
  text: string,
  pattern: RegExp,
  accepts: (value: string, index: number) => boolean,
): Range[] {
  return [...text.matchAll(pattern)].flatMap((match) => {
    const [start, end] = match.indices?.groups?.["secret"] ?? [0, 0];
    return accepts(text.slice(start, end), match.index) ? [{ start, end }] : [];
  });
}

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** `NAME=value`, `--name value`, `Name: value` and `"name": "value"`. */
function* namedSecrets(text: string, usage: Usage): Generator<Range> {
  for (const match of text.matchAll(NAME)) {
    const { dashes = "", name = "", joint = "" } = match.groups ?? {};
    // In `NAME= word` the variable is empty, and the word is the command.
    if ((joint.trim() === "" && dashes === "") || /^= +$/.test(joint)) continue;
    if (!isSecretName(name) || usage.variables.has(name)) continue;
    // `scheme://token:443` and `host/token:tag` name places.
    if (joint === ":" && /[/@.]/.test(text[match.index - 1] ?? "")) continue;

    const afterName = match.index + match[0].length;
    const scheme = /authorization$/i.test(name) ? matchAt(SCHEME, text, afterName) : null;
    const value = matchAt(NAMED_VALUE, text, afterName + (scheme?.[0].length ?? 0));
    const [start, end] = value?.indices?.groups?.["secret"] ?? [0, 0];
    const literal = text.slice(start, end);
    if (!isSecretValue(name, literal)) continue;

    // A bare word may as well be a variable in source code, or the command's next operand.
    const surelyValue =
      scheme !== null ||
      value?.groups?.["quote"] !== undefined ||
      (joint === "=" && !/[,)]/.test(text[end] ?? ""));
    if (surelyValue || (/\d/.test(literal) && !literal.includes("."))) yield { start, end };
  }
}

/** Line by line: outside quotes, a shell runs each line between the markers. */
function* privateKeys(text: string): Generator<Range> {
  for (const header of text.matchAll(KEY_HEADER)) {
    let index = header.index + header[0].length;
    let run: Range | undefined;
    for (let line = matchAt(KEY_LINE, text, index); line; line = matchAt(KEY_LINE, text, index)) {
      const [start, end] = line.indices?.[1] ?? [0, 0];
      index = end;
      if (isKeyMaterial(text.slice(start, end))) {
        run = { start: run?.start ?? start, end };
      } else {
        if (run) yield run;
        run = undefined;
      }
    }
    if (run) yield run;
  }
}

function isKeyMaterial(line: string): boolean {
  if (!line.includes("/")) return line.endsWith("=") || looksRandom(line) || line.length >= 40;
  const capitals = line.replaceAll(/[^A-Z]/g, "").length;
  return line.length >= 40 && capitals * 5 >= line.length && !/^\/[a-z]+\/|\/{3}/.test(line);
}
