import { startNode, startPostgres, startRedis } from '@keelq/testkit';
import { expect, onTestFinished, test } from 'vitest';

test('an order that commits is confirmed, even if Redis was down, and one that rolls back is not', async () => {
  const [postgres, redis] = await Promise.all([startPostgres(), startRedis()]);
  onTestFinished(() => Promise.all([postgres.close(), redis.close()]));
  const env = { DATABASE_URL: postgres.url, REDIS_URL: redis.url };
  const start = (script, ...args) =>
    startNode(new URL(`../../dist/orders/${script}.js`, import.meta.url), { args, env });
  async function order(...args) {
    const child = start('place-order', ...args);
    expect(await child.exited, child.stderr).toEqual({ code: 0, signal: null });
    return child.stdout;
  }

  await redis.stop();
  expect(await order('ada@example.com', 'vase')).toBe('Placed order 1\n');
  await redis.start();
  expect(await order('bob@example.com', 'vase')).toMatch(/^No order was placed: duplicate key/);
  expect(await order('eve@example.com', 'lamp')).toBe('Placed order 3\n');
  const mailer = start('send-mail');
  await mailer.waitForOutput('order 3');
  expect(await mailer.kill('SIGINT')).toEqual({ code: 0, signal: null });
  expect(mailer.stdout).toBe('Mailed ada@example.com about order 1\nMailed eve@example.com about order 3\n');
});
