// One socket at a time to one server. node-redis would reconnect by itself and resend what it had queued, so that is
// turned off, and the owner says when to open. When a socket ends, this class tells which commands had been written.
// Before the next carries anything, it has the server drop the old connection, so that no write on it can land late.
import {
  type AnyRedisClientOptions,
  ClientClosedError,
  DisconnectsClientError,
  ErrorReply,
  SimpleError,
} from '@redis/client';
import { type Args, type CreateClient, ignore, type NodeClient } from '../node-redis/members.js';
import { RawClient } from '../node-redis/raw-client.js';
import type { Call } from '../retry/call.js';
import { NoReplyError } from '../retry/errors.js';
import { bindTransaction, lostTransaction } from './transaction-state.js';
import { blocksWithoutTimeout, Watchdog } from './watchdog.js';

interface SocketOwner {
  /** How long the oldest unanswered call may rightly take. */
  allowanceMs(): number;
  /** A connection that had opened is gone. */
  onLost(cause: Error): void;
  /** The server is slow to answer. */
  onSuspect(): void;
}

const AS_TEXT = { typeMapping: {} };

/** One node-redis client with its own reconnecting turned off: it opens a socket when told, and sends on it. */
export class NodeSocket {
  readonly client: NodeClient;
  readonly watchdog: Watchdog;
  /** Whether node-redis' client-side cache is on, which must see every command. */
  readonly caches: boolean;
  state: 'down' | 'opening' | 'up' = 'down';
  /** Why the last socket ended. */
  cause: Error = new ClientClosedError();
  /** Under MONITOR, replies no longer reach their commands. */
  monitoring = false;

  readonly #owner: SocketOwner;
  readonly #raw: RawClient;
  readonly #events: [name: string, payload: unknown[]][] = [];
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
    this.#raw = new RawClient(create, options, {
      onHeard: () => {
        this.watchdog.heard = true;
      },
      onTerminated: (error) => {
        this.#socketErrors.add(error);
        this.#end(error);
      },
      passesOn: (error) => !this.#socketErrors.has(error) && this.state !== 'down',
    });
    this.client = this.#raw.client;
    this.caches = Boolean(options.clientSideCache);
    this.watchdog = new Watchdog(timeoutMs, {
      allowanceMs: () => this.#allowanceMs(),
      onIdle: () => this.#pingSubscriber(),
      onSuspect: () => owner.onSuspect(),
      onSilent: () => this.cut(new NoReplyError(timeoutMs)),
    });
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
    if (this.#end(cause)) this.#raw.abortSocket();
  }

  destroy(cause: Error): void {
    this.#end(cause);
    this.#raw.destroy();
  }

  setReferenced(referenced: boolean): void {
    this.#raw.setReferenced(referenced);
  }

  send(call: Call): Promise<unknown> {
    const { transaction, run, source } = call.traits;
    if (transaction && !bindTransaction(call, transaction, this.#socketId)) {
      this.command(['UNWATCH']).catch(ignore);
      return Promise.reject(lostTransaction(transaction));
    }
    if (source === undefined && !transaction?.queueing && blocksWithoutTimeout(call)) this.#pingBefore(call);
    if (call.askAt !== undefined) this.command(['ASKING']).catch(ignore);
    if (run) return run(this.client);
    const args = source === undefined ? call.args : this.#scriptArgs(call, source);
    if (call.tracedScope) return call.tracedScope.runInAsyncScope(() => this.#raw.sendObserved(args, call.options));
    if (this.caches) return this.#raw.sendObserved(args, call.options);
    // Skipping node-redis' layers above its queue, where they have nothing to do, pays for this package's own.
    // A turn's wait may show that the socket is dead, and so spare an unknown outcome. A repeatable call needs none.
    return call.traits.repeatable ? this.#raw.sendPromptly(args, call.options) : this.#raw.send(args, call.options);
  }

  /** Sends a command of this package's own, once. Tracing does not see it. */
  command(args: Args): Promise<unknown> {
    return this.state === 'down' ? Promise.reject(new ClientClosedError()) : this.#raw.send(args, AS_TEXT);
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
    this.#events.push([event, payload]);
    queueMicrotask(() => this.flushEvents());
  }

  /** Emits the waiting events now, for the methods that emit before they return in node-redis. */
  flushEvents(): void {
    for (let event = this.#events.shift(); event; event = this.#events.shift()) this.#raw.emit(...event);
  }

  /** A script's first call on each socket carries its source, so a cold cache cannot let later calls overtake it. */
  #scriptArgs({ args, needsSource }: Call, source: string): Args {
    if (this.#scriptsSent.has(args[1]) && !needsSource) return args;
    this.#scriptsSent.add(args[1]);
    return [String(args[0]).replace('SHA', ''), source].concat(args.slice(2) as string[]);
  }

  async #handshake(): Promise<void> {
    this.forgetScripts();
    this.watchdog.start();
    await this.#raw.connect();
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

  /** Silence is all that such a call can expect, so only the reply to a PING shows that it went out on a live socket. */
  #pingBefore({ history }: Call): void {
    history.delivered = false;
    const note = (): void => {
      history.delivered = true;
    };
    this.command(['PING']).then(note, (error) => error instanceof ErrorReply && note());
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
    return this.#raw.hasPendingCommands ? this.#owner.allowanceMs() : undefined;
  }

  /** Records the end of the socket, before node-redis fails its written and unwritten commands alike. */
  #end(cause: Error): boolean {
    if (this.state === 'down') return false;
    const wasUp = this.state === 'up';
    this.state = 'down';
    this.cause = withoutEchoedArguments(cause);
    this.watchdog.stop();
    if (wasUp) {
      this.#raw.rejectUnwritten(this.#unwritten);
      this.#owner.onLost(this.cause);
    }
    return true;
  }
}

/** A server that does not know HELLO or AUTH repeats their arguments, the password among them. */
function withoutEchoedArguments(error: Error): Error {
  const echo = error.message.indexOf(', with args beginning with');
  return echo < 0 ? error : new SimpleError(error.message.slice(0, echo));
}
