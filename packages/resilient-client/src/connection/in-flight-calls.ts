import type { Call, ReplicaWait } from '../retry/call.js';
import { ReplicationError } from '../retry/errors.js';
import type { NodeSocket } from './node-socket.js';

interface InFlightOwner {
  /** Whether a reply can go straight to its caller. */
  isFlowing(): boolean;
  /** The first call has gone out, or the last has ended. */
  onBusyChange(): void;
  onLateReply(call: Call, reply: unknown): void;
  onError(call: Call, error: Error): void;
}

/** The attempts that are under way on a connection, linked in the order in which their replies are due. */
export class InFlightCalls {
  oldest: Call | undefined;
  #newest: Call | undefined;
  readonly #waits = new Map<string, Promise<unknown>>();
  readonly #socket: NodeSocket;
  readonly #owner: InFlightOwner;

  constructor(socket: NodeSocket, owner: InFlightOwner) {
    this.#socket = socket;
    this.#owner = owner;
  }

  *[Symbol.iterator](): Generator<Call> {
    for (let call = this.oldest; call; call = call.next) yield call;
  }

  /** Makes an attempt. The promise settles as the call does, however many more attempts that takes. */
  send(call: Call): Promise<unknown> {
    this.#append(call);
    return this.#socket.send(call).then(
      (reply) => (call.traits.replicas ? this.#confirm(call, call.traits.replicas, reply) : this.#succeed(call, reply)),
      (error) => this.#fail(call, error),
    );
  }

  /** Runs straight after the script's reply, so the socket is either the same one or closed. */
  #confirm(call: Call, replicas: ReplicaWait, reply: unknown): Promise<unknown> {
    call.history.mayHaveRun = true;
    // To the back, where its WAIT is.
    this.#remove(call);
    this.#append(call);
    return this.#wait(replicas).then(
      (count) =>
        Number(count) >= replicas.count
          ? this.#succeed(call, reply)
          : this.#fail(call, new ReplicationError(Number(count), replicas.count)),
      (error) => this.#fail(call, error),
    );
  }

  /** One WAIT serves all the scripts whose replies came together, so that their timeouts do not add up. */
  #wait({ count, timeoutMs }: ReplicaWait): Promise<unknown> {
    const key = `${count} ${timeoutMs}`;
    const wait = this.#waits.get(key) ?? this.#socket.command(['WAIT', String(count), String(timeoutMs)]);
    if (this.#waits.size === 0) queueMicrotask(() => this.#waits.clear());
    this.#waits.set(key, wait);
    return wait;
  }

  #succeed(call: Call, reply: unknown): unknown {
    this.#remove(call);
    this.#socket.watchdog.heard = true;
    if (this.#owner.isFlowing()) return call.resolve(reply);
    const { promise } = call;
    this.#owner.onLateReply(call, reply);
    return promise;
  }

  #fail(call: Call, error: Error): Promise<unknown> {
    this.#remove(call);
    const { promise } = call;
    this.#owner.onError(call, error);
    return promise;
  }

  #append(call: Call): void {
    call.previous = this.#newest;
    if (this.#newest) this.#newest.next = call;
    else this.oldest = call;
    this.#newest = call;
    if (!call.previous) this.#owner.onBusyChange();
  }

  #remove(call: Call): void {
    const { previous, next } = call;
    if (previous) previous.next = next;
    else this.oldest = next;
    if (next) next.previous = previous;
    else this.#newest = previous;
    call.previous = call.next = undefined;
    if (!this.oldest) this.#owner.onBusyChange();
  }
}
