// Usage: node place-order.js EMAIL ITEM. Each item can be sold once. The order and its confirmation are saved together
// or not at all, whether or not Redis is up.
import { createCommandBus } from '@keelq/core';
import { close, outbox, pool, repository, SendConfirmation } from './shop.js';

const [to = '', item] = process.argv.slice(2);
const bus = createCommandBus({ repository, outbox });

const client = await pool.connect();
try {
  await client.query('BEGIN');
  const { rows } = await client.query('INSERT INTO orders (email) VALUES ($1) RETURNING id', [to]);
  const orderId: number = rows[0].id;
  await bus.dispatch(SendConfirmation({ orderId, to }), { transaction: client });
  // This fails if the item is sold, and the rollback then takes the confirmation with it.
  await client.query('UPDATE orders SET item = $1 WHERE id = $2', [item, orderId]);
  await client.query('COMMIT');
  console.log(`Placed order ${orderId}`);
} catch (error) {
  await client.query('ROLLBACK');
  console.log(`No order was placed: ${(error as Error).message}`);
} finally {
  client.release();
  await close();
}
