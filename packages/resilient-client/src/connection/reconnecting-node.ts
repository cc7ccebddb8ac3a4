// The way to one server, across any number of sockets. A retry must not overtake a call, nor be overtaken by one. So
// the node works in rounds. While all is well, calls go straight out. After a setback new calls wait, those in flight
// are answered or fail, and then all that are left go out again in the order in which they were made.
//
// Every event ends in `#advance`, which chooses the next step. `Retries` decides what becomes of each failed attempt.
import { type AnyRedisClientOptions, ClientClosedError, ClientOfflineError } from '@redis/client';
import { type CreateClient, ignore, rememberDatabase } from '../node-redis/members.js';
import type { Call } from '../retry/call.js';
import { QueueFullError } from '../retry/errors.js';
import { MAX_WAITING_CALLS, type Policy } from '../retry/policy.js';
import { Retries } from '../retry/retries.js';
import { siftBySelect } from './database-change.js';
import { InFlightCalls } from './in-flight-calls.js';
import { NodeSocket } from './node-socket.js';
import { ReconnectDelay } from './reconnect-delay.js';
import type { Startup } from './startup.js';
import { TransactionState } from './transaction-state.js';
import { allowanceMs } from './watchdog.js';

/** What a node needs of the Sentinel group or cluster that it is part of. */
export interface Topology {
  /** Looks again at who serves what, and calls `reroute` on its nodes. Never rejects. */
  refresh(from: ReconnectingNode, reason: 'moved' | 'trouble'): Promise<void>;
  /** The node that should now carry this call, if one is known. */
  route(call: Call, from: ReconnectingNode): ReconnectingNode | undefined;
}

export interface NodeSettings {
  policy: Policy;
  topology?: Topology;
  /** For a node that the user connects directly. */
  startup?: Startup;
  /** Carried over from the node that this one replaces. */
  transactions?: TransactionState;
}

let submitted = 0;

export class ReconnectingNode {
  readonly socket: NodeSocket;
  readonly transactions: TransactionState;
  state: 'closed' | 'open' | 'closing' = 'closed';

  readonly #options: AnyRedisClientOptions;
  readonly #policy: Policy;
  readonly #topology: Topology | undefined;
  readonly #startup: Startup | undefined;
  readonly #retries: Retries;
  readonly #inFlight: InFlightCalls;
  readonly #reconnectDelay: ReconnectDelay;
  /** Whether a new call may go straight out. */
  #flowing = false;
  /** The refusal that showed this server to be a replica now. */
  #demotion: Error | undefined;
  #needsRefresh = false;
  #holds = 0;
  /** The wait or the work that must end before the next round. */
  #step: { timer?: NodeJS.Timeout; idle?: boolean } | undefined;
  #waitLimit: NodeJS.Timeout | undefined;
  /** False after the user's `unref()`. */
  #referenced = true;
  #waiters: ((failure?: Error) => void)[] = [];
  #closing: { done: Promise<void>; finish: () => void } | undefined;

  constructor(create: CreateClient, options: AnyRedisClientOptions, settings: NodeSettings) {
    this.#options = options;
    this.#policy = settings.policy;
    this.#topology = settings.topology;
    this.#startup = settings.startup;
    this.socket = new NodeSocket(create, options, settings.policy.replyTimeoutMs, {
      allowanceMs: () => this.#allowanceMs(),
      onLost: (cause) => this.#onDown(cause),
      onSuspect: () => void this.#topology?.refresh(this, 'trouble'),
    });
    this.#inFlight = new InFlightCalls(this.socket, {
      isFlowing: () => this.#flowing,
      onBusyChange: () => this.#updateIdleReference(),
      onLateReply: (call, reply) => this.#onLateReply(call, reply),
      onError: (call, error) => this.#onError(call, error),
    });
    this.#reconnectDelay = new ReconnectDelay(options.socket?.reconnectStrategy, (error) =>
      this.socket.emit('error', error),
    );
    this.#retries = new Retries(settings.policy, this.socket, () => this.#advance());
    this.transactions = settings.transactions ?? new TransactionState();
    this.transactions.onSelect = (database) => rememberDatabase(this.socket.client, database);
    if (this.transactions.database !== undefined) this.transactions.onSelect(this.transactions.database);
  }

  get isReady(): boolean {
    return this.socket.state === 'up';
  }

  /** Connects now, and from then on whenever the connection is lost. */
  start(): void {
    if (this.state !== 'closed') return;
    this.state = 'open';
    this.#reconnectDelay.reset();
    void this.#connect();
  }

  /** Starts if need be, and settles with the outcome of the next attempt to connect, which is made at once. */
  connect(): Promise<void> {
    this.start();
    if (this.isReady) return Promise.resolve();
    return new Promise((resolve, reject) => {
      this.#waiters.push((failure) => (failure ? reject(failure) : resolve()));
      this.#wake();
    });
  }

  submit(call: Call): Promise<unknown> {
    if (this.#startup?.state === 'connecting') return this.#startup.whenOpen(call.name, () => this.submit(call));
    call.sequence = ++submitted;
    this.transactions.track(call);
    if (this.#flowing && !call.traits.after) return this.#inFlight.send(call);
    const { promise } = call;
    const node = (this.state !== 'open' && this.#topology?.route(call, this)) || this;
    const obstacle = node.#obstacle();
    if (obstacle) call.abandon(obstacle);
    else node.#hold(call);
    return promise;
  }

  /** Hands each waiting call that belongs elsewhere to its node. */
  reroute(): void {
    if (!this.#topology) return;
    const { backlog } = this.#retries;
    for (const call of backlog.list()) {
      const target = this.#topology.route(call, this);
      if (!target || target === this || target.state !== 'open') continue;
      backlog.remove(call);
      target.#hold(call);
    }
  }

  pendingCalls(): Call[] {
    return [...this.#inFlight, ...this.#retries.backlog.list()];
  }

  /** Sends nothing until then, so that earlier calls can still be handed over. */
  holdUntil(handedOver: Promise<void>): void {
    this.#flowing = false;
    this.#holds++;
    void handedOver.then(() => {
      this.#holds--;
      this.#advance();
    });
  }

  /** Lets the calls already made finish, by default for as long as a reply may take. */
  close(graceMs = this.#policy.replyTimeoutMs, cause?: Error): Promise<void> {
    if (this.state !== 'open') return this.#closing?.done ?? Promise.resolve();
    const deadline = setTimeout(() => this.destroy(cause), graceMs);
    let finish = ignore;
    const done = new Promise<void>((resolve) => {
      finish = resolve;
    }).finally(() => clearTimeout(deadline));
    this.#closing = { done, finish };
    this.state = 'closing';
    this.#flowing = false;
    this.#advance();
    return done;
  }

  destroy(cause: Error = new ClientClosedError()): void {
    if (this.state === 'closed') return;
    this.state = 'closed';
    this.#flowing = false;
    clearTimeout(this.#step?.timer);
    this.#step = undefined;
    this.socket.destroy(cause);
    this.#evacuate(cause);
    this.#tellWaiters(cause);
    this.#startup?.close(cause);
    this.socket.emit('end');
    this.#closing?.finish();
  }

  setReferenced(referenced: boolean): void {
    this.#referenced = referenced;
    this.#updateReference();
  }

  #updateIdleReference(): void {
    if (this.#policy.allowExitWhenIdle) this.#updateReference();
  }

  /** Has the socket, or the timer before the next attempt, keep the process alive for as long as it should. */
  #updateReference(): void {
    const idle = !this.#inFlight.oldest && this.#retries.backlog.size === 0 && this.#waiters.length === 0;
    const referenced = this.#referenced && !(idle && this.#policy.allowExitWhenIdle);
    this.socket.setReferenced(referenced);
    this.#step?.timer?.[referenced ? 'ref' : 'unref']();
  }

  #obstacle(): Error | undefined {
    if (this.state !== 'open') return new ClientClosedError();
    if (this.#options.disableOfflineQueue && !this.isReady) return new ClientOfflineError();
    const limit = this.#options.commandsQueueMaxLength || MAX_WAITING_CALLS;
    return this.#retries.backlog.size >= limit ? new QueueFullError(limit) : undefined;
  }

  #hold(call: Call): void {
    this.#flowing = false;
    this.#retries.backlog.add(call);
    this.#wake();
  }

  #onLateReply(call: Call, reply: unknown): void {
    this.#retries.afterReply(call, reply);
    this.#advance();
  }

  #onError(call: Call, error: Error): void {
    const remedy = this.#retries.afterFailure(call, error, this.#inFlight);
    if (remedy === 'reconnect') this.#demotion = error;
    if (remedy === 'moved') this.#needsRefresh = true;
    if (this.#demotion || this.#retries.backlog.size > 0) this.#flowing = false;
    if (remedy) this.#limitWait();
    this.#advance();
  }

  /** A refused call waits for the calls in flight to end, which a call that blocks without a timeout may never let it do. */
  #limitWait(): void {
    if (this.#waitLimit || this.#flowing || !this.#inFlight.oldest) return;
    this.#waitLimit = setTimeout(() => {
      this.#waitLimit = undefined;
      if (this.#allowanceMs() === Number.POSITIVE_INFINITY) this.#retries.giveUpBefore(this.#inFlight.oldest as Call);
      else this.#limitWait();
    }, this.#policy.replyTimeoutMs).unref();
  }

  #onDown(cause: Error): void {
    this.#flowing = false;
    this.#demotion = undefined;
    if (this.state === 'closed') return;
    this.socket.emit('error', cause);
    void this.#topology?.refresh(this, 'trouble');
    const reason = this.#reconnectDelay.afterFailure(cause);
    if (reason) {
      this.socket.emit('terminated', reason);
      this.destroy(reason);
    }
    this.#advance();
  }

  /** Cuts short the wait between background attempts, now that someone needs the connection. */
  #wake(): void {
    if (this.#step?.idle) {
      clearTimeout(this.#step.timer);
      this.#step = undefined;
    }
    this.#advance();
  }

  /** Takes the next step towards sending again, once nothing is in flight. */
  #advance(): void {
    this.#updateIdleReference();
    if (this.#flowing || this.#inFlight.oldest) return;
    const waiting = this.#retries.backlog.size > 0;
    if (this.state === 'closed') this.#evacuate(this.socket.cause);
    else if (this.state === 'closing' && !waiting) this.destroy();
    else if (this.#step || this.#holds > 0) return;
    else if (this.#demotion) this.socket.cut(this.#demotion);
    else if (this.isReady && !waiting) this.#resume();
    else if (waiting || this.#waiters.length > 0) this.#schedule(false);
    else if (this.#startup?.state !== 'connecting') this.#schedule(true);
  }

  #schedule(idle: boolean): void {
    const timer = setTimeout(
      () => void this.#round(),
      idle ? this.#reconnectDelay.delayMs : this.#retries.scheduleRound(),
    );
    this.#step = { timer, idle };
    this.#updateReference();
  }

  async #round(): Promise<void> {
    const step = {};
    this.#step = step;
    if (this.#needsRefresh) {
      this.#needsRefresh = false;
      await this.#topology?.refresh(this, 'moved');
      if (this.#step !== step) return;
    }
    this.reroute();
    if (this.isReady) return this.#resume();
    this.socket.emit('reconnecting');
    return this.#connect();
  }

  async #connect(): Promise<void> {
    const step = {};
    this.#step = step;
    const failure = await this.socket.open().catch((error: Error) => error);
    if (this.#step !== step) return;
    this.#tellWaiters(failure ?? undefined);
    if (failure) {
      this.#retries.afterFailedConnect(failure);
      this.#step = undefined;
      this.#onDown(failure);
      return;
    }
    this.#reconnectDelay.reset();
    this.socket.emit('ready');
    this.#resume();
  }

  #resume(): void {
    this.#step = undefined;
    if (this.#holds > 0) return;
    // New calls wait for the verdict on refused ones, or they could get through first as the server recovers.
    const { hasRefusals } = this.#retries;
    const { ready, waiting } = siftBySelect(this.#retries.takeRound());
    this.#flowing = this.state === 'open' && !hasRefusals && waiting.length === 0;
    for (const call of ready) this.#inFlight.send(call).catch(ignore);
    for (const call of waiting) this.#retries.backlog.add(call);
    this.#advance();
  }

  #evacuate(cause: Error): void {
    this.reroute();
    for (const call of this.#retries.takeRound()) call.abandon(cause);
  }

  #tellWaiters(failure?: Error): void {
    for (const waiter of this.#waiters.splice(0)) waiter(failure);
  }

  #allowanceMs(): number {
    const { oldest } = this.#inFlight;
    // On a demoted server, a blocked read must not hold up the move to the new primary for ever.
    return oldest && !this.#demotion ? allowanceMs(oldest) : 0;
  }
}
