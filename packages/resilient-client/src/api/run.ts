import { RESP_TYPES } from '@redis/client';
import { Call } from '../retry/call.js';
import { markNotRun } from '../retry/errors.js';
import { wholeNumber } from '../retry/policy.js';
import type { RepeatableScript } from '../retry/script.js';
import { type AnyResilientClient, type Backend, findBackend } from './backend.js';

export interface ScriptCall {
  keys: readonly string[];
  args: readonly (string | Buffer)[];
  /** Bulk strings as Buffers. Otherwise they are strings, whatever type mapping the client has. */
  buffers?: boolean;
  /** Resolve only once this many replicas have the script's writes. The script must write on a repeat too. */
  waitForReplicas?: { count: number; timeoutMs: number };
}

export interface RunOptions {
  /** Routes the command on a cluster. Without it, any primary takes it. */
  key?: string;
  /** A primary's address from `primariesOf`, in place of `key`. */
  node?: string;
  buffers?: boolean;
  /** Declares this call safe to repeat, whatever the table says. */
  repeatable?: boolean;
}

const REPEATABLE = { repeatable: true };
const AS_STRINGS = { typeMapping: {} };
const AS_BUFFERS = { typeMapping: { [RESP_TYPES.BLOB_STRING]: Buffer } };

/** Runs a script on the primary for its keys, and repeats it if its reply is lost. */
export function runScript(client: AnyResilientClient, script: RepeatableScript, call: ScriptCall): Promise<unknown> {
  const { keys, args, buffers, waitForReplicas } = call;
  try {
    const command = ['EVALSHA', script.sha, `${keys.length}`, ...keys, ...args];
    const replicas = waitForReplicas && {
      count: wholeNumber('waitForReplicas.count', waitForReplicas.count, 0),
      timeoutMs: wholeNumber('waitForReplicas.timeoutMs', waitForReplicas.timeoutMs, 1),
    };
    const traits = { source: script.source, repeatable: true, refusesCleanly: true, replicas };
    return backendOf(client).submit(new Call(command, buffers ? AS_BUFFERS : AS_STRINGS, traits), keys[0]);
  } catch (error) {
    return refuse(error as Error);
  }
}

/** Sends a raw command to a primary, in the same way on all three kinds of client. */
export function runCommand(
  client: AnyResilientClient,
  args: readonly (string | Buffer)[],
  options: RunOptions = {},
): Promise<unknown> {
  try {
    const run = new Call(args, options.buffers ? AS_BUFFERS : AS_STRINGS, options.repeatable ? REPEATABLE : undefined);
    return backendOf(client).submit(run, options.key, options.node);
  } catch (error) {
    return refuse(error as Error);
  }
}

/** The `node` values that together reach every primary: `[undefined]`, unless the client is a cluster's. */
export async function primariesOf(client: AnyResilientClient): Promise<(string | undefined)[]> {
  return backendOf(client).primaries?.() ?? [undefined];
}

/** The options of `createResilientClient` for one connection to each primary that the client knows now. */
export function primaryOptionsOf(client: AnyResilientClient): object[] {
  return backendOf(client).primaryOptions();
}

function backendOf(client: AnyResilientClient): Backend {
  const backend = findBackend(client);
  if (backend) return backend;
  throw new TypeError(
    'Expected a client from createResilientClient, createResilientSentinel or createResilientCluster',
  );
}

function refuse(error: Error): Promise<never> {
  markNotRun(error);
  return Promise.reject(error);
}
