import { StorageError } from '../errors.js';
import { generateId } from '../id.js';
import { LIMITS } from '../limits.js';
import { type Ending, EVENTS_KEPT, type EventFeed, type QueueEvent } from '../storage/results.js';

export function closedError(): StorageError {
  return new StorageError('KEELQ_CLOSED', 'The repository is closed');
}

/** A promise that someone else settles. Until then, or until it is abandoned, it keeps the process alive. */
class Wait<Value> {
  readonly promise: Promise<Value>;
  resolve!: (value: Value) => void;
  reject!: (error: Error) => void;
  readonly #timer = setTimeout(() => {}, LIMITS.timerMs);

  constructor() {
    this.promise = new Promise<Value>((resolve, reject) => Object.assign(this, { resolve, reject }));
    const abandon = (): void => this.abandon();
    this.promise.then(abandon, abandon);
  }

  abandon(): void {
    clearTimeout(this.#timer);
  }
}

export interface Watcher {
  readonly token: string;
  readonly wait: Wait<Ending | undefined>;
  readonly onChange: (() => void) | undefined;
  /** The id of the pending command that it is registered on. */
  registeredOn?: string;
  /** Set while a call of `onChange` is on its way. */
  notifying?: boolean;
}

interface Follower {
  readonly events: QueueEvent[];
  missed: number;
  wait?: Wait<void>;
}

/** Those who watch single commands of a queue, and those who follow all its events. */
export class Audience {
  readonly #watchers = new Map<string, Watcher>();
  readonly #watchersById = new Map<string, Set<Watcher>>();
  readonly #followers = new Set<Follower>();
  #closed = false;

  get followed(): boolean {
    return this.#followers.size > 0;
  }

  isWatched(id: string): boolean {
    return this.#watchersById.has(id);
  }

  addWatcher(onChange: (() => void) | undefined): Watcher {
    const watcher = { token: generateId(), wait: new Wait<Ending | undefined>(), onChange };
    this.#watchers.set(watcher.token, watcher);
    return watcher;
  }

  /** Whether it has been neither registered, answered nor stopped. */
  isUnregistered({ token, registeredOn }: Watcher): boolean {
    return registeredOn === undefined && this.#watchers.has(token);
  }

  register(token: string | undefined, id: string): void {
    const watcher = token === undefined ? undefined : this.#watchers.get(token);
    if (!watcher || watcher.registeredOn !== undefined) return;
    watcher.registeredOn = id;
    this.#watchersById.set(id, (this.#watchersById.get(id) ?? new Set<Watcher>()).add(watcher));
    this.#notify(watcher);
  }

  answer(watcher: Watcher, ending: Ending | undefined): void {
    this.dismiss(watcher);
    watcher.wait.resolve(ending);
  }

  dismiss(watcher: Watcher): void {
    const { token, registeredOn = '', wait } = watcher;
    this.#watchers.delete(token);
    const others = this.#watchersById.get(registeredOn);
    others?.delete(watcher);
    if (others?.size === 0) this.#watchersById.delete(registeredOn);
    wait.abandon();
  }

  changed(id: string): void {
    for (const watcher of this.#watchersById.get(id) ?? []) this.#notify(watcher);
  }

  ended(id: string, ending: Ending): void {
    for (const watcher of this.#watchersById.get(id) ?? []) this.answer(watcher, ending);
  }

  publish(event: QueueEvent): void {
    for (const follower of this.#followers) {
      // Old events go a tenth at a time, because removing the first of an array moves all the others.
      if (follower.events.push(event) > EVENTS_KEPT * 1.1) {
        follower.missed += follower.events.splice(0, follower.events.length - EVENTS_KEPT).length;
      }
      follower.wait?.resolve();
    }
  }

  follow(): EventFeed {
    const follower: Follower = { events: [], missed: 0 };
    this.#followers.add(follower);
    return {
      next: () => this.#nextEvents(follower),
      close: () => {
        this.#followers.delete(follower);
        follower.wait?.resolve();
      },
    };
  }

  close(): void {
    this.#closed = true;
    for (const watcher of this.#watchers.values()) {
      this.dismiss(watcher);
      watcher.wait.reject(closedError());
    }
    for (const { wait } of this.#followers) wait?.resolve();
  }

  async #nextEvents(follower: Follower): ReturnType<EventFeed['next']> {
    while (this.#followers.has(follower)) {
      if (this.#closed) throw closedError();
      const { events, missed } = follower;
      if (events.length > 0) {
        follower.missed = 0;
        return { events: events.splice(0), missed };
      }
      follower.wait ??= new Wait();
      await follower.wait.promise;
      follower.wait = undefined;
    }
    return undefined;
  }

  /** The call comes once the present change is complete, so that the watcher never sees half of it. */
  #notify(watcher: Watcher): void {
    if (!watcher.onChange || watcher.notifying) return;
    watcher.notifying = true;
    void Promise.resolve().then(() => {
      watcher.notifying = false;
      if (this.#watchers.has(watcher.token)) watcher.onChange?.();
    });
  }
}
