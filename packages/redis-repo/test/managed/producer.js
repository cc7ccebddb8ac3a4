// Dispatches twice with a pause between, and never closes its repository. Prints the node-redis packages it loaded.
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { createCommandBus, defineCommand } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';

const { url, sentinel } = JSON.parse(process.argv[2]);
const files = () => Object.keys(createRequire(import.meta.url).cache);
const packages = new Set(files().flatMap((file) => /.*node_modules\/(@redis\/[^/]+|redis)\//.exec(file)?.[1] ?? []));
const target = sentinel ? { client: (await import('redis')).createSentinel(sentinel) } : { url };
const bus = createCommandBus({ repository: createRedisRepository(target) });
const Note = defineCommand('note');

await bus.dispatch(Note());
await sleep(20);
// Nothing awaits this one, and it must still be stored.
void bus.dispatch(Note()).then(() => console.log([...packages].join()));
