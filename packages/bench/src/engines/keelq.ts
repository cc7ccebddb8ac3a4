import { type Command, createCommandBus, defineCommand, handle, startWorker } from '@keelq/core';
import { KEEP_ALL, repositoryAt } from '../contenders/keelq.js';
import { Ledger } from '../workloads/ledger.js';
import { AT_ONCE, type OpenStepEngine, type OpenTreeEngine, sumOf } from './engine.js';

const FAN_OUT_MS = 170_000;

export const openSteps: OpenStepEngine = async (place, workflow) => {
  // The other engines keep every finished workflow with its steps, so keelq does too.
  const Flow = defineCommand<number>('flow', { keepCompleted: KEEP_ALL });
  const repository = repositoryAt(place);
  const ledger = new Ledger({});
  const bus = createCommandBus({
    repository,
    handlers: [handle(Flow, (input, { step }) => workflow(input, (name, work) => step.run(name, work)))],
    onEvent(event) {
      if (event.type === 'succeeded') ledger.hooks.settled();
      else if (event.type === 'retrying' || event.type === 'failed') ledger.hooks.broke(event.error);
    },
  });
  const worker = await startWorker(bus, { concurrency: AT_ONCE });
  return {
    async runAll(inputs) {
      const settled = ledger.untilSettled(inputs.length);
      await bus.dispatchMany(inputs.map((input) => Flow(input)));
      await settled;
    },
    close: () => worker.stop().then(() => repository.close()),
  };
};

export const openTree: OpenTreeEngine = async (place, child) => {
  const Parent = defineCommand<number>('parent').returning<number>();
  const Child = defineCommand<number>('child').returning<number>();
  function* childrenOf(count: number): Generator<Command<number, number>> {
    for (let input = 0; input < count; input++) yield Child(input);
  }
  const repository = repositoryAt(place);
  const handlers = [
    handle(Parent, async (count, { step }) => sumOf(await step.callMany('children', childrenOf(count)))),
    handle(Child, child),
  ];
  const bus = createCommandBus({ repository, handlers });
  const worker = await startWorker(bus, { concurrency: AT_ONCE });
  return {
    fanOut: (children) => bus.request(Parent(children), { timeoutMs: FAN_OUT_MS }),
    close: () => worker.stop().then(() => repository.close()),
  };
};
