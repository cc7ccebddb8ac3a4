import { StorageError } from '@keelq/core';

/** A client spends seconds on retries before it gives up. Whoever is looking needs the bad news sooner. */
export function within<T>(ms: number, read: Promise<T>, server = 'Redis'): Promise<T> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void =>
      reject(new StorageError('KEELQ_UNAVAILABLE', `${server} did not answer within ${ms} ms`));
    // After a handler has blocked the event loop, timers run before the reply that is waiting in the socket.
    const timer = setTimeout(() => setImmediate(giveUp), ms).unref();
    read.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Callers share the read that is under way, so that polling a silent server piles nothing up. */
export function shared<T>(read: () => Promise<T>): () => Promise<T> {
  let running: Promise<T> | undefined;
  return () => {
    running ??= read().finally(() => {
      running = undefined;
    });
    return running;
  };
}
