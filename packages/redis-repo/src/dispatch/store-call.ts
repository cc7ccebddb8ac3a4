// Chooses the script that stores a batch, and makes its arguments. The first two are left for the write token.
import type { NewCommand } from '@keelq/core/storage';
import { admissionOptions, demandOf } from '../format/new-commands.js';
import { encodeBody, isSmallBody, newRecordHead } from '../format/record.js';
import { Script } from '../lua/script.js';

export const STORE_PLAIN = new Script('storePlain', {}, { eager: true });
const STORE_LARGE = new Script('storeLarge');
const STORE = new Script('store');

export interface StoreCall {
  readonly script: Script;
  readonly args: string[];
}

/** Makes a write conditional on a relay's epoch. */
export interface RelayGuard {
  readonly source: string;
  readonly epoch: string;
}

/** `channel` is where a command's watcher listens. */
export function storeCallFor(
  commands: readonly NewCommand[],
  guard: RelayGuard | undefined,
  channel: string,
): StoreCall {
  const demand = demandOf(commands);
  const plain = demand === 'record' && !guard;
  const names: string[] = [];
  const args = ['', '', ''];
  let allSmall = true;
  for (const command of commands) {
    const body = encodeBody(command);
    if (!names.includes(command.name)) names.push(command.name);
    args.push(command.id, body);
    if (plain) allSmall &&= isSmallBody(body);
    else args.push(JSON.stringify(admissionOptions(command, channel)));
  }
  if (!plain) {
    const marks = guard && commands.map(({ mark = '' }) => mark);
    const simple = demand !== 'route' || undefined;
    args[2] = JSON.stringify({ source: guard?.source, epoch: guard?.epoch, marks, names, simple });
    return { script: STORE, args };
  }
  if (!allSmall) return largeCall(names, args.slice(3));
  args[2] = names.join('\t');
  return { script: STORE_PLAIN, args };
}

function largeCall(names: readonly string[], idsAndBodies: readonly string[]): StoreCall {
  const sentAt = Date.now();
  const head = newRecordHead(sentAt);
  const idsAndRecords = idsAndBodies.map((text, index) => (index % 2 === 0 ? text : head + text));
  return { script: STORE_LARGE, args: ['', '', JSON.stringify(names), `${sentAt}`, ...idsAndRecords] };
}
