import type { OperatorAction } from '../storage/inspector.js';
import { type Entry, isCancelling } from './entry.js';
import type { Queue } from './queue.js';

/** What an operator can do to a command. Each returns whether it changed the command. */
export const ACTIONS: Readonly<Record<OperatorAction, (queue: Queue, entry: Entry) => boolean>> = {
  retry({ backlog, now }, entry) {
    if (entry.state !== 'failed' || entry.command.name === '') return false;
    backlog.records.delete(entry);
    Object.assign(entry, { attempts: 0, crashes: 0, heldInCrash: false, error: undefined, ending: undefined });
    entry.dueAt = now();
    backlog.enter(entry);
    return true;
  },

  'run-now'({ backlog, now }, entry) {
    if (backlog.stateOf(entry) !== 'delayed') return false;
    backlog.goBack(entry, { to: 'tail', dueAt: now() });
    return true;
  },

  cancel({ backlog, changed }, entry) {
    if (entry.ending || isCancelling(entry)) return false;
    if (!entry.claim) {
      backlog.leave(entry, { reason: 'cancelled', keep: entry.command.keep });
      return true;
    }
    entry.claim.holder.aborted.add(entry.id);
    backlog.audience.changed(entry.id);
    changed();
    return true;
  },

  delete({ backlog }, entry) {
    if (entry.ending) backlog.forget(entry);
    else backlog.leave(entry, { reason: 'deleted' });
    return true;
  },
};
