import { type Call, commandName } from './call.js';
import { readsOnly } from './safety.js';

/** Their keys are not just their first argument. Taking all their arguments for keys errs on the safe side. */
const SEVERAL_KEYS = new RegExp(
  `^(${[
    'DEL|UNLINK|EXISTS|TOUCH|COPY|LCS|BITOP|OBJECT|XINFO|XGROUP|PFCOUNT|PFMERGE|(JSON\\.)?M(GET|SET)\\w*',
    '(RENAME|SORT|XREAD|EVAL|FCALL|GEORADIUS|B[LRZ]POP|[SZ](DIFF|INTER|UNION))\\w*',
    '\\w*(STORE|MOVE|MPOP|POPLPUSH)',
  ].join('|')})$`,
);
/** Safe writes whose effect or reply comes from what keys hold. */
const DERIVES = /^(COPY|BITOP|PFMERGE|SORT|GEORADIUS\w*|H?GETEX|\w+(?<!^RE)STORE)$/;

type Command = Pick<Call, 'name' | 'args'>;

/**
 * Of calls that may all have run, in their order, finds those that are safe to repeat alone and not in this company:
 * a repeat would read what a later one has written, as an LRANGE would after the DEL behind it.
 */
export function overtaken(calls: readonly Call[], isRepeatable: (call: Call) => boolean): Set<Call> {
  const lastWrites = new Map<string, number>();
  for (const [position, call] of calls.entries()) {
    for (const key of commandsOf(call).flatMap(keysWrittenBy)) lastWrites.set(key, position);
  }
  const found = new Set<Call>();
  const restored = new Set<string>();
  for (const [position, call] of calls.entries()) {
    // A call that its maker has declared safe is taken at that word.
    if (call.traits.repeatable || !isRepeatable(call)) continue;
    const changed = (key: string): boolean => (lastWrites.get(key) ?? -1) > position && !restored.has(key);
    if ((readsOnly(call.name) || DERIVES.test(call.name)) && keysOf(call).some(changed)) found.add(call);
    for (const key of keysReplacedBy(call)) restored.add(key);
  }
  return found;
}

function commandsOf(call: Call): readonly Command[] {
  return call.traits.batch?.map(({ args }) => ({ name: commandName(args), args })) ?? [call];
}

function keysOf({ name, args }: Command): string[] {
  return args.slice(1, SEVERAL_KEYS.test(name) ? undefined : 2).map(String);
}

function keysWrittenBy(command: Command): string[] {
  if (readsOnly(command.name)) return [];
  return DERIVES.test(command.name) && command.name.endsWith('STORE') ? [String(command.args[1])] : keysOf(command);
}

/** A repeat of these puts a key back as it was, whatever has been written to it since. */
function keysReplacedBy(command: Command): string[] {
  const { name, args } = command;
  if (name === 'MSET') return keysOf(command).filter((_, index) => index % 2 === 0);
  const replaces =
    /^(DEL|UNLINK|P?SETEX)$/.test(name) || (name === 'SET' && !args.some((arg) => /^XX$/i.test(`${arg}`)));
  return replaces ? keysOf(command) : [];
}
