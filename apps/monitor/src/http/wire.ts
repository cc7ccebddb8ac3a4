// The API's replies, shared with the page. Types only: the page must not bundle server code.
import type { AttemptRecord, CommandDetail, CommandSummary, LogLine, QueueStatus } from '@keelq/core';
import type { EventBatch } from '../operations/events.js';
import type { StepReport } from '../operations/steps.js';

export type { ActionRequest, Count, Group } from '../operations/actions.js';
export type { LimitsReport, Target, Tenants as TenantsReply } from '../operations/controls.js';
export type { DatabaseReport } from '../operations/database-report.js';
export type { NameMatch, NameReport, NameSearch } from '../operations/names.js';
export type { Activity as ActivityReply, Failures as FailuresReply } from '../operations/overview.js';
export type { ListedSchedule, ScheduleAction, ScheduleOutcome, SchedulePage } from '../operations/schedules.js';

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
}

export interface SearchReply {
  /** The commands that have the text as their id. */
  readonly found: readonly Pick<CommandSummary, 'id' | 'queue' | 'name' | 'state'>[];
}

export type Part = 'payload' | 'metadata' | 'progress' | 'result' | 'bytes';

export interface ShownStep extends Omit<StepReport, 'value'> {
  readonly value: Preview | undefined;
}

export interface CommandReply extends CommandSummary, Pick<CommandDetail, 'worker' | 'parent'> {
  readonly parts: Partial<Record<Part, Preview>>;
  readonly logs: readonly LogLine[];
  readonly runs: readonly AttemptRecord[];
  readonly steps: readonly ShownStep[];
}

export type EventsLine = EventBatch;

/** The last line of a reply that comes in steps has one of these. */
export interface LastLine {
  readonly done?: true;
  readonly error?: string;
}

export interface ErrorReply {
  readonly error: string;
  readonly code?: string;
}
