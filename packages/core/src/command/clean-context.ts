/*
 * Whatever starts or wakes a worker has an async context, and so has every earlier handler. None of it may reach the
 * next run: an `AsyncLocalStorage` often holds the tenant or the user.
 *
 * An `AsyncResource` copies the context in which it is made. So each run gets a resource of its own, which was made
 * inside the resource of the run before it, just before that run's code could change anything.
 */
import { AsyncResource } from 'node:async_hooks';

/** The runs have nothing to do with each other, so none is named as the cause of the next. */
const OPTIONS = { triggerAsyncId: 0 };

/** Where a resource keeps its stores: one symbol for each storage up to Node 22, and one for all from Node 24. */
const STORE_SYMBOLS = ['kResourceStore', 'context_frame'];

let next = firstResource();

/** Calls `work` where no `AsyncLocalStorage` has a store. What `work` enters stays with it and with what it starts. */
export function runInCleanContext<Result>(work: () => Result): Result {
  return next.runInAsyncScope(enter, undefined, work) as Result;
}

function enter(work: () => unknown): unknown {
  next = new AsyncResource('keelq.run', OPTIONS);
  return work();
}

/** This module may itself be imported from inside a context, and Node has no call that leaves all of them. */
function firstResource(): AsyncResource {
  const resource = new AsyncResource('keelq.run', OPTIONS);
  for (const symbol of Object.getOwnPropertySymbols(resource)) {
    if (STORE_SYMBOLS.includes(symbol.description ?? '')) Reflect.deleteProperty(resource, symbol);
  }
  return resource;
}
