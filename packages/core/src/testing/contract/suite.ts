import type { CommandRepository } from '../../storage/five-methods.js';

export interface ContractOptions<Repository> {
  /** The `test` or `it` of your test framework. */
  readonly test: (name: string, body: () => Promise<void>) => unknown;
  /** Makes an empty repository. If it has a `close` method, that is called after the test. */
  readonly create: () => Repository | Promise<Repository>;
}

export type ContractCase<Repository> = (repository: Repository) => Promise<void>;

export function registerCases<Repository extends CommandRepository>(
  { test, create }: ContractOptions<Repository>,
  cases: Readonly<Record<string, ContractCase<Repository>>>,
): void {
  for (const [name, run] of Object.entries(cases)) {
    test(name, async () => {
      const repository = await create();
      try {
        await run(repository);
      } finally {
        await (repository as { close?: () => unknown }).close?.();
      }
    });
  }
}
