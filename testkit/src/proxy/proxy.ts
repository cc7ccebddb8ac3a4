import { createServer, type Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import { certificate } from '../certificate.js';
import { type ClientOptions, connectTo, type Endpoint, endpointAt, usesTls } from '../endpoint.js';
import { freePort, listen } from '../ports.js';
import { Faults, type Match } from './faults.js';
import { ProxiedConnection } from './proxied-connection.js';

/** A request that the proxy has kept back. */
export interface HeldRequest {
  /**
   * Delivers the request on its original server connection, and resolves once the server has run it.
   * If that connection was closed meanwhile, by `CLIENT KILL` for one, nothing is delivered.
   */
  release(): Promise<void>;
}

/** A loopback proxy that injects network faults. It terminates TLS, so matches see plain text. */
export class FaultProxy implements Endpoint {
  readonly url: string;
  readonly port: number;
  readonly clientOptions: ClientOptions;
  /** Connections accepted so far. */
  connections = 0;
  /** Connections closed so far by `cutReply`, `cutRequest`, `holdRequest` and `cutEvery`. */
  cuts = 0;
  /** The size in bytes of the largest request or reply so far. */
  largestFrame = 0;
  readonly #listener = createServer({ noDelay: true }, (socket) => this.#accept(socket));
  readonly #sockets = new Set<Socket>();
  readonly #faults = new Faults();
  #target: Endpoint;
  #blackhole = false;

  constructor(target: Endpoint, port: number) {
    const endpoint = endpointAt(target.url, port);
    this.url = endpoint.url;
    this.port = endpoint.port;
    this.clientOptions = endpoint.clientOptions;
    this.#target = target;
  }

  /**
   * Lets the next matching request run, swallows its reply and closes the connection; resolves when that is done.
   * `beforeCut` runs after the server has replied and before the client can tell.
   * A NOSCRIPT reply passes and the fault stays armed, because nothing ran: match a key, not `EVALSHA`.
   */
  cutReply(match?: Match, { beforeCut }: { beforeCut?: () => unknown } = {}): Promise<void> {
    return new Promise((done) => this.#faults.arm({ kind: 'cut-reply', match, beforeCut, done }));
  }

  /** Closes the connection in place of delivering the next matching request; resolves when that is done. */
  cutRequest(match?: Match): Promise<void> {
    return new Promise((done) => this.#faults.arm({ kind: 'cut-request', match, done }));
  }

  /** Keeps back the next matching request and closes the client's connection; resolves when that is done. */
  holdRequest(match?: Match): Promise<HeldRequest> {
    return new Promise((resolve) => {
      this.#faults.arm({ kind: 'hold-request', match, done: (release) => resolve({ release }) });
    });
  }

  /** Cuts the reply to every `n`th matching request, repeats included, until `heal()`. */
  cutEvery(n: number, match?: Match): void {
    this.#faults.cutEvery(n, match);
  }

  /** Closes every open connection. */
  dropConnections(): void {
    for (const socket of this.#sockets) socket.destroy();
  }

  /** Swallows all bytes both ways and closes nothing, on new connections too, until `heal()`. */
  blackhole(): void {
    this.#blackhole = true;
  }

  /** Closes every connection and stops listening, until `heal()`. */
  refuse(): void {
    this.#listener.close();
    this.dropConnections();
  }

  /** Ends every fault, armed ones too. A connection that lost bytes to the black hole stays silent. */
  async heal(): Promise<void> {
    this.#blackhole = false;
    this.#faults.clear();
    if (!this.#listener.listening) await listen(this.#listener, this.port);
  }

  /** Sends new connections to `target`. Open ones stay with their server. */
  retarget(target: Endpoint): void {
    this.#target = target;
  }

  /** Closes every connection and stops listening. */
  async close(): Promise<void> {
    this.refuse();
  }

  #accept(socket: Socket): void {
    this.connections++;
    if (this.#blackhole) {
      this.#track(socket).resume();
      return;
    }
    const client = usesTls(this.url) ? new TLSSocket(socket, { isServer: true, ...certificate() }) : socket;
    new ProxiedConnection(this.#track(client), this.#track(connectTo(this.#target.url)), {
      faults: this.#faults,
      isBlackhole: () => this.#blackhole,
      countCut: () => this.cuts++,
      measure: ({ length }) => {
        this.largestFrame = Math.max(this.largestFrame, length);
      },
    });
  }

  #track(socket: Socket): Socket {
    this.#sockets.add(socket);
    return socket.on('error', () => socket.destroy()).on('close', () => this.#sockets.delete(socket));
  }
}

/** Starts a fault proxy in front of `target`, with the same scheme and password. */
export async function startProxy(target: Endpoint): Promise<FaultProxy> {
  const proxy = new FaultProxy(target, await freePort());
  await proxy.heal();
  return proxy;
}
