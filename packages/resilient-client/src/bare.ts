// Everything but the drop-in functions, whose modules (JSON, search and so on) take time to load.
export { type AnyResilientClient, type ClientRecipe, isResilientClient } from './api/backend.js';
export { type BareClient, createBareClient, recipeOf } from './api/recipe.js';
export { primariesOf, primaryOptionsOf, type RunOptions, runCommand, runScript, type ScriptCall } from './api/run.js';
export {
  ConnectError,
  mayHaveRun,
  NoReplyError,
  NotRunError,
  OutcomeUnknownError,
  QueueFullError,
  ReplicationError,
  ResilientClientError,
} from './retry/errors.js';
export type { ResilienceOptions } from './retry/policy.js';
export type { GiveUpEvent, RetryEvent } from './retry/retries.js';
export { isSafeToRepeat } from './retry/safety.js';
export { defineRepeatableScript, type RepeatableScript } from './retry/script.js';
