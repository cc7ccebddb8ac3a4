import { createCommandBus, createMemoryRepository, defineCommand, handle, runPending } from '@keelq/core';

const Publish = defineCommand<{ video: string }>('publish');
const Encode = defineCommand<{ video: string; height: number }>('encode', { queue: 'video' }).returning<string>();

const encode = handle(Encode, ({ video, height }) => `${video}-${height}.mp4`);
const publish = handle(Publish, async ({ video }, { step }) => {
  const sizes = [480, 1080].map((height) => Encode({ video, height }));
  const files = await step.callMany('encode', sizes);
  await step.run('upload', () => console.log(`uploaded ${files.join(', ')}`));
  const { by } = await step.waitFor<{ by: string }>('approved', { timeoutMs: 7 * 86_400_000 });
  await step.run('announce', () => console.log(`${video} is live, thanks to ${by}`));
});

const bus = createCommandBus({ repository: createMemoryRepository(), handlers: [publish, encode] });
const { id } = await bus.dispatch(Publish({ video: 'intro' }));
await runPending(bus); // => uploaded intro-480.mp4, intro-1080.mp4
console.log((await bus.status(Publish, id))?.state); // => waiting
await bus.notify(Publish, id, 'approved', { by: 'Ada' });
await runPending(bus); // => intro is live, thanks to Ada
