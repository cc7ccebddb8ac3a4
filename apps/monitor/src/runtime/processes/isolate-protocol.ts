import type { HandlerContext, StepReply, StepRequest } from '@keelq/core';
import { decodePayload, type PayloadCodec } from '@keelq/core/storage';
import type { CommonFlags } from '../../cli/flags.js';
import type { LogEntry } from '../log.js';
import { unpackError } from './portable-error.js';

/** Ends a line on both output streams at the start and the end of a command, so that no line gets a wrong id. */
export const BOUNDARY = '\0keelq-boundary\0';

export interface IsolateSetup {
  readonly flags: CommonFlags;
}

export interface RunRequest {
  readonly type: 'run';
  readonly context: Omit<HandlerContext, 'metadata' | 'signal' | 'progress' | 'log' | 'step'>;
  readonly payload: string;
  readonly metadata: string;
}

export type IsolateRequest =
  | RunRequest
  | { readonly type: 'abort'; readonly reason: string }
  | { readonly type: 'step'; readonly number: number; readonly reply: StepReply };

export type Ending =
  | { readonly type: 'returned'; readonly value: string }
  /** The handler succeeded, but what it returned cannot leave its process. */
  | { readonly type: 'unsendable'; readonly error: string }
  /** `suspended` when a step ended the run, which is no failure. */
  | { readonly type: 'threw'; readonly error: string; readonly suspended?: boolean };

export type IsolateReply =
  | Ending
  | { readonly type: 'progress'; readonly value: string }
  | { readonly type: 'log'; readonly message: string }
  /** Several may be open at once, so each has a number for its reply. */
  | { readonly type: 'step'; readonly number: number; readonly request: StepRequest }
  /** The process is to be given no further command. `entry` says why, if that is worth a line of the log. */
  | { readonly type: 'retire'; readonly entry?: LogEntry };

export function pack(codec: PayloadCodec, value: unknown, name: string, kind: string): string {
  return codec.encode(value, name, kind, Number.POSITIVE_INFINITY);
}

/** What the handler's call amounts to in this process: its result, or a throw. */
export function unpackEnding(ending: Ending): unknown {
  if (ending.type === 'returned') return decodePayload(ending.value);
  if (ending.type === 'threw') throw unpackError(ending.error);
  // A result matters only if someone waits for it, so the error is raised only if the worker reads it.
  return {
    get result(): never {
      throw unpackError(ending.error);
    },
  };
}
