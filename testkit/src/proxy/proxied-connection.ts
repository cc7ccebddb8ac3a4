import type { Socket } from 'node:net';
import type { ArmedFault, Faults } from './faults.js';
import { commandName, Framer } from './framer.js';

type ReplyCut = ArmedFault & { kind: 'cut-reply' };

/** What a connection needs from its proxy. */
interface ProxyContext {
  faults: Faults;
  isBlackhole(): boolean;
  countCut(): void;
  measure(frame: Buffer): void;
}

const PUSH = '>'.charCodeAt(0);

/** One client's connection through the proxy. It counts replies, to know which one answers which request. */
export class ProxiedConnection {
  readonly #client: Socket;
  readonly #server: Socket;
  readonly #context: ProxyContext;
  /** `silent` has lost bytes and passes nothing more; `cut` is closing its sockets on its own schedule. */
  #state: 'open' | 'silent' | 'cut' = 'open';
  #unanswered = 0;
  #awaited: { fault: ReplyCut; repliesAhead: number; answeredByPush: boolean } | undefined;

  constructor(client: Socket, server: Socket, context: ProxyContext) {
    this.#client = client;
    this.#server = server;
    this.#context = context;
    this.#relay(client, server, (request) => this.#onRequest(request));
    this.#relay(server, client, (reply) => this.#onReply(reply));
    server.on('close', () => this.#rearm());
  }

  #relay(from: Socket, to: Socket, onFrame: (frame: Buffer) => void): void {
    const framer = new Framer();
    from.on('data', (chunk: Buffer) => {
      if (!this.#passes()) return;
      to.cork();
      for (const frame of framer.push(chunk)) {
        this.#context.measure(frame);
        if (this.#state === 'open') onFrame(frame);
      }
      to.uncork();
    });
    from.on('close', () => {
      if (this.#passes()) to.end();
    });
  }

  #passes(): boolean {
    if (this.#state === 'open' && this.#context.isBlackhole()) {
      this.#state = 'silent';
      this.#rearm();
    }
    return this.#state === 'open';
  }

  #onRequest(request: Buffer): void {
    const fault = this.#awaited ? undefined : this.#context.faults.take(request);
    if (fault?.kind === 'cut-request') {
      this.#state = 'cut';
      this.#closeClient();
      this.#server.end();
      fault.done();
    } else if (fault?.kind === 'hold-request') {
      this.#state = 'cut';
      this.#closeClient();
      fault.done(() => this.#deliverLate(request));
    } else {
      const answeredByPush = commandName(request).endsWith('SUBSCRIBE');
      if (fault) this.#awaited = { fault, repliesAhead: this.#unanswered, answeredByPush };
      if (!answeredByPush) this.#unanswered++;
      this.#server.write(request);
    }
  }

  #onReply(reply: Buffer): void {
    const isPush = reply[0] === PUSH;
    const awaited = this.#awaited;
    if (awaited?.repliesAhead === 0 && (!isPush || awaited.answeredByPush)) {
      if (reply.toString('latin1', 0, 9) !== '-NOSCRIPT') {
        awaited.fault.done(this.#cutReply(awaited.fault));
        return;
      }
      this.#rearm();
    }
    if (!isPush && awaited) awaited.repliesAhead--;
    if (!isPush && this.#unanswered > 0) this.#unanswered--;
    this.#client.write(reply);
  }

  async #cutReply({ beforeCut }: ReplyCut): Promise<void> {
    this.#state = 'cut';
    this.#awaited = undefined;
    try {
      await beforeCut?.();
    } finally {
      this.#closeClient();
      this.#server.end();
    }
  }

  // The server closes its side only after it has read, and so run, all that came before our end.
  async #deliverLate(request: Buffer): Promise<void> {
    if (this.#server.destroyed) return;
    await new Promise((resolve) => this.#server.end(request).once('close', resolve));
  }

  // Replies that came before the cut still reach the client.
  #closeClient(): void {
    this.#context.countCut();
    this.#client.destroySoon();
  }

  // The request was not seen to run, so its fault waits for the next match.
  #rearm(): void {
    if (this.#awaited) this.#context.faults.arm(this.#awaited.fault);
    this.#awaited = undefined;
  }
}
