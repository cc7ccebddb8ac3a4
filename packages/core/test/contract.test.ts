import { createMemoryRepository } from '@keelq/core';
import { testCommandRepository, testQueueRepository } from '@keelq/core/testing';
import { describe, expect, test } from 'vitest';

describe('the memory repository', () => testQueueRepository({ test, create: () => createMemoryRepository() }));

async function failuresOf(suite, breakIt) {
  const bodies = new Map();
  suite({ test: (name, body) => bodies.set(name, body), create: () => breakIt(createMemoryRepository()) });
  const failures = [];
  for (const [name, body] of bodies) await body().catch(() => failures.push(name));
  return failures;
}

test('the five-method suite fails a repository that keeps only name and payload', async () => {
  const failures = await failuresOf(testCommandRepository, (repository) => ({
    ...repository,
    store: (id, { name, payload }) => repository.store(id, { name, payload }),
  }));
  expect(failures).toEqual(['keeps every field of a command', 'keeps the debounce of a command']);
});

test('the five-method suite closes each repository, also after a failure', async () => {
  let open = 0;
  const failures = await failuresOf(testCommandRepository, (repository) => {
    open += 1;
    return { ...repository, markAsFailed: async () => {}, close: () => open-- };
  });
  expect([failures, open]).toEqual([
    [
      'markAsFailed takes any error or none',
      'store takes the place of a failed command',
      'the markAs methods reach a command of a named queue',
    ],
    0,
  ]);
});
