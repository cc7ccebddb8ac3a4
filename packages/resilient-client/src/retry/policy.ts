import type { Args } from '../node-redis/members.js';
import { commandName } from './call.js';
import { isSafeToRepeat } from './safety.js';
import { sha1 } from './script.js';

/** What a resilient client takes beside node-redis' own options. */
export interface ResilienceOptions {
  /** Retries after the first attempt; 0 turns them off. Default: `REDIS_RETRY_LIMIT`, or 2. */
  retryLimit?: number;
  /** The wait before the first retry; it doubles each time, with jitter. Default: `REDIS_RETRY_DELAY`, or 50. */
  retryDelayMs?: number;
  /** How long a connection or handshake may stay silent before it is replaced. Default: 5000. */
  replyTimeoutMs?: number;
  /** Lets the process exit while no call is under way, without `close()`. Default: false. */
  allowExitWhenIdle?: boolean;
  /** Further commands that are safe to repeat: a name (`'JSON.SET'`) or two words (`'FCALL my_function'`). */
  safeCommands?: readonly string[];
  /** Scripts that are safe to repeat: Lua source, or what `defineScript` returns. */
  safeScripts?: readonly (string | { readonly SCRIPT: string })[];
}

export interface Policy {
  readonly retryLimit: number;
  readonly retryDelayMs: number;
  readonly replyTimeoutMs: number;
  readonly allowExitWhenIdle: boolean;
  isSafe(args: Args): boolean;
}

/** How many calls may wait for a connection, unless `commandsQueueMaxLength` says otherwise. */
export const MAX_WAITING_CALLS = 100_000;
const MAX_TIMER_MS = 2 ** 31 - 1;
const MAX_DOUBLED_DELAY_MS = 1000;
const MAX_DISCOVERY_MS = 2000;

export function resolvePolicy(options: ResilienceOptions): Policy {
  return {
    retryLimit: wholeNumber('retryLimit', options.retryLimit ?? fromEnvironment('REDIS_RETRY_LIMIT') ?? 2, 0),
    retryDelayMs: wholeNumber('retryDelayMs', options.retryDelayMs ?? fromEnvironment('REDIS_RETRY_DELAY') ?? 50, 0),
    replyTimeoutMs: wholeNumber('replyTimeoutMs', options.replyTimeoutMs ?? 5000, 1),
    allowExitWhenIdle: trueOrFalse('allowExitWhenIdle', options.allowExitWhenIdle ?? false),
    isSafe: safetyOf(options),
  };
}

/** For asking about the topology, where trying the next server beats waiting for this one. */
export function discoveryPolicy(policy: Policy): Policy {
  return { ...policy, retryLimit: 0, replyTimeoutMs: Math.min(policy.replyTimeoutMs, MAX_DISCOVERY_MS) };
}

/** The wait before retry number `attempt`. Doubling stops at `capMs`, so a server that returns is soon noticed. */
export function backoffMs(firstMs: number, attempt: number, capMs = MAX_DOUBLED_DELAY_MS): number {
  const doubled = Math.min(firstMs * 2 ** Math.min(attempt - 1, 30), Math.max(firstMs, capMs));
  return Math.min(Math.floor(doubled * (1 + Math.random() / 4)), MAX_TIMER_MS);
}

export function wholeNumber(name: string, value: unknown, least: number): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= least && value <= MAX_TIMER_MS) return value;
  const shown = typeof value === 'string' ? JSON.stringify(value) : String(value);
  throw new RangeError(`${name} must be a whole number from ${least} to ${MAX_TIMER_MS}, not ${shown}`);
}

function trueOrFalse(name: string, value: unknown): boolean {
  if (typeof value === 'boolean') return value;
  throw new TypeError(`${name} must be true or false, not ${JSON.stringify(value)}`);
}

function fromEnvironment(name: string): number | undefined {
  const text = process.env[name]?.trim();
  return text ? wholeNumber(name, /^\d+$/.test(text) ? Number(text) : text, 0) : undefined;
}

function safetyOf({ safeCommands = [], safeScripts = [] }: ResilienceOptions): Policy['isSafe'] {
  if (!Array.isArray(safeCommands) || safeCommands.some((entry) => typeof entry !== 'string')) {
    throw new TypeError('safeCommands must be an array of command names');
  }
  if (!Array.isArray(safeScripts) || safeScripts.some((entry) => typeof (entry?.SCRIPT ?? entry) !== 'string')) {
    throw new TypeError('safeScripts must be an array of Lua sources or of what defineScript returns');
  }
  const commands = new Set(safeCommands.map((entry) => entry.trim().replace(/\s+/g, ' ').toUpperCase()));
  const scripts = new Set(safeScripts.map((entry) => sha1(entry.SCRIPT ?? entry)));
  return (args) => {
    const name = commandName(args);
    if (name === 'EVAL' && scripts.has(sha1(args[1] ?? ''))) return true;
    if (name === 'EVALSHA' && scripts.has(String(args[1]).toLowerCase())) return true;
    return isSafeToRepeat(args) || commands.has(name) || commands.has(`${name} ${String(args[1]).toUpperCase()}`);
  };
}
