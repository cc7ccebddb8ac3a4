// What a NodeSocket needs of a node-redis client beyond its public methods. node-redis decides for itself when to
// reconnect, fails written and unwritten commands alike, and writes only on the next turn of the event loop. This class
// turns the first off, tells the two kinds of command apart, and can write sooner. It decides nothing about retries.
import { EventEmitter, getEventListeners } from 'node:events';
import type { AnyRedisClientOptions } from '@redis/client';
import {
  type Args,
  type CommandOptions,
  type CommandQueue,
  type CreateClient,
  ignore,
  type NodeClient,
  native,
  override,
  type SocketWriter,
  withoutDefaultTimeout,
} from './members.js';

interface RawClientOwner {
  /** Bytes have come that show that requests get through. */
  onHeard(): void;
  /** The socket has ended. node-redis is about to fail every command that it holds with this error. */
  onTerminated(error: Error): void;
  /** Whether the user's listeners should get this `'error'` event of node-redis. */
  passesOn(error: Error): boolean;
}

/** The ReconnectingNode emits these itself, when they are true of it. */
const REPLACED_EVENTS = new Set(['ready', 'terminated', 'end']);

export class RawClient {
  /** The object that holds node-redis' state. The user gets a view of it. */
  readonly client: NodeClient;
  readonly #queue: CommandQueue;
  readonly #writer: SocketWriter;
  readonly #signal = new AbortController().signal;
  #writeIsDue = false;

  constructor(create: CreateClient, options: AnyRedisClientOptions, owner: RawClientOwner) {
    // The watchdog bounds connecting. node-redis' own timer stays on the socket, and every read and write resets it.
    const { connectTimeout, reconnectStrategy } = options.socket ?? {};
    const own = { connectTimeout: connectTimeout ?? 0, reconnectStrategy: false as const, signal: this.#signal };
    const socket = { ...options.socket, ...own };
    // Maintenance hand-offs would swap sockets unnoticed. The same events are ridden out as reconnects.
    const view = create({ ...withoutDefaultTimeout(options), socket, maintNotifications: 'disabled' }) as NodeClient;
    this.client = view._self;
    this.#queue = this.client._getQueue();
    // The only way to get hold of the socket is to take it out and put it back.
    this.#writer = this.client._ejectSocket();
    this.client._insertSocket(this.#writer);
    // The socket has its copy. Pools and cluster discovery read these for connections of their own.
    Object.assign(socket, { connectTimeout, reconnectStrategy, signal: undefined });
    this.#listen(owner);
  }

  get hasPendingCommands(): boolean {
    return this.#queue.pendingCount > 0;
  }

  connect(): Promise<unknown> {
    // Node leaves the listeners of a closed socket on its signal.
    for (const listener of getEventListeners(this.#signal, 'abort')) {
      this.#signal.removeEventListener('abort', listener as () => void);
    }
    return native.connect.call(this.client);
  }

  /** Ends the socket in any phase. An event rather than abort(), since the same signal must serve the next socket. */
  abortSocket(): void {
    this.#signal.dispatchEvent(new Event('abort'));
  }

  destroy(): void {
    native.destroy.call(this.client);
    this.abortSocket();
  }

  setReferenced(referenced: boolean): void {
    (referenced ? native.ref : native.unref).call(this.client);
  }

  /** Sends through node-redis' own `sendCommand`, where its cache and any tracing see the command. */
  sendObserved(args: Args, options?: CommandOptions): Promise<unknown> {
    return native.sendCommand.call(this.client, args, options);
  }

  /** Queues a command directly. It is written on the next turn of the event loop, after the sockets have been read. */
  send(args: Args, options?: CommandOptions): Promise<unknown> {
    const reply = this.#queue.addCommand(args, options);
    if (!this.#writeIsDue) this.client._unpause();
    return reply;
  }

  /**
   * On a quiet connection, writes the command as soon as the running code and its promises are done, with whatever else
   * they have queued. A busy connection gains more from the larger write that the next turn gathers.
   */
  sendPromptly(args: Args, options?: CommandOptions): Promise<unknown> {
    if (!this.#writeIsDue && !this.hasPendingCommands) {
      this.#writeIsDue = true;
      process.nextTick(this.#write);
    }
    return this.send(args, options);
  }

  /** What the socket has no room for stays queued, and node-redis writes it when the socket has drained. */
  readonly #write = (): void => {
    this.#writeIsDue = false;
    if (this.#writer.isReady) this.#writer.write(this.#queue.commandsToWrite());
  };

  rejectUnwritten(error: Error): void {
    this.#queue.rejectCommands(this.#queue.extractAllCommands(), error);
  }

  /** Emits to the user's listeners. An `'error'` that nobody listens to is dropped, and does not end the process. */
  emit(event: string, payload: unknown[]): boolean {
    if (event === 'error' && this.client.listenerCount(event) === 0) return false;
    return EventEmitter.prototype.emit.call(this.client, event, ...payload);
  }

  #listen(owner: RawClientOwner): void {
    const { client } = this;
    const { decoder } = this.#queue;
    const decode = decoder.write.bind(decoder);
    decoder.write = (chunk) => {
      // Part of a long reply is a sign of life. A published message does not show that requests get through.
      if (!client.isPubSubActive || !this.hasPendingCommands) owner.onHeard();
      return decode(chunk);
    };
    // With no listener left, a view would start a listener table of its own, which nothing emits on.
    client.on('error', ignore);
    override(client, {
      emit: (event: string, ...payload: unknown[]): boolean => {
        const [error] = payload as [Error];
        if (event === 'terminated') owner.onTerminated(error);
        if (event === 'error' && !owner.passesOn(error)) return false;
        return !REPLACED_EVENTS.has(event) && this.emit(event, payload);
      },
    });
  }
}
