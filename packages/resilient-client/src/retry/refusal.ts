import type { Call } from './call.js';

/** What to do about a server error that turned a command away. */
export type Remedy =
  /** Nothing helps soon: hand the error to the caller. */
  | 'report'
  | 'retry'
  /** This server is no longer the primary. */
  | 'reconnect'
  /** The cluster is moving a slot or electing a primary, which takes longer than a few retries. */
  | 'outwait'
  | 'moved'
  | 'ask'
  | 'send-source';

interface Refusal {
  remedy: Remedy;
  /** False when a script could have written before it gave this error. */
  clean: boolean;
}

const REMEDIES = new Map<string, Remedy>([
  ['LOADING', 'retry'],
  ['BUSY', 'retry'],
  ['MASTERDOWN', 'retry'],
  ['NOREPLICAS', 'retry'],
  ['READONLY', 'reconnect'],
  ['TRYAGAIN', 'outwait'],
  ['CLUSTERDOWN', 'outwait'],
  ['MOVED', 'moved'],
  ['ASK', 'ask'],
  ['NOSCRIPT', 'send-source'],
  ['OOM', 'report'],
  ['MISCONF', 'report'],
  ['NOAUTH', 'report'],
  ['NOPERM', 'report'],
  ['CROSSSLOT', 'report'],
]);

/** The code comes first, except after EXEC and in the scripts of Redis 6.2. */
const CODE = /^(?:EXECABORT Transaction discarded because of: -?|ERR Error running script .*?: -)?([A-Z]+)\b/;
const DEMOTED = /^(UNBLOCKED force unblock|ERR WAIT cannot be used with replica)/;
const SCRIPT_COMMANDS = new Set(['EVAL', 'EVALSHA', 'FCALL']);

/** Reads a server error. An ordinary one, such as WRONGTYPE, is no refusal. */
export function refusalOf(call: Call, { message }: Error): Refusal | undefined {
  if (DEMOTED.test(message)) return { remedy: 'reconnect', clean: !SCRIPT_COMMANDS.has(call.name) };
  const code = CODE.exec(message)?.[1] ?? '';
  if (code === 'REFUSED' && call.traits.refusesCleanly) return { remedy: 'report', clean: true };
  const remedy = REMEDIES.get(code);
  if (remedy === undefined) return undefined;
  if (!SCRIPT_COMMANDS.has(call.name)) return { remedy, clean: true };
  // Permissions are checked at each call inside a script, so that error can follow a write.
  if (code === 'NOPERM' && message.includes('user_script')) return undefined;
  return {
    remedy,
    clean: call.traits.refusesCleanly || remedy === 'moved' || remedy === 'ask' || remedy === 'send-source',
  };
}
