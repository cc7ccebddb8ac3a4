// The commands of the features that run beside the main load, and what their producer writes down.
import { defineCommand } from '@keelq/core';
import { QUOTES_KEPT } from './evidence.js';

export const Quote = defineCommand<string>('quote', {
  queue: 'quotes',
  keepCompleted: { count: QUOTES_KEPT },
}).returning<string>();
export const Export = defineCommand<string>('export', {
  queue: 'exports',
  keepCompleted: { count: 5000 },
}).returning<string>();
export const Reindex = defineCommand<string>('reindex');
export const Tick = defineCommand('tick');
/** Waits behind a delayed command until an operator removes them all. */
export const Doomed = defineCommand<string>('doomed');
/** Fails for good until `healsAt`, and is then retried by an operator. */
export const Fragile = defineCommand<{ tag: string; healsAt: number }>('fragile');

export interface TreeNode {
  /** The root's tag, followed by the position of each child on the way down. */
  readonly path: string;
  /** How many children each node has, from this level down. */
  readonly widths: readonly number[];
  /** Its leaves wait for a notification that never comes. */
  readonly stuck: boolean;
}

/** Gives the number of nodes in its tree. A failed one is not kept, so that nothing of a tree should stay. */
export const Branch = defineCommand<TreeNode>('branch', { backoff: 100, keepFailed: false }).returning<number>();

export const TREE_QUEUES = ['default', 'tree-a', 'tree-b'];
