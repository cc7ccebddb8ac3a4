import { checkInteger, checkKnown, LIMITS, misuse } from '../limits.js';

/** How long finished commands of one name are kept. With both bounds, a record goes at whichever it meets first. */
export interface Retention {
  readonly ageMs?: number;
  readonly count?: number;
}

/**
 * What is kept of a command after it has ended. Storage holds one `Retention` for each name and kind: the one that
 * came with the latest ending. It applies to all records of that name and kind, and to no others.
 */
export interface Keep {
  /** For commands that succeeded or were cancelled. Absent: nothing is kept. */
  readonly completed?: Retention;
  /** Absent: until someone acts. False: nothing is kept. */
  readonly failed?: Retention | false;
}

export interface KeepOptions {
  /** Keeps the status and result of commands that succeeded or were cancelled. Default: nothing is kept. */
  readonly keepCompleted?: Retention | false;
  /** Bounds how long failed commands are kept, or with `false` drops them. Default: until someone acts. */
  readonly keepFailed?: Retention | false;
}

export function checkKeepOptions({ keepCompleted, keepFailed }: KeepOptions): KeepOptions {
  return {
    keepCompleted: checkRetention('keepCompleted', keepCompleted),
    keepFailed: checkRetention('keepFailed', keepFailed),
  };
}

function checkRetention(option: string, retention: Retention | false | undefined): Retention | false | undefined {
  if (retention === undefined || retention === false) return retention;
  checkKnown(option, retention, ['ageMs', 'count']);
  const { ageMs, count } = retention;
  if (ageMs === undefined && count === undefined) throw misuse(`${option} needs ageMs, count or both`);
  if (ageMs !== undefined) checkInteger(`${option}.ageMs`, ageMs, 1, LIMITS.delayMs);
  if (count !== undefined) checkInteger(`${option}.count`, count, 1, 1e9);
  return { ageMs, count };
}

/** A definition's own settings win over the bus's defaults. Undefined when neither says anything. */
export function resolveKeep(own: KeepOptions, defaults: KeepOptions): Keep | undefined {
  const completed = (own.keepCompleted ?? defaults.keepCompleted) || undefined;
  const failed = own.keepFailed ?? defaults.keepFailed;
  return completed === undefined && failed === undefined ? undefined : { completed, failed };
}
