// Stores migrated commands so that a run may be killed or started twice, and each command still runs once.
//
// Where one script can reach both the source and the queue, `move` stores the command and deletes the source together.
// It passes a proof, the source's value as it was read, and the script leaves alone a source that has changed since.
//
// Elsewhere `copyThenRemove` takes three steps: it stores the command with a mark that names its source, deletes the
// source, and lets the mark expire. A rerun that still finds the source also finds the mark, and only deletes.
import type { PayloadCodec } from '@keelq/core/storage';
import type { Script } from '@keelq/redis-repo/layout';
import { type Bytes, batchesOf } from '../bytes.js';
import { CLOCK, COPY, PREVIEW, RELEASE } from '../lua/scripts.js';
import type { RunOptions } from '../run/options.js';
import type { Server } from '../run/server.js';
import type { Arrival } from './convert.js';
import { Rehearsal } from './rehearsal.js';

/** What a script did with one command. Only after the first two may its source be deleted. */
export type Outcome = 'moved' | 'duplicate' | 'conflict' | 'changed' | 'vanished' | 'full';

/** A command and where it comes from. `outcome` is set once a script has seen it. */
export interface Transfer {
  readonly arrival: Arrival;
  outcome?: Outcome;
}

/** How a script finds and checks the sources of a batch. */
interface Sources<T> {
  keys?(batch: readonly T[]): readonly Bytes[];
  field?(transfer: T): Bytes;
  proof(transfer: T): Bytes;
}

interface Originals<T> {
  /** From `now`, taken before they were read. */
  readonly readAt: number;
  /** The same whenever this source is read, and different for any other. */
  fingerprint(transfer: T): string;
  /** Deletes them, and returns those that are gone. */
  remove(batch: readonly T[]): Promise<readonly T[]>;
}

/** keelq's side of a migration. */
export class Target {
  readonly #server: Server;
  readonly dryRun: boolean;
  readonly rehearsal: Rehearsal | undefined;

  constructor(server: Server, codec: PayloadCodec, { dryRun = false, handlers = [] }: RunOptions) {
    this.#server = server;
    this.dryRun = dryRun;
    this.rehearsal = dryRun && handlers.length > 0 ? new Rehearsal(handlers, codec) : undefined;
  }

  now(): Promise<number> {
    return this.#server.run(CLOCK, []);
  }

  /** Stores the commands and deletes their sources, in one script. */
  async move<T extends Transfer>(script: Script, transfers: readonly T[], sources: Sources<T>): Promise<void> {
    const preview = { ...sources, keys: sources.field && sources.keys, proof: () => '' };
    for (const [queue, batch] of byQueue(transfers)) {
      await this.#send(script, queue, batch, this.dryRun ? preview : sources, 0);
    }
  }

  /** Stores the commands and then deletes their sources. Cut short anywhere, it can be done again. */
  async copyThenRemove<T extends Transfer>(transfers: readonly T[], originals: Originals<T>): Promise<void> {
    const proof = (transfer: T): string => `migrated:${originals.fingerprint(transfer)}`;
    for (const [queue, batch] of byQueue(transfers)) {
      await this.#send(COPY, queue, batch, { proof }, originals.readAt);
      const stored = batch.filter(({ outcome }) => outcome === 'moved' || outcome === 'duplicate');
      if (this.dryRun || stored.length === 0) continue;
      const gone = await originals.remove(stored);
      await this.#server.write(RELEASE, queue, ['', '', `${await this.now()}`, ...gone.map(proof)]);
    }
  }

  async #send<T extends Transfer>(
    script: Script,
    queue: string,
    batch: readonly T[],
    sources: Sources<T>,
    readAt: number,
  ): Promise<void> {
    const args: Bytes[] = ['', '', `${readAt}`, JSON.stringify(batch.map(({ arrival }) => arrival.details ?? 0))];
    for (const transfer of batch) args.push(transfer.arrival.id, transfer.arrival.body, sources.proof(transfer));
    if (sources.field) args.push(...batch.map(sources.field));
    const keys = sources.keys?.(batch);
    const reply = await (this.dryRun
      ? this.#server.run<Buffer>(PREVIEW, args, keys, queue)
      : this.#server.write(script, queue, args, keys));
    const outcomes = reply.toString().split(' ') as Outcome[];
    for (const [index, transfer] of batch.entries()) transfer.outcome = outcomes[index];
    if (this.rehearsal === undefined) return;
    for (const { arrival, outcome } of batch) if (outcome === 'moved') await this.rehearsal.check(arrival);
  }
}

function* byQueue<T extends Transfer>(transfers: readonly T[]): Generator<[queue: string, batch: T[]]> {
  for (const queue of new Set(transfers.map(({ arrival }) => arrival.queue))) {
    const own = transfers.filter(({ arrival }) => arrival.queue === queue);
    for (const batch of batchesOf(own, ({ arrival }) => sizeOf(arrival))) yield [queue, batch];
  }
}

function sizeOf({ body, details }: Arrival): number {
  return Buffer.byteLength(body) + (details?.failure?.[1].length ?? 0);
}
