// The API's replies, shared with the page. Types only: the page must not bundle server code.
import type {
  CommandFilter,
  CommandState,
  CommandSummary,
  FailureGroup,
  HistoryPoint,
  OperatorAction,
  QueueStatus,
} from '@keelq/core';
import type { ListedSchedule } from '../operations/schedules.js';

/** A value cut down to a size that a page can show. */
export type Preview =
  /** `omitted` counts the characters left out of `text`. */
  | {
      readonly kind: 'string' | 'number' | 'literal' | 'object' | 'note';
      readonly text: string;
      readonly omitted?: number;
    }
  | {
      readonly kind: 'bytes';
      readonly label: string;
      readonly hex: string;
      readonly text: string;
      readonly size: number;
    }
  | {
      readonly kind: 'list' | 'record' | 'map';
      /** Such as `Set(3)`. Empty for a plain object or array. */
      readonly label: string;
      readonly entries: readonly PreviewEntry[];
      readonly omitted: number;
    };

export interface PreviewEntry {
  readonly key?: Preview;
  readonly value: Preview;
}

export interface QueuesReply {
  readonly readOnly: boolean;
  readonly queues: readonly QueueStatus[];
  readonly schedules: readonly ListedSchedule[];
}

export interface ActivityReply {
  readonly history: readonly HistoryPoint[];
  readonly latestFailures: readonly CommandSummary[];
}

export interface FailuresReply {
  readonly groups: readonly (FailureGroup & { readonly queue: string })[];
}

export interface SearchReply {
  /** The queues that hold a command with this id. */
  readonly queues: readonly string[];
  /** The known name that the text most likely means, or the text itself. */
  readonly name: string;
  /** Where a command with that name was seen. */
  readonly seen?: { readonly queue: string; readonly state: CommandState };
}

export type Part = 'payload' | 'metadata' | 'progress' | 'bytes';

export interface CommandReply extends CommandSummary {
  readonly worker: string | undefined;
  readonly parts: Partial<Record<Part, Preview>>;
}

export type ActionRequest = { readonly action: OperatorAction; readonly queue: string } & (
  | { readonly ids: readonly string[] }
  | ({ readonly from: 'pending' | 'failed' } & CommandFilter)
);

/** A line in the reply to an action. The last has `done` or `error`. */
export interface ActionProgress {
  readonly changed: number;
  readonly done?: true;
  readonly error?: string;
}

export interface ErrorReply {
  readonly error: string;
  readonly code?: string;
}
