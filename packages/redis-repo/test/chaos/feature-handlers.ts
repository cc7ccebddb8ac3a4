// The handlers of features.ts. Each writes down its runs under a tag whose first word says what ran.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Handler, type HandlerContext, handle, PermanentError } from '@keelq/core';
import type { RunLine } from './evidence.js';
import { Branch, Doomed, Export, Fragile, Quote, Reindex, Tick, TREE_QUEUES, type TreeNode } from './features.js';
import { now } from './journal.js';

type Note = (line: RunLine) => void;

export function featureHandlers(note: Note): Handler[] {
  async function run(tag: string, { id, attempt }: HandlerContext, ms = 0): Promise<string> {
    note([tag, now(), id, attempt]);
    await sleep(ms);
    note([tag, now()]);
    return `result of ${tag}`;
  }
  return [
    handle(Quote, (tag, context) => run(tag, context)),
    handle(Export, (tag, context) => run(tag, context, 50)),
    handle(Reindex, (tag, context) => run(tag, context, 100)),
    handle(Tick, (_, context) => run(`tick ${context.tickAt}`, context)),
    handle(Doomed, (tag, context) => run(tag, context)),
    handle(Fragile, ({ tag, healsAt }, context) => {
      if (now() < healsAt) throw new PermanentError('Failed as planned');
      return run(tag, context);
    }),
    handle(Branch, (node, context) => branch(note, node, context)),
  ];
}

/** Of every seven leaves, the second fails a step once and the third fails for good, which its parent takes in stride. */
async function branch(note: Note, { path, widths, stuck }: TreeNode, { id, step }: HandlerContext): Promise<number> {
  const [width = 0, ...below] = widths;
  const fate = width === 0 ? Number(path.split('.').at(-1)) % 7 : 0;
  async function work(name: string): Promise<void> {
    await step.run(name, async ({ attempt }) => {
      note([`step ${path} ${name}`, now(), id, attempt]);
      await sleep(5);
      if (fate === 1 && attempt === 1) throw new Error('Failed as planned');
      if (fate === 2) throw new PermanentError('Failed as planned');
    });
    note([`recorded ${path} ${name}`, now(), id, 1]);
  }

  note([`node ${path}`, now(), id, 1]);
  await work('open');
  if (width === 0) return stuck ? step.waitFor('never') : 1;
  const children = Array.from({ length: width }, (_, index) => ({
    command: Branch({ path: `${path}.${index}`, widths: below, stuck }),
    options: { queue: TREE_QUEUES[index % TREE_QUEUES.length] },
  }));
  const [outcomes] = await Promise.all([
    step.callMany('children', children, { settled: true }),
    step.sleep('rest', 100),
    work('beside'),
  ]);
  const sizes = outcomes.map((outcome) =>
    outcome.status === 'fulfilled' ? outcome.value : sizeOfFailed(outcome.reason),
  );
  const size = sizes.reduce((sum, one) => sum + one, 1);
  await work('close');
  if (path.includes('.')) return size;
  let hellos = 0;
  while ((await step.waitFor(`note ${hellos}`, { topic: 'note' })) === 'hello') hellos += 1;
  note([`root ${path}`, now(), JSON.stringify({ size, hellos }), 1]);
  return size;
}

/** Any other failure than the planned one makes the tree's size wrong. */
function sizeOfFailed(error: Error): number {
  return error.message.endsWith('Failed as planned') ? 1 : 0;
}
