import { type CommandDetail, createCommandBus, runPending } from '@keelq/core';
import { BUS_KEYS, pick, queuesOf } from '../../config/config.js';
import { loadConfigWithHandlers } from '../../config/config-file.js';
import { type Connection, chooseQueues, withConnection } from '../../config/connection.js';
import { findCommand } from '../../operations/lookup.js';
import { outcomeEntry } from '../../runtime/entries.js';
import { formatEntryInFull } from '../../runtime/log.js';
import { trapSignals } from '../../runtime/signals.js';
import type { CommonFlags } from '../flags.js';
import { printResult } from '../terminal/output.js';

export async function handleOne(flags: CommonFlags, id: string | undefined): Promise<number> {
  return withConnection(flags, (connection) => run(flags, connection, id), await loadConfigWithHandlers(flags));
}

async function run(flags: CommonFlags, connection: Connection, id: string | undefined): Promise<number> {
  const { config, repository } = connection;
  const bus = createCommandBus({ ...pick(config, BUS_KEYS), repository });
  const chosen = id === undefined ? undefined : await findRunnable(flags, connection, id);
  const queues = chosen ? [chosen.queue] : (flags.queue ?? queuesOf(config));
  const options = {
    ...pick(config, ['leaseMs', 'limits']),
    queues,
    only: chosen?.id,
    max: 1,
    signal: trapSignals().stop,
  };
  const [outcome] = await runPending(bus, options);
  if (!outcome) {
    throw new Error(
      id === undefined ? 'No command is ready to run' : `"${id}" could not be claimed: a worker may have taken it`,
    );
  }
  const entry = outcomeEntry(outcome);
  const { level: _level, event: _event, msg: _msg, ...result } = entry;
  printResult(flags, result, () => formatEntryInFull(entry));
  return outcome.type === 'succeeded' ? 0 : 1;
}

async function findRunnable(
  flags: CommonFlags,
  { inspector, config }: Connection,
  typed: string,
): Promise<CommandDetail> {
  const command = await findCommand(inspector, await chooseQueues(inspector, flags), typed);
  const { id, state, name, orderingKey } = command;
  if (state === 'failed') throw new Error(`"${id}" has failed. "keelq retry" makes it pending again`);
  if (state === 'completed') throw new Error(`"${id}" has already completed`);
  if (state === 'waiting') throw new Error(`"${id}" is waiting in a step`);
  if (state === 'running') throw new Error(`"${id}" is already running`);
  if (state === 'blocked')
    throw new Error(
      `"${id}" waits for an earlier command with ${orderingKey ? `the ordering key "${orderingKey}"` : 'its id'}`,
    );
  if (name !== '' && !config.handlers?.some(({ policy }) => policy.name === name)) {
    throw new Error(`The config has no handler for "${name}"`);
  }
  return command;
}
