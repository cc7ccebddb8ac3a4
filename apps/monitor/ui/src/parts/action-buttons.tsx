import type { CommandState, CommandSummary, OperatorAction } from '@keelq/core';
import { Pause, Play } from 'lucide-preact';
import type { JSX } from 'preact';
import type { Group, Target } from '../../../src/http/wire.js';
import { ACTIONS, ACTIONS_FOR, type Outcome, perform } from '../actions.js';
import { post } from '../api.js';
import { exact, nameOf } from '../format.js';
import { Confirmation, GroupConfirmation } from './confirmation.js';
import { ChangeButton } from './controls.js';
import { useOperations } from './operations.js';

interface ChosenProps {
  readonly queue: string;
  readonly ids: readonly string[];
  /** The state that they were seen in. */
  readonly state: CommandState;
  readonly subject: string;
  readonly actions?: readonly OperatorAction[];
  readonly iconOnly?: boolean;
  onDone?(): void;
}

/** Only what cannot be undone is asked about. */
export function ChosenActions({
  queue,
  ids,
  state,
  subject,
  actions = ACTIONS_FOR[state],
  iconOnly,
  onDone,
}: ChosenProps): JSX.Element {
  const { run, ask } = useOperations();
  const start = (action: OperatorAction): void => {
    const request = { action, queue, ids, state };
    const change = (signal = new AbortController().signal, onStep = (_: string): void => {}): Promise<Outcome> =>
      perform(request, signal, onStep).finally(onDone);
    if (!ACTIONS[action].kind) run(request, change);
    else ask((end) => <Confirmation wording={ACTIONS[action]} subject={subject} change={change} onEnd={end} />);
  };
  return (
    <span class="buttons">
      {actions.map((action) => {
        const { verb, Icon, kind } = ACTIONS[action];
        return (
          <ChangeButton
            key={action}
            Icon={Icon}
            label={verb}
            kind={kind}
            iconOnly={iconOnly}
            onClick={() => start(action)}
          />
        );
      })}
    </span>
  );
}

export function CommandActions({ command, iconOnly }: { command: CommandSummary; iconOnly?: boolean }): JSX.Element {
  const { id, queue, state, name, cancelled } = command;
  const isUseless = (action: OperatorAction): boolean =>
    (action === 'retry' && name === '') || (action === 'cancel' && cancelled);
  const actions = ACTIONS_FOR[state].filter((action) => !isUseless(action));
  const subject = `${nameOf(command)} “${exact(id)}”`;
  return (
    <ChosenActions queue={queue} ids={[id]} state={state} subject={subject} actions={actions} iconOnly={iconOnly} />
  );
}

const GROUP_LABELS: Record<OperatorAction, string> = {
  retry: 'Retry all',
  'run-now': 'Run all now',
  cancel: 'Cancel all',
  delete: 'Delete all',
};

export function GroupActions({ group, iconOnly }: { group: Group; iconOnly?: boolean }): JSX.Element {
  const { ask } = useOperations();
  const actions =
    group.from === 'pending' || group.from === 'running' ? (['cancel'] as const) : ACTIONS_FOR[group.from];
  return (
    <span class="buttons">
      {actions.map((action) => (
        <ChangeButton
          key={action}
          Icon={ACTIONS[action].Icon}
          label={GROUP_LABELS[action]}
          kind={ACTIONS[action].kind}
          iconOnly={iconOnly}
          onClick={() => ask((end) => <GroupConfirmation action={action} group={group} onEnd={end} />)}
        />
      ))}
    </span>
  );
}

export function describeTarget({ queue, tenant }: Target): string {
  return tenant === undefined ? `“${queue}”` : `“${exact(tenant)}” in “${queue}”`;
}

/** For a queue, or a tenant in it. A pause that a handler asked for can be ended here too. */
export function PauseButton({
  status,
}: {
  status: Target & { paused: boolean; pausedUntil: number | undefined };
}): JSX.Element {
  const { run } = useOperations();
  const target = { queue: status.queue, tenant: status.tenant };
  const paused = status.paused || status.pausedUntil !== undefined;
  const toggle = async (): Promise<string> => {
    await post('paused', { ...target, paused: !paused });
    return `${paused ? 'Resumed' : 'Paused'} ${describeTarget(target)}`;
  };
  return (
    <ChangeButton
      Icon={paused ? Play : Pause}
      label={paused ? 'Resume' : 'Pause'}
      onClick={() => run(target, toggle)}
    />
  );
}
