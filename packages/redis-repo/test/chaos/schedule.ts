import { setTimeout as sleep } from 'node:timers/promises';
import { seededRandom } from '@keelq/testkit';
import { now } from './journal.js';
import type { Actor, Stage, Worker } from './stage.js';

const MEAN_GAP_MS = 700;
/** Against the default lease of 10 s. A brief fault excuses no second run. */
const SPAN_MS = { brief: 2000, long: 13_000 };
/** Time for a worker to finish a command before its producer learns that the reply is lost. */
const BEFORE_CUT_MS = 150;
/** Is among the keys of every script, on every queue. */
const WRITE = ':pending';
const ROLLING_GAP_MS = 1000;

interface Fault {
  readonly name: string;
  /** How many times it is in each shuffled round of faults. */
  readonly weight: number;
  readonly among: readonly object[];
  strike(target: never): unknown;
}

/** Strikes the stage with faults in a seeded order. Each process suffers one lasting fault at a time. */
export class Schedule {
  /** How often each fault struck. */
  readonly counts: Record<string, number> = {};
  readonly #stage: Stage;
  readonly #random: () => number;
  readonly #keepReceipts: boolean;
  readonly #underWay = new Map<object, Promise<unknown>>();

  constructor(stage: Stage, seed: number, keepReceipts: boolean) {
    this.#stage = stage;
    this.#random = seededRandom(seed);
    this.#keepReceipts = keepReceipts;
  }

  /** Resolves when the producers have ended, or the time is up, and every fault has been healed. */
  async run(longestMs: number): Promise<void> {
    const endsAt = now() + longestMs;
    const goesOn = (): boolean => now() < endsAt && this.#stage.producers.some(isLoad);
    for (let round: Fault[] = []; goesOn(); await sleep(2 * MEAN_GAP_MS * this.#random())) {
      if (round.length === 0) round = this.#faults().flatMap((fault) => Array(fault.weight).fill(fault));
      this.#strike(this.#takeOne(round) as Fault);
    }
    await Promise.all(this.#underWay.values());
    await Promise.all(this.#stage.actors.map(({ proxy }) => proxy.heal()));
  }

  #takeOne<Item>(items: Item[]): Item | undefined {
    return items.splice(Math.floor(this.#random() * items.length), 1)[0];
  }

  #strike({ name, among, strike }: Fault): void {
    const target = this.#takeOne(among.filter((one) => !this.#underWay.has(one)));
    if (!target) return;
    this.counts[name] = (this.counts[name] ?? 0) + 1;
    const ended = Promise.resolve(strike(target as never)).then(() => this.#underWay.delete(target));
    this.#underWay.set(target, ended);
  }

  #faults(): Fault[] {
    const { redis, producers, workers, followers, actors, outbox } = this.#stage;
    const fault = (name: string, weight: number, among: object[], strike: (actor: Worker) => unknown): Fault => ({
      name,
      weight,
      among,
      strike,
    });
    const beforeCut = (): Promise<void> => this.#beforeCut();
    const { brief, long } = SPAN_MS;
    return [
      fault('reply to a producer cut', 7, producers, ({ proxy }) => void proxy.cutReply(WRITE, { beforeCut })),
      fault('reply to a worker cut', 5, workers, ({ proxy }) => void proxy.cutReply(WRITE, { beforeCut })),
      fault('request cut', 2, actors, ({ proxy }) => void proxy.cutRequest(WRITE)),
      fault('request delivered late', 2, actors, ({ proxy }) => {
        void proxy.holdRequest(WRITE).then(({ release }) => sleep(1000).then(release));
      }),
      fault('connections dropped', 2, actors, ({ proxy }) => proxy.dropConnections()),
      fault('connections silenced briefly', 2, actors, (actor) => silence(actor, brief)),
      fault('follower disconnected', 2, followers, ({ proxy }) => proxy.dropConnections()),
      fault('follower frozen', 1, followers, (follower) => freeze(follower, long)),
      fault('worker frozen briefly', 1, workers, (worker) => freeze(worker, brief)),
      fault('worker cut off', 1, workers, (worker) => this.#absent(worker, () => silence(worker, long))),
      fault('worker frozen', 1, workers, (worker) => this.#absent(worker, () => freeze(worker, long))),
      fault('worker killed', 2, workers, (worker) => this.#kill(worker)),
      fault('workers killed in turn', 1, [workers], () => this.#killInTurn()),
      fault('relay killed', 3, outbox.relays, (relay) => outbox.killRelay(relay)),
      fault('relay delayed', 2, outbox.relays, (relay) => outbox.delayRelay(relay)),
      fault('Postgres killed', 2, [outbox.postgres], () => outbox.restartPostgres()),
      fault('script cache flushed', 2, [redis], () => redis.call('SCRIPT', 'FLUSH')),
      fault('server killed', 1, [redis], () => this.#restartServer()),
    ];
  }

  async #absent({ name }: Actor, fault: () => Promise<unknown>): Promise<void> {
    const from = now();
    await fault();
    this.#stage.absences.push({ worker: name, from, to: now() });
  }

  async #kill(worker: Worker): Promise<void> {
    await this.#absent(worker, () => worker.child.kill('SIGKILL'));
    Object.assign(worker, this.#stage.startWorker(worker.proxy, worker.service));
  }

  /** As a deploy without a grace period does. A command may lose several workers in a row through no fault of its own. */
  async #killInTurn(): Promise<void> {
    for (const worker of this.#stage.workers) {
      if (this.#underWay.has(worker)) continue;
      const killed = this.#kill(worker).then(() => this.#underWay.delete(worker));
      this.#underWay.set(worker, killed);
      await killed;
      await sleep(ROLLING_GAP_MS);
    }
  }

  /** The proxies refuse meanwhile, as a dead server does, so that dispatches can fail as certainly not stored. */
  async #restartServer(): Promise<void> {
    const { redis, producers } = this.#stage;
    await redis.kill();
    const idle = producers.filter((producer) => !this.#underWay.has(producer));
    for (const { proxy } of idle) proxy.refuse();
    await sleep(1000);
    await redis.start();
    // As the manual asks after a crash: the server may have left half a script in its file, for the next start to apply.
    await redis.rewriteAppendOnlyFile();
    await Promise.all(idle.map(({ proxy }) => proxy.heal()));
  }

  /** To disable receipts, it erases them from the server before the writer can retry. */
  async #beforeCut(): Promise<void> {
    await sleep(BEFORE_CUT_MS);
    if (this.#keepReceipts) return;
    const erase = `for _, name in ipairs(redis.call('HKEYS', KEYS[1])) do
      if string.sub(name, 1, 2) == 'w:' then redis.call('HDEL', KEYS[1], name) end
    end`;
    // The server may be down.
    await this.#stage.redis.call('EVAL', erase, 1, 'command:notes').catch(() => {});
  }
}

/** The producer of features waits for results, which faults without end could put off for ever. */
function isLoad({ name, child }: Actor): boolean {
  return child.running && name.startsWith('producer');
}

async function silence({ proxy }: Actor, ms: number): Promise<void> {
  proxy.blackhole();
  await sleep(ms);
  await proxy.heal();
}

async function freeze({ child }: Actor, ms: number): Promise<void> {
  child.freeze();
  await sleep(ms);
  child.thaw();
}
