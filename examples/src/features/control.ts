import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { createCommandBus, createMemoryRepository, defineCommand, handle, runPending } from '@keelq/core';

const Export = defineCommand('export');
const exportAll = handle(Export, async (_, { progress, signal }) => {
  progress({ rows: 500 });
  await once(signal, 'abort');
  console.log(signal.reason.code);
});
const repository = createMemoryRepository();
const { inspector } = repository;
const bus = createCommandBus({ repository, handlers: [exportAll] });
const { id } = await bus.dispatch(Export());

await inspector.setPaused('default', true);
console.log((await runPending(bus)).length); // => 0
await inspector.setPaused('default', false);

const working = runPending(bus);
const progress = async (): Promise<unknown> => (await inspector.find('default', id))?.progress;
while ((await progress()) === undefined) await sleep(20);
console.log(await progress()); // => { rows: 500 }
await inspector.apply('cancel', 'default', [id]);
await working; // => KEELQ_CANCELLED
