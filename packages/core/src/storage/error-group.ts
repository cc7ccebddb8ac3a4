/*
 * Failed commands are grouped by error, so that an operator can retry one kind and leave the others. A group must tell
 * apart what calls for different remedies (a code, an HTTP status, a root cause) and ignore what merely differs from
 * command to command (ids, addresses, counts).
 */

interface Described {
  readonly name: string;
  readonly message: string;
  readonly code?: string;
  readonly cause?: Described;
}

const MAX_PART_LENGTH = 120;

const EMAIL = /[^\s<>"'(]+(?:'[^\s<>"'(]+)?@[^\s<>"')]+/g;
/** Only the scheme and the host stay. The rest may hold a secret, also where the text was cut before the `@`. */
const URL_PATH = /(\b[a-z]+:\/\/)(?:[^\s/]*@)?([^\s/?#:]*)\S*/gi;
/** A number that follows one of these words, or is followed by a status text, is a status and stays. */
const STATUS =
  /(?:\b(?:http(?:\/[\d.]+)?|status|statuscode|code|responded|returned|response|error|failed)\b[\s:=(]*(?:with\s)?[1-5]\d\d\b|(?:^|(?<=[:(] ?))[45]\d\d\b)/;
/** Words with a digit in them: numbers, hashes, UUIDs and generated ids. */
const VARIABLE = /\b[\da-f]{8}-[\da-f-]{27}\b|\b[\da-f]{8,}\b|\b(?=[a-z_]*\d)\w{12,}\b|\d+/;
const STATUS_OR_VARIABLE = new RegExp(`(${STATUS.source})|${VARIABLE.source}`, 'gi');

export function groupOf(error: Described): string {
  let root = error;
  while (root.cause) root = root.cause;
  return root === error ? lineOf(error) : `${lineOf(error)} ← ${lineOf(root)}`;
}

function lineOf({ name, message, code }: Described): string {
  const [firstLine = ''] = message.trimStart().split('\n', 1);
  const masked = firstLine
    .slice(0, 2 * MAX_PART_LENGTH)
    .replace(URL_PATH, '$1$2')
    .replace(EMAIL, '#@#')
    .replace(STATUS_OR_VARIABLE, (_, status: string | undefined) => status ?? '#');
  const label = code === undefined || code.startsWith('KEELQ_') || masked.includes(code) ? name : `${name} [${code}]`;
  return `${label}: ${masked}`
    .slice(0, MAX_PART_LENGTH)
    .replace(/\p{Cc}/gu, ' ')
    .toWellFormed();
}
