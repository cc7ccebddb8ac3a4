import type { QueueEvent, QueueRepository } from '@keelq/core';
import type { EventFeed } from '@keelq/core/storage';

/** Well within the minute after which proxies close a silent reply. */
const HEARTBEAT_MS = 20_000;
const NOTHING = { events: [], missed: 0 };

export interface EventBatch {
  readonly events: readonly QueueEvent[];
  /** How many events storage dropped before these, because the reader was too slow. */
  readonly missed: number;
}

/** Every worker's outcomes in these queues, until the signal aborts. An empty batch says that it is following. */
export async function* followEvents(
  { results }: QueueRepository,
  queues: readonly string[],
  signal: AbortSignal,
): AsyncGenerator<EventBatch> {
  const opened = await Promise.allSettled(queues.map((queue) => results.follow(queue)));
  const feeds = opened.flatMap((one) => (one.status === 'fulfilled' ? [one.value] : []));
  const close = (): void => {
    for (const feed of feeds) feed.close();
  };
  signal.addEventListener('abort', close);
  try {
    for (const one of opened) if (one.status === 'rejected') throw one.reason;
    if (signal.aborted) return;
    yield NOTHING;
    yield* interleave(feeds);
  } finally {
    signal.removeEventListener('abort', close);
    close();
  }
}

/** Each feed has one read under way at most, so a slow reader's backlog stays on the server, where it is bounded. */
async function* interleave(feeds: readonly EventFeed[]): AsyncGenerator<EventBatch> {
  const arrived: { feed: EventFeed; read: Promise<EventBatch | undefined> }[] = [];
  let wake = (): void => {};
  const ask = (feed: EventFeed): void => {
    const read = feed.next();
    const onSettled = (): void => {
      arrived.push({ feed, read });
      wake();
    };
    read.then(onSettled, onSettled);
  };
  feeds.forEach(ask);
  for (;;) {
    if (arrived.length === 0) {
      const heartbeat = setTimeout(() => wake(), HEARTBEAT_MS);
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
      clearTimeout(heartbeat);
      if (arrived.length === 0) yield NOTHING;
    }
    for (const { feed, read } of arrived.splice(0)) {
      const batch = await read;
      if (!batch) return;
      yield batch;
      ask(feed);
    }
  }
}
