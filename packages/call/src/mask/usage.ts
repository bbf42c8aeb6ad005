import { isSecretName } from "./literal.ts";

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
/** Not `A_TOKEN=$B_TOKEN`, which passes the value on to a variable that may then be run. */
const BEFORE_A_CREDENTIAL =
  /(?:\b(?:Bearer|Basic|token) |:\/\/[\w.-]{1,60}:|--([\w-]{1,40})[ =]|\b([\w-]{1,40})["']?: ?|\?(\w{1,40})=)["']?$/i;
const FILE_COMMAND =
  /^\s*(?:sudo\s+)?(?:\S*\/)?(?:rm|rmdir|mv|cp|ln|dd|tee|shred|truncate|chmod|chown|kill|scp|rsync|cd)\s/;

/** Bounded, so that the work for each match is constant. */
const LOOK_BACK = 200;

/** The part of the current shell command that stands before `index`. */
export function commandBefore(text: string, index: number): string {
  const before = text.slice(Math.max(0, index - LOOK_BACK), index).replaceAll("\\\n", " ");
  return before.split(/[;|&\n(`]/).at(-1) ?? "";
}

/** Whether the word at `index` names a file that the command changes. */
export function isFileOperand(text: string, index: number): boolean {
  const command = commandBefore(text, index);
  return FILE_COMMAND.test(command) || /(?:^|[\s\d>])> ?[^\s>]*$/.test(command);
}

export function usageOf(texts: readonly string[]): Usage {
  const variables = new Set<string>();
  for (const text of texts) {
    if (runsData(text)) return { runsData: true, variables };
    for (const use of text.matchAll(VARIABLE)) {
      const name = use.slice(1).find((group) => group !== undefined) ?? "";
      if (!variables.has(name) && isSecretName(name) && !standsAsCredential(text, use.index)) {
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

function standsAsCredential(text: string, index: number): boolean {
  const slot = BEFORE_A_CREDENTIAL.exec(text.slice(Math.max(0, index - 80), index));
  if (!slot) return false;
  const name = slot[1] ?? slot[2] ?? slot[3];
  return name === undefined || isSecretName(name);
}
