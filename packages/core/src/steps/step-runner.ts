/*
 * Takes the steps of one run of a handler. Each step comes to a value, a recorded failure or a wait, or else it ends
 * the run with an error for the worker to retry.
 *
 * In the last two cases the promise that the handler holds never settles, so that none of its `catch` or `finally`
 * blocks takes a wait for a failure. The run is ended through the host instead, but only once no step is at work:
 * steps that run side by side all get to record their values first.
 */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { messageOf, PermanentError } from '../errors.js';
import { checkName, misuse } from '../limits.js';
import { fromStoredError, type StoredError } from '../storage/stored-error.js';
import { EndingOrder } from './ending-order.js';
import { enclosingStep } from './inside-step.js';
import { OutsideWaits } from './outside-waits.js';
import { decodeValue, type OpenStep, type StepOutcome, type StepScope } from './step-outcome.js';
import { errorKey, recordKey, type StepKind } from './step-record.js';
import { STEP_LIMITS } from './steps.js';

type Act = (scope: StepScope, step: OpenStep) => Promise<StepOutcome>;

/** Causes and members of an error are followed this far, which also ends a chain that runs in a circle. */
const MAX_CAUSE_DEPTH = 8;

export class StepRunner {
  readonly #scope: StepScope;
  readonly #names = new Set<string>();
  readonly #working = new Set<Promise<unknown>>();
  readonly #endings = new EndingOrder();
  readonly #outsideWaits: OutsideWaits;
  /** The failed steps of which the handler has yet to hear. */
  readonly #untoldFailures = new Set<string>();
  /** The errors that were thrown into the handler, with the names of their steps. */
  readonly #thrown = new Map<unknown, string>();
  /** The failed steps after which the handler has taken no other. */
  #unanswered: string[] = [];
  /** Set once a step other than a sleep has to wait. */
  #wait: { wakeAt: number | undefined } | undefined;
  #stop: { error: unknown } | undefined;
  #reviewing = false;

  constructor(scope: StepScope) {
    this.#scope = scope;
    this.#outsideWaits = new OutsideWaits(scope);
    scope.host.onHandlerEnd(() => this.#outsideWaits.noteMove());
  }

  /** `check` throws if the handler's arguments are wrong. */
  take<Value>(kind: StepKind, name: string, check: () => void, act: Act): Promise<Value> {
    this.#outsideWaits.noteMove();
    try {
      this.#admit(name);
      check();
    } catch (cause) {
      return Promise.reject(new PermanentError(messageOf(cause), { cause }));
    }
    return new Promise((resolve, reject) => {
      if (this.#stop) return;
      this.#endings.noteTaken();
      const outcome = this.#outcomeOf(kind, name, act);
      this.#work(kind === 'run' ? outcome : this.#aheadOfSleeps(outcome), (outcome) => {
        if (outcome.type === 'value') this.#tell(name, () => resolve(outcome.value as Value));
        else if (outcome.type === 'sleep') this.#sleep(outcome, () => this.#tell(name, resolve as () => void));
        else if (outcome.type === 'wait') this.#waitUntil(outcome.wakeAt);
        else this.#tellFailure(name, outcome.error, reject);
      });
    });
  }

  /** Keeps the run from ending until `work` has. If that rejects, the run ends with its error. */
  #work<Result>(work: Promise<Result>, then: (result: Result) => void): void {
    const working: Promise<void> = work.then(
      (result) => {
        this.#leave(working);
        then(result);
      },
      (error) => {
        this.#stop ??= { error };
        this.#leave(working);
      },
    );
    this.#working.add(working);
  }

  /** No sleep ends until this step has found out whether it has ended itself. */
  #aheadOfSleeps(outcome: Promise<StepOutcome>): Promise<StepOutcome> {
    const { sleepers } = this.#scope;
    sleepers.looking += 1;
    return outcome.finally(() => {
      sleepers.looking -= 1;
    });
  }

  #sleep({ until, wasDue, end }: Extract<StepOutcome, { type: 'sleep' }>, tell: () => void): void {
    // A sleep that is alone has nothing to give way to.
    if (wasDue && !this.#endings.hasCompany) {
      this.#work(end(), tell);
      return;
    }
    this.#scope.sleepers.add({ until, wasDue, end: () => this.#work(end(), tell) });
    this.#review();
  }

  #admit(name: string): void {
    checkName("A step's name", name);
    const outer = enclosingStep(this.#scope);
    if (outer !== undefined) throw misuse(`Step "${name}" is inside step "${outer}". Move it out, or call a child`);
    if (this.#names.has(name)) throw misuse(`Two steps are named "${name}". In a loop, put the index in the name`);
    if (this.#names.size === STEP_LIMITS.steps) {
      throw misuse(`A command may have ${STEP_LIMITS.steps} steps. Hand parts of the work to children with callMany`);
    }
    this.#names.add(name);
    if (this.#unanswered.length > 0) this.#unanswered = [];
  }

  async #outcomeOf(kind: StepKind, name: string, act: Act): Promise<StepOutcome> {
    const scope = this.#scope;
    const { host, journal } = scope;
    if (journal.loading) await journal.loading;
    const stored = journal.records.get(name);
    if (stored && stored.kind !== kind) {
      throw new PermanentError(
        `Step "${name}" was recorded by step.${stored.kind}, not step.${kind}. Rename the new one`,
      );
    }
    const error = journal.errors.get(name);
    const hasEnded = error !== undefined || stored?.state === 'succeeded';
    if (hasEnded && stored?.endOrder !== undefined) this.#endings.reserve(name, stored.endOrder);
    if (error) return { type: 'failure', error };
    const hasChildren = kind === 'call' || kind === 'callMany';
    if (stored?.state === 'succeeded' && !hasChildren)
      return { type: 'value', value: decodeValue(scope, stored.value) };
    const renewing = journal.renewAttempts();
    if (renewing) await renewing;
    if (host.abortReason) throw host.abortReason;
    const record = stored ?? { kind, order: journal.nextOrder(), state: 'waiting', startedAt: host.now() };
    return act(scope, { name, record, isNew: !stored });
  }

  #tell(name: string, tell: () => void): void {
    this.#endings.tell(name, this.#scope.journal.records.get(name)?.endOrder ?? 0, () => {
      this.#outsideWaits.noteTold();
      tell();
    });
  }

  /**
   * The handler gets a copy of the error even the first time, so that it takes the same branch on every start. The first
   * time it gets it after the steps beside this one have been recorded, since it may end the run or undo their work.
   */
  #tellFailure(name: string, stored: StoredError, reject: (error: Error) => void): void {
    const { journal } = this.#scope;
    this.#untoldFailures.add(name);
    const tell = (): void =>
      this.#tell(name, () => {
        const error = fromStoredError(stored);
        this.#thrown.set(error, name);
        this.#untoldFailures.delete(name);
        this.#unanswered.push(name);
        reject(error);
      });
    if (journal.records.get(name)?.endOrder !== undefined) {
      tell();
      return;
    }
    this.#work(Promise.all(this.#working), () => {
      // One of them is to be retried. The handler hears of this failure once that one has ended too.
      if (this.#stop) return;
      if (this.#endings.hasCompany) this.#work(journal.saveEndOrder(name), tell);
      else tell();
    });
  }

  #waitUntil(wakeAt: number | undefined): void {
    this.#wait = { wakeAt: earlierOf(this.#wait?.wakeAt, wakeAt) };
    this.#review();
  }

  #leave(working: Promise<unknown>): void {
    this.#working.delete(working);
    if (this.#wait || this.#stop || !this.#scope.sleepers.isEmpty) this.#review();
  }

  /**
   * Ends the sleeps that are due, and then the run if no step is at work. The turn of the event loop lets another branch
   * of the handler reach its next step first. Fake timers leave this one alone.
   */
  #review(): void {
    if (this.#reviewing) return;
    this.#reviewing = true;
    void nextTurn().then(() => {
      this.#reviewing = false;
      const { host, sleepers } = this.#scope;
      if (this.#stop === ENDED || host.handlerEnded) return;
      // A run with nothing else to do gives up its slot even for a short sleep, however slow storage was to record it.
      if (this.#working.size > 0 || sleepers.anyWasDue) sleepers.endDue();
      const stop = this.#stop;
      if (this.#working.size > 0 || (!stop && !this.#wait && sleepers.isEmpty)) return;
      if (stop) this.#fail(stop.error);
      else this.#suspend();
    });
  }

  #fail(error: unknown): void {
    this.#stop = ENDED;
    this.#scope.host.fail(error);
  }

  #suspend(): void {
    const { host, journal, sleepers } = this.#scope;
    const patience = this.#outsideWaits.beforeSuspending(`${this.#names.size} taken, ${this.#endings.untold} open`);
    if (patience) {
      // The end of any work leads to another review.
      this.#work(patience, () => undefined);
      return;
    }
    this.#stop = ENDED;
    this.#outsideWaits.noteSuspended();
    host.suspend(earlierOf(this.#wait?.wakeAt, sleepers.wakeAt), journal.signals);
  }

  isFinal(error: unknown): boolean {
    return this.#stepsBehind(error).length > 0;
  }

  /** An operator's retry runs again the steps that failed the command, and gives all steps their full attempts. */
  keysToErase(error: unknown): string[] {
    const failed = new Set([...this.#stepsBehind(error), ...this.#unanswered, ...this.#untoldFailures]);
    const keys = [...failed].map(errorKey);
    for (const [name, { kind, state }] of this.#scope.journal.records) {
      if (kind === 'run' && state === 'retrying') keys.push(recordKey(name));
    }
    return keys;
  }

  #stepsBehind(error: unknown, depth = 0): string[] {
    if (this.#thrown.size === 0 || depth > MAX_CAUSE_DEPTH || typeof error !== 'object' || error === null) return [];
    const name = this.#thrown.get(error);
    if (name !== undefined) return [name];
    const { cause, errors } = error as { cause?: unknown; errors?: unknown };
    return [cause, ...(Array.isArray(errors) ? errors : [])].flatMap((inner) => this.#stepsBehind(inner, depth + 1));
  }
}

function earlierOf(a: number | undefined, b: number | undefined): number | undefined {
  return a === undefined || b === undefined ? (a ?? b) : Math.min(a, b);
}

/** Takes the place of `#stop` once the host has been told, so that nothing more starts and it is told only once. */
const ENDED = { error: undefined };
