import { createClient } from 'redis';
import { timed } from '../process/clock.js';
import { expectCount, rateOf, type Session } from './workload.js';

export interface ClientParams {
  readonly url: string;
  readonly resilient: boolean;
  /** How many commands are issued before their replies are awaited. */
  readonly depth: number;
}

interface Strings {
  set(key: string, value: string): Promise<unknown>;
  get(key: string): Promise<unknown>;
  close(): Promise<unknown>;
}

async function connect({ url, resilient }: ClientParams): Promise<Strings> {
  if (!resilient) return createClient({ url }).connect();
  return (await import('@keelq/resilient-client')).createResilientClient({ url }).connect();
}

/** Writes a key and reads it back, again and again. */
export async function open(params: ClientParams): Promise<Session> {
  const client = await connect(params);
  const call = (step: number): Promise<unknown> => (step % 2 ? client.get('key') : client.set('key', String(step + 1)));
  const isRight = (reply: unknown, step: number): boolean => reply === (step % 2 ? String(step) : 'OK');

  async function sequential(size: number): Promise<number> {
    let right = 0;
    for (let step = 0; step < size; step++) if (isRight(await call(step), step)) right++;
    return right;
  }

  async function pipelined(size: number): Promise<number> {
    let right = 0;
    for (let start = 0; start < size; start += params.depth) {
      const calls = Array.from({ length: Math.min(params.depth, size - start) }, (_, at) => call(start + at));
      right += (await Promise.all(calls)).filter((reply, at) => isRight(reply, start + at)).length;
    }
    return right;
  }

  return {
    async sample(size) {
      const run = params.depth === 1 ? sequential : pipelined;
      return rateOf(size, await timed(async () => expectCount('right replies', await run(size), size)));
    },
    close: async () => void (await client.close()),
  };
}
