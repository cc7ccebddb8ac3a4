import type { Call } from '../retry/call.js';

const TICKS_PER_TIMEOUT = 10;
const SUSPECT_AFTER_TICKS = 2;
/** The slowest upload that is not taken for silence: 1 MB a second. */
const BYTES_PER_MS = 1000;
const TIMEOUT_COMES_LAST = new Set(['BLPOP', 'BRPOP', 'BRPOPLPUSH', 'BLMOVE', 'BZPOPMIN', 'BZPOPMAX']);

interface Watched {
  /** How long the server may rightly stay silent; undefined when nothing is expected of it. */
  allowanceMs(): number | undefined;
  /** Called once in each timeout during which nothing was expected or heard. */
  onIdle(): void;
  onSuspect(): void;
  onSilent(): void;
}

/**
 * Notices a silent connection with one timer, however many commands run. It counts ticks, not time: an event loop
 * that was blocked for a minute adds one tick, and reads its sockets before the next.
 */
export class Watchdog {
  /** Set on every sign of life. */
  heard = false;
  readonly #tickMs: number;
  readonly #watched: Watched;
  #timer: NodeJS.Timeout | undefined;
  #silentTicks = 0;
  #idleTicks = 0;

  constructor(timeoutMs: number, watched: Watched) {
    this.#tickMs = Math.ceil(timeoutMs / TICKS_PER_TIMEOUT);
    this.#watched = watched;
  }

  start(): void {
    this.stop();
    this.#silentTicks = 0;
    this.#timer = setInterval(() => this.#tick(), this.#tickMs).unref();
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #tick(): void {
    const { heard } = this;
    this.heard = false;
    const allowanceMs = heard ? undefined : this.#watched.allowanceMs();
    if (allowanceMs === undefined) {
      this.#silentTicks = 0;
      this.#idleTicks = heard ? 0 : this.#idleTicks + 1;
      if (this.#idleTicks === TICKS_PER_TIMEOUT) this.#watched.onIdle();
      return;
    }
    const overdueTicks = ++this.#silentTicks - allowanceMs / this.#tickMs;
    if (overdueTicks > TICKS_PER_TIMEOUT) this.#watched.onSilent();
    else if (overdueTicks >= SUSPECT_AFTER_TICKS) this.#watched.onSuspect();
  }
}

/** How long this call may take to upload and to block. */
export function allowanceMs(call: Call): number {
  const args = (call.traits.batch ?? [call]).flatMap((command) => command.args);
  const bytes = args.reduce((sum, arg) => sum + (arg?.length ?? 0), 0);
  const blockMs = blockingMs(call);
  if (blockMs === 0 && call.history.delivered) return Number.POSITIVE_INFINITY;
  return bytes / BYTES_PER_MS + (blockMs || 0);
}

export function blocksWithoutTimeout(call: Call): boolean {
  return blockingMs(call) === 0;
}

/** The call's own timeout on the server, where 0 means for ever. */
function blockingMs({ name, args, traits }: Call): number | undefined {
  if (TIMEOUT_COMES_LAST.has(name)) return Number(args.at(-1)) * 1000;
  if (name === 'BLMPOP' || name === 'BZMPOP') return Number(args[1]) * 1000;
  if (name === 'WAIT' || name === 'WAITAOF') return Number(args.at(-1));
  if (name === 'MIGRATE') return Number(args[5]) || undefined;
  if (name !== 'XREAD' && name !== 'XREADGROUP') return traits.replicas?.timeoutMs;
  const options = args.slice(name === 'XREAD' ? 1 : 4).map((arg) => String(arg).toUpperCase());
  const block = options.indexOf('BLOCK');
  return block >= 0 && block < options.indexOf('STREAMS') ? Number(options[block + 1]) : undefined;
}
