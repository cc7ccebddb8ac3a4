import type { OperatorAction } from '@keelq/core';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Count, Group } from '../../../src/http/wire.js';
import { ACTIONS, type Outcome, perform, type Wording } from '../actions.js';
import { exact, nameOf, plural, visible } from '../format.js';
import { useSteps } from '../stream.js';
import { Button, Modal } from './controls.js';
import { toOutcome } from './operations.js';

interface Props {
  readonly wording: Wording;
  /** What it applies to, in words. */
  readonly subject: string;
  /** Why it cannot be agreed to yet. */
  readonly obstacle?: string;
  change(signal: AbortSignal, onStep: (tally: string) => void): Promise<Outcome | string>;
  onEnd(outcome?: Outcome): void;
}

export function Confirmation({
  wording: { verb, effect, Icon, kind },
  subject,
  obstacle,
  change,
  onEnd,
}: Props): JSX.Element {
  const [progress, setProgress] = useState<string>();
  const [stopper] = useState(() => new AbortController());
  useEffect(() => () => stopper.abort(), [stopper]);
  const busy = progress !== undefined;
  const confirm = (): void => {
    setProgress('Starting…');
    void toOutcome(change(stopper.signal, (tally) => setProgress(`${tally} so far…`))).then(onEnd);
  };
  const back = (): void => (busy ? stopper.abort() : onEnd());
  return (
    <Modal kind="confirm" label={verb} onClose={back}>
      <h2>{verb}?</h2>
      <p class="subject">{subject}</p>
      <p role="status">{progress ?? obstacle ?? effect}</p>
      {busy && <progress aria-label="Progress" />}
      <div class="buttons">
        <Button label={busy ? 'Stop' : 'Go back'} onClick={back} />
        <Button
          Icon={Icon}
          label={kind ? `Yes, ${verb.toLowerCase()}` : verb}
          kind={kind ?? 'primary'}
          disabled={busy || obstacle !== undefined}
          onClick={confirm}
        />
      </div>
    </Modal>
  );
}

/** Counts the group first, and then changes only the commands that it has counted. */
export function GroupConfirmation({
  action,
  group,
  onEnd,
}: { action: OperatorAction; group: Group } & Pick<Props, 'onEnd'>): JSX.Element {
  const { line, done, error } = useSteps<Count>('count', { ...group });
  const count = line?.count ?? 0;
  const obstacle = done ? (count === 0 ? 'There is nothing to change.' : undefined) : (error?.message ?? 'Counting…');
  return (
    <Confirmation
      wording={ACTIONS[action]}
      subject={(done ? '' : 'At least ') + describeGroup(group, count)}
      obstacle={obstacle}
      change={(signal, onStep) => perform({ ...group, action, count, countedAt: line?.countedAt }, signal, onStep)}
      onEnd={onEnd}
    />
  );
}

function describeGroup({ queue, from, name, group, tenant }: Group, count: number): string {
  const kind = [from === 'pending' ? 'unfinished' : from, name !== undefined && nameOf({ name }), 'command'];
  const parts = [
    plural(count, kind.filter(Boolean).join(' ')),
    tenant !== undefined && `of the tenant “${exact(tenant)}”`,
    `in “${queue}”`,
    group !== undefined && `with the error “${visible(group)}”`,
  ];
  return parts.filter(Boolean).join(' ');
}
