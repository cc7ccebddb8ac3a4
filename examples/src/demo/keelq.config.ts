import { setTimeout as sleep } from 'node:timers/promises';
import { defineSchedule, handle, PermanentError } from '@keelq/core';
import { defineConfig } from '@keelq/monitor';
import { BuildReport, ChargeCard, IndexProduct, PrintLabel, SendEmail, ShipOrder } from './commands.js';

const sendEmail = handle(SendEmail, async ({ to }, { signal }) => {
  await sleep(20 + Math.random() * 80, undefined, { signal });
  if (to.endsWith('.invalid')) throw new PermanentError('The mailbox does not exist');
});

const chargeCard = handle(ChargeCard, async ({ order }, { attempt, signal }) => {
  await sleep(100 + Math.random() * 200, undefined, { signal });
  if (order % 4 === 0 && attempt === 1) throw new Error('The payment gateway answered 503');
});

const buildReport = handle(BuildReport, async ({ pages }, { progress, signal }) => {
  for (let page = 1; page <= pages; page++) {
    await sleep(300, undefined, { signal });
    progress({ page, pages });
  }
});

const indexProduct = handle(IndexProduct, () => {});

// A command of several steps. While it waits it holds no slot, and the dashboard shows how far it has come.
const shipOrder = handle(ShipOrder, async ({ order, parcels }, { step }) => {
  const shelf = await step.run('reserve stock', () => sleep(50, `A${order % 9}`));
  const labels = await step.callMany(
    'print labels',
    Array.from({ length: parcels }, (_, parcel) => PrintLabel({ order, parcel })),
  );
  await step.sleep('pack', 5000);
  await step.waitFor('picked up', { timeoutMs: 120_000 });
  await step.call('tell the customer', SendEmail({ to: `customer${order}@example.com`, subject: 'On its way' }));
  return { shelf, labels };
});

const printLabel = handle(PrintLabel, ({ order, parcel }) => sleep(200, `label-${order}-${parcel}`));

export default defineConfig({
  // Keys of its own, in case REDIS_URL names a server that holds real commands.
  prefix: 'keelq-demo',
  handlers: [sendEmail, chargeCard, buildReport, indexProduct, shipOrder, printLabel],
  schedules: [defineSchedule('sales-report', BuildReport({ pages: 8 }), { everyMs: 20_000 })],
  concurrency: 20,
});
