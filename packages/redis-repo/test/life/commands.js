import { defineCommand } from '@keelq/core';

const keepCompleted = { count: 1000 };

export const Export = defineCommand('export', { queue: 'exports', keepCompleted });
export const Beat = defineCommand('beat', { queue: 'beats' });
export const Reindex = defineCommand('reindex', { keepCompleted });
/** Kills the worker that runs it. */
export const Poison = defineCommand('poison');
/** Fails, and its `onFailed` kills a worker that was told to be fragile. */
export const Doomed = defineCommand('doomed');
