// The actions on commands, as the page words them and carries them out.
import type { CommandState, OperatorAction } from '@keelq/core';
import { Ban, type LucideIcon, RotateCw, Trash2, Zap } from 'lucide-preact';
import type { ActionRequest } from '../../src/http/wire.js';
import { readSteps } from './api.js';
import { plural, whole } from './format.js';

/** The most ids that the API takes at once. */
const IDS_AT_ONCE = 500;

export interface Outcome {
  readonly tone: 'good' | 'bad';
  readonly text: string;
}

export interface Wording {
  readonly verb: string;
  readonly Icon: LucideIcon;
  readonly effect: string;
  /** Set on what cannot be undone. */
  readonly kind?: 'danger';
}

export const ACTIONS: Record<OperatorAction, Wording & { readonly past: string }> = {
  retry: { verb: 'Retry', past: 'Retried', Icon: RotateCw, effect: 'They become ready, with their attempts reset.' },
  'run-now': {
    verb: 'Run now',
    past: 'Brought forward',
    Icon: Zap,
    effect: 'They become ready at once, in due order.',
  },
  cancel: {
    verb: 'Cancel',
    past: 'Cancelled',
    Icon: Ban,
    kind: 'danger',
    effect: 'What waits never runs, and what runs is aborted. This cannot be undone.',
  },
  delete: { verb: 'Delete', past: 'Deleted', Icon: Trash2, kind: 'danger', effect: 'This cannot be undone.' },
};

export const ACTIONS_FOR: Record<CommandState, readonly OperatorAction[]> = {
  ready: ['cancel'],
  running: ['cancel', 'delete'],
  delayed: ['run-now', 'cancel'],
  blocked: ['cancel'],
  waiting: ['cancel'],
  failed: ['retry', 'delete'],
  completed: ['delete'],
};

function split(request: ActionRequest): ActionRequest[] {
  if (!('ids' in request)) return [request];
  return Array.from({ length: Math.ceil(request.ids.length / IDS_AT_ONCE) }, (_, index) => ({
    ...request,
    ids: request.ids.slice(index * IDS_AT_ONCE, (index + 1) * IDS_AT_ONCE),
  }));
}

/** Aborting stops the server after the step it is in. */
export async function perform(
  request: ActionRequest,
  signal: AbortSignal,
  onStep: (tally: string) => void,
): Promise<Outcome> {
  const asked = 'ids' in request ? request.ids.length : request.count;
  let changed = 0;
  const tally = (): string => `${ACTIONS[request.action].past} ${plural(changed, 'command')}`;
  try {
    for (const part of split(request)) {
      const before = changed;
      const onLine = (line: { changed: number }): void => {
        changed = before + line.changed;
        onStep(tally());
      };
      await readSteps('actions', signal, onLine, part);
    }
  } catch (error) {
    const reason = signal.aborted ? 'Stopped' : (error as Error).message;
    return { tone: 'bad', text: changed > 0 ? `${reason}. ${tally()} or more before that` : reason };
  }
  if (changed === 0) return { tone: 'bad', text: 'Nothing changed: this applies to none of them now' };
  const left = (asked ?? changed) - changed;
  return {
    tone: 'good',
    text: left > 0 ? `${tally()}, and left ${whole(left)} that this no longer applies to` : tally(),
  };
}
