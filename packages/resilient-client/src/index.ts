export { type AnyResilientClient, type ClientRecipe, isResilientClient } from './backend.js';
export { createResilientClient } from './client.js';
export { createResilientCluster } from './cluster.js';
export {
  ConnectError,
  mayHaveRun,
  NoReplyError,
  NotRunError,
  OutcomeUnknownError,
  QueueFullError,
  ReplicationError,
  ResilientClientError,
} from './errors.js';
export type { ResilienceOptions } from './policy.js';
export { createFromRecipe, recipeOf } from './recipe.js';
export type { GiveUpEvent, RetryEvent } from './retry.js';
export { primariesOf, primaryOptionsOf, type RunOptions, runCommand, runScript, type ScriptCall } from './run.js';
export { isSafeToRepeat } from './safety.js';
export { defineRepeatableScript, type RepeatableScript } from './script.js';
export { createResilientSentinel } from './sentinel.js';
