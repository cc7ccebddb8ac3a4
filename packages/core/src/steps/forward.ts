/*
 * Steps for a handler that runs in another process than its worker. The steps themselves run beside the handler, where
 * the codecs and the middleware are. Only their dealings with the worker travel, as requests and replies in plain JSON.
 */
import type { BusConfig } from '../bus/config.js';
import type { HandlerContext } from '../command/handler.js';
import type { Run } from '../command/run.js';
import type { JournalChange, JournalPage } from '../storage/journal.js';
import { fromStoredError, type StoredError, toStoredError } from '../storage/stored-error.js';
import { behind, type RunningSteps, type StepsBehind, startSteps } from './start-steps.js';
import type { StepHost, Wake } from './step-host.js';

export type StepRequest =
  | { readonly type: 'read'; readonly prefix: string; readonly after?: string }
  | { readonly type: 'write'; readonly change: JournalChange }
  | { readonly type: 'heldKeys' }
  | { readonly type: 'suspend'; readonly wakeAt?: number; readonly signals: number }
  /** Comes after the outcome of a suspended run. The context of any run that has used steps can answer it. */
  | { readonly type: 'wake'; readonly wake: Wake }
  /** Comes just before the handler's error does. */
  | { readonly type: 'failing'; readonly final: boolean; readonly erase: readonly string[] };

export type StepReply =
  | { readonly error: StoredError }
  | { readonly now: number; readonly attempt: number; readonly value?: JournalPage | string[] };

/**
 * Takes a request to `answerStep` in the worker's process. Requests must arrive in order, and none may overtake the
 * run's outcome or be overtaken by it.
 */
export type ForwardStep = (request: StepRequest) => Promise<StepReply>;

const NO_JOURNAL: JournalPage = { entries: [], more: false, signals: 0 };

/** The worker's end. `context` is the one that `invoke` was given. Never rejects. */
export async function answerStep(context: HandlerContext, request: StepRequest): Promise<StepReply> {
  try {
    const steps = behind(context.step);
    const value = await carryOut(steps, request);
    return { now: steps.host.now(), attempt: steps.host.attempt, value };
  } catch (error) {
    return { error: toStoredError(error) };
  }
}

async function carryOut(steps: StepsBehind, request: StepRequest): Promise<JournalPage | string[] | undefined> {
  const { host } = steps;
  switch (request.type) {
    case 'read':
      return host.journaled ? host.read(request.prefix, request.after) : NO_JOURNAL;
    case 'heldKeys':
      return steps.heldKeys();
    case 'write':
      await host.write(request.change);
      break;
    case 'suspend':
      host.suspend(request.wakeAt, request.signals);
      break;
    case 'wake':
      await host.wake(request.wake);
      break;
    case 'failing':
      steps.failure = request;
  }
  return undefined;
}

/** The handler's end. A step that ends the run does so through `run.interrupt`. */
export function forwardedSteps(run: Run, bus: BusConfig, forward: ForwardStep): RunningSteps {
  let clockOffset = 0;
  async function ask<Value>(request: StepRequest): Promise<Value> {
    const reply = await forward(request);
    if ('error' in reply) throw fromStoredError(reply.error);
    clockOffset = reply.now - performance.now();
    run.attempt = reply.attempt;
    return reply.value as Value;
  }
  const { id, name, queue, createdAt, tenant, metadata, maxAttempts } = run;
  const host: StepHost = {
    ...{ id, name, queue, createdAt, tenant, metadata, maxAttempts },
    // The first read then sets the clock, and the worker's end answers it by itself if there is no journal.
    journaled: true,
    get attempt() {
      return run.attempt;
    },
    get abortReason() {
      return run.abortReason;
    },
    get signalWasRead() {
      return run.signalWasRead;
    },
    get handlerEnded() {
      return run.handlerEnded;
    },
    onHandlerEnd(listener) {
      run.onHandlerEnd = listener;
    },
    now: () => Math.round(performance.now() + clockOffset),
    read: (prefix, after) => ask({ type: 'read', prefix, after }),
    write: (change) => ask({ type: 'write', change }),
    suspend(wakeAt, signals) {
      tell(forward, { type: 'suspend', wakeAt, signals });
      run.interrupt();
    },
    wake: (wake) => ask({ type: 'wake', wake }),
    fail: (error) => run.interrupt(error ?? new Error(String(error))),
  };
  return startSteps(host, bus, () => ask({ type: 'heldKeys' }));
}

/** If the request is lost then so is the run's outcome, which follows it, and the worker deals with that. */
export function tell(forward: ForwardStep, request: StepRequest): void {
  forward(request).catch(() => undefined);
}
