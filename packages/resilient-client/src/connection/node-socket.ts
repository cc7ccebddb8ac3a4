import { EventEmitter, getEventListeners } from 'node:events';
import { type AnyRedisClientOptions, ClientClosedError, DisconnectsClientError, ErrorReply, SimpleError } from 'redis';
import {
  type Args,
  type CommandQueue,
  ignore,
  isTraced,
  type NodeClient,
  native,
  override,
  withoutDefaultTimeout,
} from '../node-redis/members.js';
import type { Call } from '../retry/call.js';
import { NoReplyError } from '../retry/errors.js';
import { bindTransaction, lostTransaction } from './transaction-state.js';
import { Watchdog } from './watchdog.js';

export type CreateClient = (options: AnyRedisClientOptions) => unknown;

interface SocketOwner {
  /** How long the oldest unanswered call may rightly take. */
  allowanceMs(): number;
  /** A connection that had opened is gone. */
  onLost(cause: Error): void;
  /** The server is slow to answer. */
  onSuspect(): void;
}

const AS_TEXT = { typeMapping: {}, abortSignal: undefined, timeout: undefined };
/** The node emits these itself, when they are true of it. */
const REPLACED_EVENTS = new Set(['ready', 'terminated', 'end']);

/** One node-redis client with its own reconnecting turned off: it opens a socket when told, and sends on it. */
export class NodeSocket {
  readonly client: NodeClient;
  readonly watchdog: Watchdog;
  state: 'down' | 'opening' | 'up' = 'down';
  /** Why the last socket ended. */
  cause: Error = new ClientClosedError();
  /** Under MONITOR, replies no longer reach their commands. */
  monitoring = false;

  readonly #owner: SocketOwner;
  readonly #queue: CommandQueue;
  readonly #caches: boolean;
  readonly #signal = new AbortController().signal;
  readonly #unwritten = new ClientClosedError();
  readonly #socketErrors = new WeakSet<Error>();
  readonly #scriptsSent = new Set<unknown>();
  #socketId = Symbol();
  #attempt: Promise<unknown> = Promise.resolve();
  /** The CLIENT KILL filter for the current socket, and for an earlier one that left calls unanswered. */
  #identity: Args | undefined;
  #abandoned: Args | undefined;

  constructor(create: CreateClient, options: AnyRedisClientOptions, timeoutMs: number, owner: SocketOwner) {
    this.#owner = owner;
    // The watchdog bounds connecting. node-redis' own timer stays on the socket, and every read and write resets it.
    const { connectTimeout, reconnectStrategy } = options.socket ?? {};
    const own = { connectTimeout: connectTimeout ?? 0, reconnectStrategy: false as const, signal: this.#signal };
    const socket = { ...options.socket, ...own };
    // Maintenance hand-offs swap sockets behind the node's back; it rides out the same events as reconnects.
    const view = create({ ...withoutDefaultTimeout(options), socket, maintNotifications: 'disabled' }) as NodeClient;
    this.client = view._self;
    this.#queue = this.client._getQueue();
    this.#caches = Boolean(options.clientSideCache);
    // The socket has its copy. Pools and cluster discovery read these for connections of their own.
    Object.assign(socket, { connectTimeout, reconnectStrategy, signal: undefined });
    this.watchdog = new Watchdog(timeoutMs, {
      allowanceMs: () => this.#allowanceMs(),
      onIdle: () => this.#pingSubscriber(),
      onSuspect: () => owner.onSuspect(),
      onSilent: () => this.cut(new NoReplyError(timeoutMs)),
    });
    this.#listen();
  }

  /** Makes one attempt to connect. It ends, at the latest, when the watchdog cuts it. */
  async open(): Promise<void> {
    const socket = Symbol();
    this.#socketId = socket;
    this.state = 'opening';
    const isCurrent = (): boolean => this.#socketId === socket && this.state === 'opening';
    // node-redis must be done with the previous socket, or its failure would be put down to this one.
    this.#attempt = this.#attempt.then(ignore, ignore).then(() => (isCurrent() ? this.#handshake() : undefined));
    try {
      await this.#attempt;
    } catch (error) {
      if (isCurrent()) this.cut(error as Error);
    }
    if (!isCurrent()) throw this.cause;
    this.state = 'up';
  }

  /** Drops the socket in whatever phase it is. Calls on it fail as if the network had done so. */
  cut(cause: Error): void {
    if (this.#end(cause)) this.#abortSocket();
  }

  destroy(cause: Error): void {
    this.#end(cause);
    native.destroy.call(this.client);
    this.#abortSocket();
  }

  send(call: Call): Promise<unknown> {
    const { transaction, run, source } = call.traits;
    if (transaction && !bindTransaction(call, transaction, this.#socketId)) {
      this.command(['UNWATCH']).catch(ignore);
      return Promise.reject(lostTransaction(transaction));
    }
    if (call.askAt !== undefined) this.command(['ASKING']).catch(ignore);
    if (run) return run(this.client);
    const args = source === undefined ? call.args : this.#scriptArgs(call, source);
    if (!this.mayBypass) return native.sendCommand.call(this.client, args, call.options);
    const reply = this.#queue.addCommand(args, call.options);
    this.client._unpause();
    return reply;
  }

  /** Whether node-redis' layers above its queue have nothing to do. Skipping them pays for this package's own. */
  get mayBypass(): boolean {
    return !this.#caches && !isTraced();
  }

  /** Sends a command of this package's own, once. */
  command(args: Args): Promise<unknown> {
    return native.sendCommand.call(this.client, args, AS_TEXT);
  }

  forgetScripts(): void {
    this.#scriptsSent.clear();
  }

  /** Tells what became of a command that failed for the loss of its socket; undefined for any other error. */
  fateOf(error: Error): 'unwritten' | 'unanswered' | undefined {
    if (error instanceof ClientClosedError) return 'unwritten';
    if (!this.#socketErrors.has(error) && !(error instanceof DisconnectsClientError)) return undefined;
    this.#abandoned = this.#identity;
    return 'unanswered';
  }

  /** Emits on the user's client, after the step in hand, so that a listener cannot break into it. */
  emit(event: string, ...payload: unknown[]): void {
    queueMicrotask(() => this.#emitNow(event, payload));
  }

  #emitNow(event: string, payload: unknown[]): boolean {
    if (event === 'error' && this.client.listenerCount(event) === 0) return false;
    return EventEmitter.prototype.emit.call(this.client, event, ...payload);
  }

  /** A script's first call on each socket carries its source, so a cold cache cannot let later calls overtake it. */
  #scriptArgs({ args, needsSource }: Call, source: string): Args {
    if (this.#scriptsSent.has(args[1]) && !needsSource) return args;
    this.#scriptsSent.add(args[1]);
    return [String(args[0]).replace('SHA', ''), source].concat(args.slice(2) as string[]);
  }

  /** An event rather than abort(), since the same signal must serve the next socket. */
  #abortSocket(): void {
    this.#signal.dispatchEvent(new Event('abort'));
  }

  async #handshake(): Promise<void> {
    // Node leaves the listeners of a closed socket on its signal.
    for (const listener of getEventListeners(this.#signal, 'abort')) {
      this.#signal.removeEventListener('abort', listener as () => void);
    }
    this.forgetScripts();
    this.watchdog.start();
    await native.connect.call(this.client);
    if (this.monitoring) return;
    // A write still on its way over the old socket could land after its retry, and after later writes.
    const kill = this.#abandoned && this.command(['CLIENT', 'KILL', ...this.#abandoned]).catch(ignore);
    const info = !this.client.options.disableClientInfo && this.command(['CLIENT', 'INFO']).catch(ignore);
    await this.command(['PING']).catch((error: Error) => {
      if (!(error instanceof ErrorReply) || /^(LOADING|NOAUTH|DENIED|ERR max number)/.test(error.message)) throw error;
    });
    await kill;
    // After a restart or failover the id alone could name someone else's connection.
    const [, id, address] = /^id=(\d+) addr=(\S+)/.exec(String(await info)) ?? [];
    this.#identity = id && address ? ['ID', id, 'ADDR', address] : undefined;
    this.#abandoned = undefined;
  }

  /** A subscriber sends nothing, so it would never learn that its socket has gone silent. */
  #pingSubscriber(): void {
    if (!this.client.isPubSubActive) return;
    const hear = (): void => {
      this.watchdog.heard = true;
    };
    this.command(['PING']).then(hear, hear);
  }

  #allowanceMs(): number | undefined {
    if (this.state === 'opening') return 0;
    return this.#queue.pendingCount > 0 ? this.#owner.allowanceMs() : undefined;
  }

  /** Records the end of the socket, before node-redis fails its written and unwritten commands alike. */
  #end(cause: Error): boolean {
    if (this.state === 'down') return false;
    const wasUp = this.state === 'up';
    this.state = 'down';
    this.cause = withoutEchoedArguments(cause);
    this.watchdog.stop();
    if (wasUp) {
      this.#queue.rejectCommands(this.#queue.extractAllCommands(), this.#unwritten);
      this.#owner.onLost(this.cause);
    }
    return true;
  }

  #listen(): void {
    const { client, watchdog } = this;
    const { decoder } = this.#queue;
    const decode = decoder.write.bind(decoder);
    decoder.write = (chunk) => {
      // Part of a long reply is a sign of life. A published message does not show that requests get through.
      if (!client.isPubSubActive || this.#queue.pendingCount === 0) watchdog.heard = true;
      return decode(chunk);
    };
    // With no listener left, a view would start a listener table of its own, which nothing emits on.
    client.on('error', ignore);
    override(client, {
      emit: (event: string, ...payload: unknown[]): boolean => {
        const [error] = payload as [Error];
        if (event === 'terminated') {
          this.#socketErrors.add(error);
          this.#end(error);
        }
        if (event === 'error' && (this.#socketErrors.has(error) || this.state === 'down')) return false;
        return !REPLACED_EVENTS.has(event) && this.#emitNow(event, payload);
      },
    });
  }
}

/** A server that does not know HELLO or AUTH repeats their arguments, the password among them. */
function withoutEchoedArguments(error: Error): Error {
  const echo = error.message.indexOf(', with args beginning with');
  return echo < 0 ? error : new SimpleError(error.message.slice(0, echo));
}
