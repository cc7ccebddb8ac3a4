// A failed attempt was either refused by the server, never written, or written and not answered. The first two did not
// run, so any call may be tried again. The last may have run, so only a call that is safe to repeat may. Either way the
// call waits in the backlog for the node's next round, and it ends here if a retry would put it behind a later call.
import { AbortError, ErrorReply, TimeoutError, WatchError } from '@redis/client';
import type { NodeSocket } from '../connection/node-socket.js';
import { Backlog } from './backlog.js';
import type { Call } from './call.js';
import { isAuthFailure } from './errors.js';
import { overtaken } from './overtaking.js';
import { backoffMs, type Policy } from './policy.js';
import { type Remedy, refusalOf } from './refusal.js';

/** Emitted as `'retry'` before each wait. */
export interface RetryEvent {
  command: string;
  /** 1 for the first retry. */
  attempt: number;
  delayMs: number;
  error: Error;
}

/** Emitted as `'give-up'` when a fault ends a call: its retries ran out, or it was not safe to repeat. */
export interface GiveUpEvent {
  command: string;
  attempts: number;
  error: Error;
}

/** Decides, for each failed attempt, whether the call waits for another or ends. It sends nothing itself. */
export class Retries {
  readonly backlog: Backlog;
  readonly #policy: Policy;
  readonly #socket: NodeSocket;
  /** By cluster slot: calls that were refused while later ones were already on their way. */
  readonly #refused = new Map<number | undefined, Map<Call, Error>>();
  /** Of the calls that the last socket left unanswered. */
  #overtaken: Set<Call> | undefined;

  constructor(policy: Policy, socket: NodeSocket, onCancel: () => void) {
    this.#policy = policy;
    this.#socket = socket;
    this.backlog = new Backlog(onCancel);
  }

  get hasRefusals(): boolean {
    return this.#refused.size > 0;
  }

  /** Returns what the server's refusal calls for, if it was one. `later` are the calls still in flight. */
  afterFailure(call: Call, error: Error, later: Iterable<Call>): Remedy | undefined {
    call.history.askAt = undefined;
    if (error instanceof ErrorReply) return this.#afterServerError(call, error);
    const fate = this.#socket.fateOf(error);
    if (fate === undefined) {
      call.passOn(error, error instanceof AbortError || error instanceof TimeoutError || error instanceof WatchError);
      return undefined;
    }
    this.#retry(call, this.#socket.cause, fate === 'unwritten' || this.#mayRepeatUnanswered(call, later));
    return undefined;
  }

  #mayRepeatUnanswered(call: Call, later: Iterable<Call>): boolean {
    call.history.mayHaveRun = true;
    this.#overtaken ??= overtaken([call, ...later], this.#isRepeatable);
    return this.#isRepeatable(call) && !this.#overtaken.has(call);
  }

  /**
   * Keeps the order when a call has run ahead of an earlier one that was refused. If it can be repeated it goes out
   * again behind that one. If not, the refused call ends, since it must not undo what came after it.
   */
  afterReply(call: Call, reply: unknown): void {
    const refused = this.#refused.get(call.options?.slotNumber);
    for (const [earlier, error] of refused ?? []) {
      if (earlier.sequence > call.sequence) break;
      if (this.backlog.has(earlier) && this.#mayRunAgainBehind(earlier, call)) {
        call.history.mayHaveRun = true;
        this.backlog.add(call);
        return;
      }
      refused?.delete(earlier);
      if (this.backlog.remove(earlier)) this.#giveUp(earlier, error);
    }
    call.resolve(reply);
  }

  #mayRunAgainBehind(earlier: Call, call: Call): boolean {
    return (
      call.name !== 'SELECT' && this.#isRepeatable(call) && overtaken([earlier, call], this.#isRepeatable).size === 0
    );
  }

  /** Ends the waiting calls that were made before one which may never be answered. */
  giveUpBefore({ sequence }: Call): void {
    for (const call of this.backlog.list()) {
      if (call.sequence > sequence) return;
      this.backlog.remove(call);
      this.#giveUp(call, call.history.setback?.error ?? new Error('A later call blocks the connection'));
    }
  }

  /** A failed attempt to connect is a failed attempt for every call that waited for it. */
  afterFailedConnect(cause: Error): void {
    for (const call of this.backlog.takeAll()) this.#retry(call, cause, !isAuthFailure(cause));
  }

  /** Chooses the wait before the next round, and announces the retries in it. */
  scheduleRound(): number {
    const calls = this.backlog.list();
    const highest = calls.reduce(
      (most, { history }) => (history.setback ? Math.max(most, history.failures, 1) : most),
      0,
    );
    const delayMs = highest && backoffMs(this.#policy.retryDelayMs, highest);
    for (const { name, history } of calls) {
      if (history.setback)
        this.#socket.emit('retry', { command: name, ...history.setback, delayMs } satisfies RetryEvent);
      history.setback = undefined;
    }
    return delayMs;
  }

  /** Empties the backlog, in the order in which the calls were made. */
  takeRound(): Call[] {
    this.#refused.clear();
    this.#overtaken = undefined;
    return this.backlog.takeAll();
  }

  #afterServerError(call: Call, error: Error): Remedy | undefined {
    const refusal = refusalOf(call, error);
    if (!refusal) {
      call.passOn(error, false);
      return undefined;
    }
    const { remedy, clean } = refusal;
    // A refusal has spoiled the transaction or cleared its WATCH, so the call cannot simply go out again.
    const { transaction } = call.traits;
    const spoiled = transaction && (transaction.queueing || transaction.opener !== call);
    if (spoiled || !canRemedy(call, remedy) || !(clean || this.#isRepeatable(call))) {
      call.passOn(error, clean);
      return remedy;
    }
    if (!clean) call.history.mayHaveRun = true;
    if (remedy === 'send-source') this.#resendSource(call);
    else if (remedy === 'retry' || remedy === 'reconnect') this.#retry(call, error, true);
    else this.#outwait(call, error, remedy);
    if (remedy !== 'send-source' && remedy !== 'ask' && remedy !== 'moved') this.#noteRefused(call, error);
    return remedy;
  }

  #retry(call: Call, error: Error, allowed: boolean): void {
    const attempt = ++call.history.failures;
    if (!allowed || attempt > this.#policy.retryLimit) {
      this.#giveUp(call, error);
      return;
    }
    call.history.setback = { error, attempt };
    this.backlog.add(call);
  }

  /** Follows the cluster for as long as a reply may take. Only a redirect that keeps coming back is paced. */
  #outwait(call: Call, error: Error, remedy: Remedy): void {
    const { history } = call;
    const { retryLimit, replyTimeoutMs } = this.#policy;
    const paced = ++history.rounds > 2 || remedy === 'outwait';
    const overdue = history.rounds > 2 && performance.now() - history.since > replyTimeoutMs;
    if (overdue || (remedy === 'outwait' && retryLimit === 0)) {
      this.#giveUp(call, error);
      return;
    }
    if (remedy === 'ask') history.askAt = error.message.split(' ').at(-1);
    if (paced) history.setback = { error, attempt: history.rounds };
    this.backlog.add(call);
  }

  #resendSource(call: Call): void {
    call.history.scriptMisses++;
    this.#socket.forgetScripts();
    this.backlog.add(call);
  }

  #noteRefused(call: Call, error: Error): void {
    if (!this.backlog.has(call)) return;
    const slot = call.options?.slotNumber;
    this.#refused.set(slot, (this.#refused.get(slot) ?? new Map()).set(call, error));
  }

  #giveUp(call: Call, cause: Error): void {
    const attempts = call.history.failures + call.history.rounds;
    const event: GiveUpEvent = { command: call.name, attempts, error: cause };
    this.#socket.emit('give-up', event);
    call.abandon(cause);
  }

  readonly #isRepeatable = (call: Call): boolean => call.traits.repeatable ?? this.#policy.isSafe(call.args);
}

function canRemedy(call: Call, remedy: Remedy): boolean {
  if (remedy === 'send-source') return call.traits.source !== undefined && !call.needsSource;
  if (remedy === 'moved' || remedy === 'ask') return call.options?.slotNumber !== undefined;
  return remedy !== 'report';
}
