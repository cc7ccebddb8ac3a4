import assert from 'node:assert/strict';
import { DEFAULT_QUEUE } from '../../limits.js';
import type { QueueLimits } from '../../storage/queue-limits.js';
import type {
  ExchangeReply,
  ExchangeRequest,
  Handoff,
  ScheduleInfo,
  Settlement,
  WorkSession,
  WorkSource,
} from '../../storage/work.js';

type Ask = Partial<ExchangeRequest>;

export interface ClaimerOptions {
  readonly queue?: string;
  /** Default: only `job`. */
  readonly handles?: readonly string[];
  readonly limits?: QueueLimits;
  readonly schedules?: readonly ScheduleInfo[];
}

/** So long that no lease expires in a test, however slow the machine. */
const LEASE_MS = 120_000;

/**
 * The storage side of a worker on one queue, driven one exchange at a time. Unless a request says otherwise, it reports
 * all that it holds as started and has received no handoff.
 */
export class Claimer {
  session!: WorkSession;
  lease = '';
  readonly id: string;
  /** What storage has told it since its last request. */
  woken = false;
  handoffs: Handoff[] = [];
  readonly #queue: string;
  readonly #options: ClaimerOptions;
  #sequence = 0;

  constructor(id: string, options: ClaimerOptions) {
    this.id = id;
    this.#queue = options.queue ?? DEFAULT_QUEUE;
    this.#options = options;
  }

  async open(work: WorkSource): Promise<void> {
    const { handles = ['job'], schedules = [], limits } = this.#options;
    this.session = await work.open({
      worker: { id: this.id, host: 'host', pid: 1, handles, schedules },
      leaseMs: LEASE_MS,
      limits: new Map(limits && [[this.#queue, limits]]),
      onHandoff: (_, handoff) => void this.handoffs.push(handoff),
      onWake: () => {
        this.woken = true;
      },
      onHealth: () => {},
    });
    await this.newLease();
  }

  async newLease(): Promise<void> {
    this.lease = await this.session.lease(this.#queue, 10);
    this.#sequence = 0;
  }

  /** The next request, not yet sent. */
  request(ask: Ask): ExchangeRequest {
    this.woken = false;
    this.handoffs = [];
    return {
      queue: this.#queue,
      lease: this.lease,
      sequence: ++this.#sequence,
      handed: 0,
      settlements: [],
      holding: true,
      unstarted: [],
      prefetched: 0,
      count: 0,
      ahead: 0,
      ...ask,
    };
  }

  async exchange(ask: Ask = {}): Promise<ExchangeReply> {
    const reply = await this.session.exchange(this.request(ask));
    assert.ok(reply, 'The lease has ended');
    return reply;
  }

  /** Resolves with the claimed ids. */
  async claim(count = 100, ask: Ask = {}): Promise<string[]> {
    return idsOf((await this.exchange({ count, ...ask })).claimed);
  }

  /** Claims, and then says that the commands have started. */
  async start(count = 100, ask: Ask = {}): Promise<string[]> {
    const ids = await this.claim(count, ask);
    await this.exchange();
    return ids;
  }

  /** Resolves with the refused ids. */
  async settle(...settlements: Settlement[]): Promise<string[]> {
    const { refused, wanted } = await this.exchange({ settlements });
    assert.deepEqual(wanted, [], 'Storage wants details that nobody needs');
    return refused.toSorted();
  }

  finish(...ids: string[]): Promise<string[]> {
    return this.settle(...ids.map((id) => ({ kind: 'done', id }) as const));
  }
}

export function idsOf(commands: readonly { id: string }[] | undefined): string[] {
  return commands?.map(({ id }) => id) ?? [];
}
