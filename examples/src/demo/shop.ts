import { setTimeout as sleep } from 'node:timers/promises';
import type { CommandBus } from '@keelq/core';
import { ChargeCard, IndexProduct, SendEmail, ShipOrder } from './commands.js';

const ORDERS_PER_IMPORT = 40;
const ORDERS_PER_SHIPMENT = 10;
const PRODUCTS = 5000;

/** The producer: a shop that takes about one order a second, and now and then imports its catalogue. */
export async function runShop(bus: CommandBus, closed: AbortSignal): Promise<void> {
  for (let order = 1; !closed.aborted; order++) {
    try {
      await takeOrder(bus, order);
      if (order % ORDERS_PER_SHIPMENT === 1) await ship(bus, order);
      if (order % ORDERS_PER_IMPORT === 0) await importCatalogue(bus);
    } catch (error) {
      console.error(`The shop lost order ${order}: ${(error as Error).message}`);
    }
    await sleep(400 + Math.random() * 800);
  }
}

async function takeOrder(bus: CommandBus, order: number): Promise<void> {
  const to = `customer${order}@example.${order % 15 === 6 ? 'invalid' : 'com'}`;
  await bus.dispatch(ChargeCard({ order, cents: 500 + ((order * 731) % 9000), card: 'tok_visa' }));
  await bus.dispatch(SendEmail({ to, subject: `Order ${order} is confirmed` }));
  if (order % 5 === 0) await bus.dispatch(SendEmail({ to, subject: 'How did we do?' }), { delayMs: 60_000 });
}

/** The courier who brings the boxes for this shipment picks up the one from two visits ago. */
async function ship(bus: CommandBus, order: number): Promise<void> {
  await bus.dispatch(ShipOrder({ order, parcels: 3 }), { id: `shipment-${order}` });
  await bus.notify(ShipOrder, `shipment-${order - 2 * ORDERS_PER_SHIPMENT}`, 'picked up', { courier: 'Hermes' });
}

async function importCatalogue(bus: CommandBus): Promise<void> {
  await bus.dispatchMany(Array.from({ length: PRODUCTS }, (_, index) => IndexProduct({ sku: `sku-${index}` })));
}
