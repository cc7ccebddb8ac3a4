// Every part of a page polls for its own data, and keeps showing the last good reply when a poll fails. The page as a
// whole may call itself live only while all of its polls succeed, so each one reports its trouble here.
import { useEffect, useRef, useState } from 'preact/hooks';
import { type ApiError, signedOut } from './api.js';

const EVERY_MS = 2000;
/** A slow read, such as that of a huge payload, is repeated less often. */
const REST_FACTOR = 5;

interface Polled<T> {
  /** The last good reply. It stays through later errors, but not through a refusal. */
  readonly data?: T;
  /** When `data` arrived. */
  readonly at?: number;
  readonly error?: ApiError;
  /** Set from a refusal until the next good reply, whatever errors come between. */
  readonly refusal?: ApiError;
}

export interface Trouble {
  readonly error: ApiError;
  /** The time of the figures that are still on the page, if any. */
  readonly since: number | undefined;
}

const polls = new Set<(forget: boolean) => void>();
const troubles = new Map<object, Trouble>();
const changes = new EventTarget();

/** Reloads everything on the page now. */
export function refresh(): void {
  for (const run of polls) run(false);
}

/** Drops everything that has been loaded, without waiting for the server to refuse. */
export function forgetAll(): void {
  for (const run of polls) run(true);
}

document.addEventListener('visibilitychange', () => document.hidden || refresh());

function report(poll: object, trouble: Trouble | undefined): void {
  if (trouble) troubles.set(poll, trouble);
  else if (!troubles.delete(poll)) return;
  changes.dispatchEvent(new Event('change'));
}

/** The trouble of any poll on the page. */
export function useTrouble(): Trouble | undefined {
  const [trouble, setTrouble] = useState<Trouble>();
  useEffect(() => {
    const follow = (): void => setTrouble([...troubles.values()][0]);
    follow();
    changes.addEventListener('change', follow);
    return () => changes.removeEventListener('change', follow);
  }, []);
  return trouble;
}

function afterError<T>(before: Polled<T>, error: ApiError): Polled<T> {
  return error.status === 401 || error.status === 403 ? { error, refusal: error } : { ...before, error };
}

/** Loads again and again while the tab is visible, and starts afresh when `key` changes. */
export function usePoll<T>(key: unknown, load: () => Promise<T>, live: (data: T) => boolean = () => true): Polled<T> {
  const id = JSON.stringify(key);
  const [state, setState] = useState<Polled<T> & { id?: string }>({});
  const isLive = useRef(live);
  isLive.current = live;

  useEffect(() => {
    let polled: Polled<T> = {};
    let timer: number | undefined;
    let latest = 0;
    const show = (next: Polled<T>): void => {
      polled = next;
      setState({ ...next, id });
      // A 404 is an answer: what was asked for is gone.
      report(run, next.error && next.error.status !== 404 ? { error: next.error, since: next.at } : undefined);
    };
    const run = async (forget: boolean): Promise<void> => {
      const turn = ++latest;
      const startedAt = performance.now();
      clearTimeout(timer);
      if (forget) show({ refusal: signedOut() });
      const next = await load().then(
        (data): Polled<T> => ({ data, at: Date.now() }),
        (error: ApiError) => afterError(polled, error),
      );
      if (turn !== latest) return;
      show(next);
      wait(next.error ? 0 : REST_FACTOR * (performance.now() - startedAt));
    };
    const wait = (restMs = 0): void => {
      const isHeld = (): boolean => !polled.error && polled.data !== undefined && !isLive.current(polled.data);
      timer = window.setTimeout(() => (document.hidden || isHeld() ? wait() : run(false)), Math.max(EVERY_MS, restMs));
    };
    polls.add(run);
    void run(false);
    return () => {
      latest++;
      clearTimeout(timer);
      polls.delete(run);
      report(run, undefined);
    };
  }, [id]);

  return state.id === id ? state : {};
}
