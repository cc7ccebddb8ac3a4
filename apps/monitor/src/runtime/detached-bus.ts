import { type BusOptions, type CommandBus, type CommandRepository, createCommandBus } from '@keelq/core';

const NOWHERE: CommandRepository = {
  store: async () => {},
  getPendingCommands: async () => new Map(),
  findPendingCommand: async () => undefined,
  markAsDone: async () => {},
  markAsFailed: async () => {},
};

/**
 * A bus that validates and runs commands, and stores nothing. It is not over the memory repository, into which a
 * bus would replay the commands parked in a definition's fallback database.
 */
export function createDetachedBus(options: Omit<BusOptions, 'repository' | 'fallback'>): CommandBus {
  return createCommandBus({ ...options, repository: NOWHERE });
}
