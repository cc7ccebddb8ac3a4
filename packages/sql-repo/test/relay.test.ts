import { join } from 'node:path';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { createCommandBus, createMemoryRepository, StorageError } from '@keelq/core';
import { createSqliteRepository } from '@keelq/sql-repo';
import { seededRandom, tempDir, until } from '@keelq/testkit';
import { test } from 'vitest';

const ROWS = 1500;
const QUEUES = ['default', 'mail'];

/** Has each of the methods dawdle, and now and then fail before or after it has taken effect. */
function unreliable(target, methods, random) {
  const mishap = async () => {
    while (random() < 0.7) await nextTurn();
    if (random() < 0.1) throw new StorageError('KEELQ_UNAVAILABLE', 'Cut off', { outcome: 'unknown' });
  };
  const wrap =
    (method) =>
    async (...args) => {
      await mishap();
      const result = await target[method](...args);
      await mishap();
      return result;
    };
  return new Proxy(target, { get: (_, name) => (methods.includes(name) ? wrap(name) : target[name].bind(target)) });
}

test.concurrent.for([1, 2, 3])(
  'relays that fail at any step store each row once and in order, and leave no mark (seed %i)',
  async (seed, { expect, onTestFinished }) => {
    const random = seededRandom(seed);
    const database = createSqliteRepository({ path: join(tempDir(), 'parked.db') });
    const queue = createMemoryRepository();
    onTestFinished(() => Promise.all([queue.close(), database.close()]));
    const numbers = Array.from({ length: ROWS }, (_, index) => index);
    await Promise.all(
      numbers.map((n) => database.store(`${n}`, { name: 'note', payload: n, queue: QUEUES[n % 2], orderingKey: 'k' })),
    );

    // Each command is finished as soon as it is stored, so that nothing but its mark can keep out a second copy.
    const stored = { default: [], mail: [] };
    const send = queue.relay.send.bind(queue.relay);
    let turn = Promise.resolve();
    queue.relay.send = (name, source, epoch, commands) => {
      turn = turn.then(async () => {
        const write = await send(name, source, epoch, commands);
        const taken = write ? commands.filter((_, position) => !write.duplicates.includes(position)) : [];
        stored[name].push(...taken.map(({ id }) => Number(id)));
        await Promise.all(taken.map(({ id }) => queue.markAsDone(id)));
        return write;
      });
      return turn;
    };
    while ((await database.parked.backlog()).count > 0) {
      const writer = { closed: false };
      for (const _ of [1, 2, 3]) {
        const relay = unreliable(queue.relay, ['epoch', 'send', 'forget'], random);
        const parked = unreliable(database.parked, ['read', 'remove'], random);
        createCommandBus({ repository: { ...queue, writer, relay }, fallback: { ...database, parked } });
      }
      await sleep(100);
      writer.closed = true;
    }

    createCommandBus({ repository: queue, fallback: database });
    const source = await database.parked.name();
    const marksLeft = async (name) => {
      for await (const page of queue.relay.marks(name, source)) if (page.length > 0) return true;
      return false;
    };
    await until(async () => !(await marksLeft('default')) && !(await marksLeft('mail')), { timeoutMs: 50_000 });
    expect(stored).toEqual({ default: numbers.filter((n) => n % 2 === 0), mail: numbers.filter((n) => n % 2 === 1) });
  },
);
