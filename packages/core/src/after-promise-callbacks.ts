const SETTLED = Promise.resolve();

/** A tick that is queued from a promise callback runs once no such callback is left, and before any timer or input. */
export function afterPromiseCallbacks(action: () => void): void {
  void SETTLED.then(() => process.nextTick(action));
}
