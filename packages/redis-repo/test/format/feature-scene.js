// The commands with which a fixture covers what format 2 added. They lie under a prefix of their own.
import { defineCommand, defineSchedule, handle, runPending } from '@keelq/core';

export const PREFIX = 'features';
export const FIFTY_YEARS_MS = 50 * 365 * 86_400_000;

const keepCompleted = { count: 100 };
export const Double = defineCommand('double', { keepCompleted });
export const Remote = defineCommand('remote', { queue: 'remote' });
export const Flow = defineCommand('flow', { keepCompleted });
export const Foreign = defineCommand('foreign', { keepCompleted });

/** `charge` gives the value of the first step of a flow. */
export function handlersWith(charge) {
  return [
    handle(Double, (n, { log }) => {
      log('Doubling', n);
      return 2 * n;
    }),
    handle(Remote, (n) => n + 1),
    handle(Flow, async (wait, { step }) => {
      const charged = await step.run('charge', charge);
      if (wait === 'sleep') await step.sleep('cool-off', FIFTY_YEARS_MS);
      if (wait === 'children') return [charged, await step.callMany('parts', [Remote(1), Remote(2)])];
      return [charged, await step.waitFor('approved')];
    }),
  ];
}

/** The bus has the handlers above. */
export async function writeFeatures(bus, { inspector }) {
  await inspector.setPaused('remote', true);
  await bus.dispatch(Foreign(), { id: 'set-aside' });
  await bus.dispatch(Double(21), { id: 'kept' });
  await bus.dispatch(Double(0), { id: 'cancelled', delayMs: FIFTY_YEARS_MS });
  await bus.cancel(Double, 'cancelled');
  for (const wait of ['sleep', 'children', 'approval']) await bus.dispatch(Flow(wait), { id: wait });
  await runPending(bus);

  for (const [id, tenant] of [
    ['a1', 'a'],
    ['a2', 'a'],
    ['b1', 'b'],
    ['p1', 'paused'],
  ])
    await bus.dispatch(Double(1), { id, tenant });
  await inspector.setTenantPaused('default', 'paused', true);
  await inspector.setLimits('default', { concurrency: 7, perTenant: { concurrency: 2 } });
  await bus.dispatch(Double(1), { id: 'ranked-delayed', priority: 3, delayMs: FIFTY_YEARS_MS });
  await bus.dispatch(Double(1), { debounce: { key: 'doc', waitMs: FIFTY_YEARS_MS } });
  await bus.schedules.upsert(
    defineSchedule('digest', Double(5), { everyMs: 3_600_000, startAt: Date.now() + FIFTY_YEARS_MS }),
  );
}
