// Every repetition in this file is bounded, so that a search is linear in the text.

interface Range {
  readonly start: number;
  readonly end: number;
}

/** The vendor's prefix stays readable: it says what kind of secret the call carries. */
const TOKEN_PREFIX = String.raw`sk-(?:ant-|proj-)?|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|npm_|pypi-|hf_|AIza|ya29\.|syt_|dop_v1_|shpat_`;
/** A match that goes on as a host name or a path is no token. */
const TOKEN_END = String.raw`(?![\w/-]|\.\w)`;
const TOKEN_FORMATS = [
  String.raw`(?<![\w.-]|[^/]/)(?:${TOKEN_PREFIX})(?<secret>[\w-]{16,250})${TOKEN_END}`,
  String.raw`(?<![\w./-])A[KS]IA(?<secret>[A-Z\d]{16})${TOKEN_END}`,
  String.raw`(?<![\w./-])eyJ(?<secret>[\w-]{8,1000}\.eyJ[\w-]{4,4000}\.[\w-]{8,1000})${TOKEN_END}`,
  // The bot's number, and the workspace and channel of a webhook, say where a message goes.
  String.raw`(?<!\d)\d{6,12}:(?<secret>AA[\w-]{30,40})(?![\w-]|\.\w)`,
  String.raw`https://hooks\.slack\.com/services/\w{1,20}/\w{1,20}/(?<secret>\w{20,40})${TOKEN_END}`,
  String.raw`https://discord\.com/api/webhooks/\d{1,24}/(?<secret>[\w-]{40,100})${TOKEN_END}`,
].map((format) => new RegExp(format, "dg"));

/** A branch or a package may start like a token: `sk-fix-the-login-page`. */
const WORDS = /^(?:(?:[a-z]{1,14}|\d{1,5})(?:[-_]|$)){1,125}$/;

const WORD = String.raw`(?<secret>[^\s"'\`;&|<>(){}\[\]\\,]{1,512})`;
const WORD_END = String.raw`(?=$|[\s"';&|,)}\]]|\\["n])`;
const QUOTE = String.raw`\\?["']`;
const VALUE = `(?<quote>${QUOTE})?${WORD}(?=\\k<quote>)${WORD_END}`;

const NAME = new RegExp(
  String.raw`(?<![\w-])(?<dashes>-{0,2})(?<name>[A-Za-z_][\w-]{2,79})(?<separator>(?:${QUOTE})?(?: {0,4}[=:] {0,4})| {1,4})`,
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
    ...TOKEN_FORMATS.flatMap((format) => matching(text, format, (value) => !WORDS.test(value))),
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
    const { dashes = "", name = "", separator = "" } = match.groups ?? {};
    // In `NAME= word` the variable is empty, and the word is the command.
    if ((separator.trim() === "" && dashes === "") || /^= +$/.test(separator)) continue;
    if (!isSecretName(name) || usage.variables.has(name)) continue;
    // `scheme://token:443` and `host/token:tag` are addresses.
    if (separator === ":" && /[/@.]/.test(text[match.index - 1] ?? "")) continue;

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
      (separator === "=" && !/[,)]/.test(text[end] ?? ""));
    if (surelyValue || (/\d/.test(literal) && !literal.includes("."))) yield { start, end };
  }
}

/** Each line is judged alone: outside quotes, a shell runs each line between the markers. */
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

const SECRET_NAME =
  /(?:pass(?:word|wd|phrase|code)|(?:^|_)pass|_pwd|secret|token|(?:api|access|secret|private|signing|encryption|license|account)_?key|secret_key_base|authorization|credentials?|cookie|(?:^|_)auth)$/;
/** `--no-password` and `--ask-pass` take no value, so the word after them is something else. */
const SWITCH_NAME = /^(?:no|ask|with|without|use|prompt|skip)_/;

const INERT = /^(?:[\p{L}\p{N}_+/=.~@#%^*!,:?-]|\$\$){1,512}$/u;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/u;
const SETTING = /^(?:true|false|null|none|undefined|yes|no|on|off|bearer|basic)$/i;
const LOCATIONS = [
  /^[/.~@=*!%-]|:\/|\.\./, // A path, a URL, a flag, a glob, or the shell's history.
  /\.[a-z]{2,24}(?:$|[:/,?#])/i, // A host, an email address or a file name.
  /\d\.\d{1,3}\.\d{1,3}\.\d|::|:\d{2,5}$|^localhost$|^arn:/i,
  /^0x[\da-f]{40}$/i, // A wallet or a token contract.
];

function snakeCase(name: string): string {
  return name
    .replaceAll(/(?<=[a-z\d])(?=[A-Z])|[-. ]/g, "_")
    .replace(/^_+/, "")
    .toLowerCase();
}

export function isSecretName(name: string): boolean {
  if (name.length > 80) return false;
  const words = snakeCase(name);
  return SECRET_NAME.test(words) && !SWITCH_NAME.test(words);
}

function looksRandom(value: string): boolean {
  return /[A-Z]/.test(value) && /[a-z]/.test(value) && /\d/.test(value);
}

/** One word that no shell would expand or split, and that looks unlike a path or an address. */
function isInertLiteral(value: string): boolean {
  if (!INERT.test(value) || INVISIBLE.test(value) || SETTING.test(value)) return false;
  if (LOCATIONS.some((location) => location.test(value))) return false;
  // Base64 has slashes too, but a relative path seldom looks like base64.
  return !value.includes("/") || (/^[A-Za-z\d+/]{24,}={0,2}$/.test(value) && looksRandom(value));
}

/** Whether a value that goes by this name may be hidden. */
export function isSecretValue(name: string, value: string): boolean {
  if (!isSecretName(name) || !isInertLiteral(value)) return false;
  const words = snakeCase(name);
  // A bare `token` or `secret` often names what is acted on: the token USDC, the secret prod-db.
  if (/(?:^|_)token$/.test(words)) return value.length >= (/\d/.test(value) ? 6 : 8);
  if (/^(?:secret|auth|credentials?)$/.test(words)) return /\d/.test(value);
  return true;
}

/** What a call does with its own text, as far as that can be read off it. */
export interface Usage {
  /** It decodes or evaluates data, so any literal in it may be code. */
  readonly runsData: boolean;
  /** Variables that it uses as something other than a credential. */
  readonly variables: ReadonlySet<string>;
}

const DECODES_OR_EVALUATES =
  /\b(?:base(?:32|64|nc)|openssl|xxd|certutil)\b[^\n|;&]{0,80}\s(?:-[a-z]?[dDr][a-z]?|--?decode)\b|\b(?:eval|atob|b64decode|[fF]romhex|unhexlify|FromBase64String|base64_decode|Invoke-Expression|iex)\b|(?<![.\w])exec\(|["'](?:base64|hex)["']\s?\)|\$\{!|\$_\b|(?<!<)<<<(?!<)|\b(?:sh|bash|zsh|source)\s{1,8}<\(/;
const PIPE_TO_INTERPRETER =
  /\|\s{0,8}(?:sudo\s{1,8})?(?:[\w/]{0,30}\/)?(?:(?:ba|z|da|k)?sh|python3?|node|perl|ruby|xargs)(?![\w.-])/g;
const VARIABLE =
  /\$\{?(?:env:)?(\w{1,80})|%(\w{1,80})%|(?<=[([{,+] ?)["']?(\w{1,80})(?=["']? ?[)\]},+])|\benv(?:iron)?(?:\.|\[["'])(\w{1,80})|\bprintenv (\w{1,80})/g;
/** What stands before a credential. `A_TOKEN=$B_TOKEN` is left out: `A_TOKEN` may then be run. */
const BEFORE_A_CREDENTIAL =
  /(?:\b(?:Bearer|Basic|token) |:\/\/[\w.-]{1,60}:|--([\w-]{1,40})[ =]|\b([\w-]{1,40})["']?: ?|\?(\w{1,40})=)["']?$/i;
const FILE_COMMAND =
  /^\s*(?:sudo\s+)?(?:\S*\/)?(?:rm|rmdir|mv|cp|ln|dd|tee|shred|truncate|chmod|chown|kill|scp|rsync|cd)\s/;

/** Bounded, so that the work for each match is constant. */
const LOOK_BACK = 200;

/** The part of the current shell command that stands before `index`. */
function commandBefore(text: string, index: number): string {
  const before = text.slice(Math.max(0, index - LOOK_BACK), index).replaceAll("\\\n", " ");
  return before.split(/[;|&\n(`]/).at(-1) ?? "";
}

/** Whether the word at `index` names a file that the command changes. */
function isFileOperand(text: string, index: number): boolean {
  const command = commandBefore(text, index);
  return FILE_COMMAND.test(command) || /(?:^|[\s\d>])> ?[^\s>]*$/.test(command);
}

export function usageOf(texts: readonly string[]): Usage {
  const variables = new Set<string>();
  for (const text of texts) {
    if (runsData(text)) return { runsData: true, variables };
    for (const use of text.matchAll(VARIABLE)) {
      const name = use.slice(1).find((group) => group !== undefined) ?? "";
      if (!variables.has(name) && isSecretName(name) && !isUsedAsCredential(text, use.index)) {
        variables.add(name);
      }
    }
  }
  return { runsData: false, variables };
}

function runsData(text: string): boolean {
  if (DECODES_OR_EVALUATES.test(text)) return true;
  // In `curl … | sh` the code comes from the address, which stays readable.
  return text
    .matchAll(PIPE_TO_INTERPRETER)
    .some((pipe) => !/^\s*(?:\w+=\S*\s+)*(?:curl|wget)\s/.test(commandBefore(text, pipe.index)));
}

function isUsedAsCredential(text: string, index: number): boolean {
  const slot = BEFORE_A_CREDENTIAL.exec(text.slice(Math.max(0, index - 80), index));
  if (!slot) return false;
  const name = slot[1] ?? slot[2] ?? slot[3];
  return name === undefined || isSecretName(name);
}
