import { once } from 'node:events';
import { createCommandBus, defineSchedule, handle, PermanentError, startWorker } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';
import { print } from '../faults/processes/output.js';
import { Beat, Doomed, Export, Poison, Reindex } from './commands.js';

const { url, fragile, beatEveryMs, ...options } = JSON.parse(process.argv[2]);
if (beatEveryMs) options.schedules = [defineSchedule('beat', Beat(), { everyMs: beatEveryMs })];

const die = () => process.kill(process.pid, 'SIGKILL');

function onFailed(payload, error) {
  print({ type: 'onFailed', payload, error: error.code });
  if (fragile) die();
}

const handlers = [
  handle(Export, async ({ hold }, { progress, log, signal }) => {
    progress('started');
    log('in process %d', process.pid);
    if (hold) await once(signal, 'abort');
    return new Date(7);
  }),
  handle(Beat, (_, { id, tenant }) => print({ type: 'beat', id, tenant })),
  handle(Reindex, (text) => text),
  handle(Poison, die, { onFailed }),
  handle(
    Doomed,
    () => {
      print({ type: 'doomed' });
      throw new PermanentError();
    },
    { onFailed },
  ),
];
const worker = await startWorker(createCommandBus({ repository: createRedisRepository({ url }), handlers }), options);
print({ type: 'ready', id: worker.id });
