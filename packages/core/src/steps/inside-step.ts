/*
 * A step inside a step is refused, since it would be skipped with the outer one, and a wait there could never suspend
 * the run. After an `await`, only the async context tells it apart from a step that runs beside the first.
 *
 * Up to Node 22 an enabled `AsyncLocalStorage` slows every promise of the process. So it is disabled again once no
 * step has been working for a while, and handlers without steps do not pay for it.
 */
import { AsyncLocalStorage } from 'node:async_hooks';

interface Working {
  readonly owner: object;
  readonly name: string;
  ended: boolean;
}

/** Long enough that a steady trickle of steps does not switch the promise hooks on and off for each one. */
const DISABLE_AFTER_MS = 1000;

const storage = new AsyncLocalStorage<Working>();
let workingCount = 0;
let timer: NodeJS.Timeout | undefined;

export async function insideStep<Value>(
  owner: object,
  name: string,
  work: () => Value | PromiseLike<Value>,
): Promise<Value> {
  const working: Working = { owner, name, ended: false };
  workingCount += 1;
  try {
    return await storage.run(working, work);
  } finally {
    working.ended = true;
    workingCount -= 1;
    if (workingCount === 0 && !timer) timer = setTimeout(disableIfIdle, DISABLE_AFTER_MS).unref();
  }
}

/** The name of the owner's step whose work is the caller. */
export function enclosingStep(owner: object): string | undefined {
  const working = storage.getStore();
  return working?.owner === owner && !working.ended ? working.name : undefined;
}

function disableIfIdle(): void {
  timer = undefined;
  if (workingCount === 0) storage.disable();
}
