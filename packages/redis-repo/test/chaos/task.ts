import { defineCommand } from '@keelq/core';
import { MAX_ATTEMPTS } from './evidence.js';

export interface TaskPayload {
  readonly tag: string;
  readonly failures: number;
  /** How long the handler takes. */
  readonly sleepMs: number;
}

const options = { maxAttempts: MAX_ATTEMPTS, backoff: 100 };

/** Both services handle it. */
export const Task = defineCommand<TaskPayload>('task', options);
/** Its handler blocks the event loop. */
export const Crunch = defineCommand<TaskPayload>('crunch', options);
export const Batched = defineCommand<TaskPayload>('batched', options);
/** Only the billing service handles it, in the queue that it shares with the shop. */
export const Invoice = defineCommand<TaskPayload>('invoice', options);
/** Its queue has a limit for each tenant. */
export const CallApi = defineCommand<TaskPayload>('call-api', { ...options, queue: 'api' });
