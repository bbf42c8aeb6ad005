const SECRET_NAME =
  /(?:pass(?:word|wd|phrase|code)|(?:^|_)pass|_pwd|secret|token|(?:api|access|secret|private|signing|encryption|license|account)_?key|secret_key_base|authorization|credentials?|cookie|(?:^|_)auth)$/;
/** `--no-password` and `--ask-pass` take no value, so the word after them is something else. */
const SWITCH_NAME = /^(?:no|ask|with|without|use|prompt|skip)_/;

const INERT = /^(?:[\p{L}\p{N}_+/=.~@#%^*!,:?-]|\$\$){1,512}$/u;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/u;
const SETTING = /^(?:true|false|null|none|undefined|yes|no|on|off|bearer|basic)$/i;
const PLACE = [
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

export function looksRandom(value: string): boolean {
  return /[A-Z]/.test(value) && /[a-z]/.test(value) && /\d/.test(value);
}

/** One word that no shell would expand or split, and that does not look like a place. */
export function isInertLiteral(value: string): boolean {
  if (!INERT.test(value) || INVISIBLE.test(value) || SETTING.test(value)) return false;
  if (PLACE.some((place) => place.test(value))) return false;
  // Base64 has slashes too, but a relative path seldom looks like base64.
  return !value.includes("/") || (/^[A-Za-z\d+/]{24,}={0,2}$/.test(value) && looksRandom(value));
}

/** Whether a value that goes by this name may be hidden. */
export function isSecretValue(name: string, value: string): boolean {
  if (!isSecretName(name) || !isInertLiteral(value)) return false;
  const words = snakeCase(name);
  // Alone, these often name the thing acted on: the token USDC, the secret prod-db.
  if (/(?:^|_)token$/.test(words)) return value.length >= (/\d/.test(value) ? 6 : 8);
  if (/^(?:secret|auth|credentials?)$/.test(words)) return /\d/.test(value);
  return true;
}
