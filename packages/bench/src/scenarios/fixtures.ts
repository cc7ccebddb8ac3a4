import { setTimeout as sleep } from 'node:timers/promises';
import { serializeCommand } from '@keelq/core';
import type { RedisServer } from '@keelq/testkit';
import type { Place } from '../contenders/contender.js';
import { timed } from '../process/clock.js';
import type { Lab } from '../run/lab.js';
import type { Plan } from '../run/plan.js';
import type { Kind } from '../workloads/items.js';
import { payloadMaker } from '../workloads/payloads.js';
import type { Sample } from '../workloads/workload.js';

export const MILLION = 1_000_000;

/** The start of the keys that hold a command each. keelq has nothing to do with them. */
export const LEGACY = 'legacy:pending:';

const COMMAND = { name: 'job', payload: payloadMaker()(10_000_000) };

const WRITE_MANY = `
for n = tonumber(ARGV[1]), tonumber(ARGV[2]) do
  local id = string.format('%020d', n)
  if ARGV[3] == 'keys' then redis.call('SET', ARGV[4] .. id, ARGV[5]) else redis.call('HSET', ARGV[4], id, ARGV[5]) end
end`;
const WRITE_STEP = 50_000;

/** Writes one value many times: as keys that start with `name`, or as fields of the hash `name`. */
export async function writeMany(
  server: RedisServer,
  as: 'keys' | 'fields',
  name: string,
  size: number,
  value = serializeCommand(COMMAND),
): Promise<void> {
  for (let first = 1; first <= size; first += WRITE_STEP) {
    await server.call('EVAL', WRITE_MANY, 0, first, Math.min(size, first + WRITE_STEP - 1), as, name, value);
  }
}

export function placeOn({ url }: { readonly url: string }): Place {
  return { url, name: 'command' };
}

export function fillWith(lab: Lab, server: RedisServer, size: number, kind?: Kind): Promise<void> {
  return lab.runOnce({ workload: 'fill', params: { place: placeOn(server), kind } }, size);
}

/** A server on which so many commands are pending. Scenarios put back as many as they take, or nearly. */
export function backlog(lab: Lab, size: number): Promise<RedisServer> {
  return lab.fixture(`backlog of ${size}`, (server) => fillWith(lab, server, size));
}

/** A server with a million keys that are not keelq's. */
export function crowd(lab: Lab, plan: Plan): Promise<RedisServer> {
  return lab.fixture('crowd', (server) => writeMany(server, 'keys', LEGACY, plan.big(MILLION)));
}

/** Adds the reading `stall`: the longest that another client, which sends a PING every millisecond, waited for one. */
export async function withSecondClient(server: RedisServer, sample: () => Promise<Sample>): Promise<Sample> {
  let [stall, watching] = [0, true];
  async function watch(): Promise<void> {
    for (; watching; await sleep(1)) stall = Math.max(stall, await timed(() => server.call('PING')));
  }
  const sampled = (): Promise<Sample> =>
    sample().finally(() => {
      watching = false;
    });
  const [, { spanMs, readings }] = await Promise.all([watch(), sampled()]);
  return { spanMs, readings: { ...readings, stall } };
}
