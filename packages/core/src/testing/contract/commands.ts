import assert from 'node:assert/strict';
import type { CommandRepository, StoredCommand } from '../../storage/five-methods.js';
import { type ContractCase, type ContractOptions, registerCases } from './suite.js';

const PLAIN: StoredCommand = { name: 'send-email', payload: { to: 'ada@example.com' } };

const ODD_IDS = ['__proto__', 'a b', ' a', 'A', 'a', "'; --", '%', '*', '{x}:y', 'é😀', 'a\nb', '0', 'x'.repeat(512)];

async function pendingIds(repository: CommandRepository): Promise<string[]> {
  return [...(await repository.getPendingCommands()).keys()].sort();
}

async function assertKept(repository: CommandRepository, command: StoredCommand): Promise<void> {
  await repository.store('a', command);
  assert.deepEqual(await repository.findPendingCommand('a'), command);
  assert.deepEqual(await repository.getPendingCommands(), new Map([['a', command]]));
}

const CASES: Record<string, ContractCase<CommandRepository>> = {
  async 'starts empty'(repository) {
    assert.deepEqual(await repository.getPendingCommands(), new Map());
    assert.equal(await repository.findPendingCommand('a'), undefined);
  },

  'finds and lists a stored command': (repository) => assertKept(repository, PLAIN),

  'keeps every field of a command': (repository) =>
    assertKept(repository, {
      ...PLAIN,
      queue: 'mail',
      priority: -3,
      orderingKey: 'user:1',
      runAt: Date.now() + 3_600_000,
      tenant: 'acme',
      dedupeMs: 60_000,
      maxAttempts: 4,
      keep: { completed: { ageMs: 1000, count: 2 }, failed: false },
      metadata: { tenant: 'acme', at: new Date(5) },
      parking: '{"at":1.5,"token":"t"}',
    }),

  async 'keeps the debounce of a command'(repository) {
    const debounce = { key: 'doc:1', waitMs: 3_600_000, maxWaitMs: 7_200_000 };
    await repository.store('a', { ...PLAIN, debounce });
    assert.deepEqual((await repository.findPendingCommand('a'))?.debounce, debounce);
  },

  'keeps values that JSON cannot carry': (repository) =>
    assertKept(repository, {
      name: 'rich',
      payload: {
        date: new Date(0),
        big: 2n ** 70n,
        map: new Map([[1, new Set(['x'])]]),
        bytes: [new Uint8Array([0, 255]), Buffer.from('hi')],
        numbers: [Number.NaN, -0, Number.POSITIVE_INFINITY, 9_007_199_254_740_991],
        empty: [[], {}, '', null, undefined],
        text: 'nul \0, half \ud800, line\r\n',
      },
    }),

  'keeps a command without a payload': (repository) => assertKept(repository, { name: 'tick', payload: undefined }),

  async 'is not affected by later changes to a payload'(repository) {
    const payload = { items: [1] };
    await repository.store('a', { name: 'order', payload });
    payload.items.push(2);
    const found = (await repository.findPendingCommand('a')) as StoredCommand;
    (found.payload as typeof payload).items.push(3);
    assert.deepEqual((await repository.findPendingCommand('a'))?.payload, { items: [1] });
  },

  async 'takes any text as an id'(repository) {
    for (const id of ODD_IDS) await repository.store(id, { name: 'echo', payload: id });
    assert.deepEqual(await pendingIds(repository), ODD_IDS.toSorted());
    for (const id of ODD_IDS) {
      assert.equal((await repository.findPendingCommand(id))?.payload, id);
      await repository.markAsDone(id);
    }
    assert.deepEqual(await pendingIds(repository), []);
  },

  async 'store does nothing when the id is pending'(repository) {
    await Promise.all([repository.store('a', PLAIN), repository.store('a', PLAIN)]);
    await repository.store('a', { name: 'other', payload: 2 });
    assert.deepEqual(await repository.getPendingCommands(), new Map([['a', PLAIN]]));
  },

  async 'markAsDone removes one command and frees its id'(repository) {
    await repository.store('a', { name: 'first', payload: 1 });
    await repository.store('b', PLAIN);
    await repository.markAsDone('a');
    assert.equal(await repository.findPendingCommand('a'), undefined);
    assert.deepEqual(await pendingIds(repository), ['b']);
    await repository.store('a', PLAIN);
    assert.deepEqual(await repository.findPendingCommand('a'), PLAIN);
  },

  async 'markAsFailed takes any error or none'(repository) {
    const errors = [new Error('boom'), 'text', { code: 1n }, undefined];
    await repository.store('other', PLAIN);
    for (const [index, error] of errors.entries()) {
      const id = `id-${index}`;
      await repository.store(id, PLAIN);
      await repository.markAsFailed(id, error);
      assert.equal(await repository.findPendingCommand(id), undefined);
    }
    assert.deepEqual(await pendingIds(repository), ['other']);
  },

  async 'store takes the place of a failed command'(repository) {
    await repository.store('a', { name: 'first', payload: 1 });
    await repository.markAsFailed('a', new Error('boom'));
    await assertKept(repository, PLAIN);
  },

  async 'the markAs methods reach a command of a named queue'(repository) {
    for (const id of ['a', 'b']) await repository.store(id, { ...PLAIN, queue: 'mail' });
    await repository.markAsDone('a');
    await repository.markAsFailed('b');
    assert.deepEqual(await pendingIds(repository), []);
  },

  async 'an unknown id does nothing'(repository) {
    await repository.markAsDone('a');
    await repository.markAsFailed('a', new Error('boom'));
    await assertKept(repository, PLAIN);
  },

  async 'markAsDone racing markAsFailed never throws'(repository) {
    const ids = Array.from({ length: 20 }, (_, index) => `id-${index}`);
    for (const id of ids) await repository.store(id, PLAIN);
    const calls = [(id: string) => repository.markAsDone(id), (id: string) => repository.markAsFailed(id)];
    await Promise.all(ids.flatMap((id) => calls.reverse().map((call) => call(id))));
    assert.deepEqual(await pendingIds(repository), []);
  },

  async 'lists 1,200 commands, each once'(repository) {
    const expected = new Map<string, StoredCommand>();
    for (let index = 0; index < 1200; index++) {
      expected.set(`id-${index}`, { name: 'bulk', payload: { index, text: 'x'.repeat(100) } });
    }
    await Promise.all([...expected].map(([id, command]) => repository.store(id, command)));
    assert.deepEqual(await repository.getPendingCommands(), expected);
  },
};

/** Registers the tests that every implementation of the five `CommandRepository` methods must pass. */
export function testCommandRepository(options: ContractOptions<CommandRepository>): void {
  registerCases(options, CASES);
}
