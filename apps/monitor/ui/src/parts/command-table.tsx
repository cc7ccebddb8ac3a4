import type { CommandState, CommandSummary } from '@keelq/core';
import type { JSX } from 'preact';
import { capital, exact, nameOf, visible } from '../format.js';
import { useMonitor } from '../monitor.js';
import { commandHref } from '../route.js';
import { CommandActions } from './action-buttons.js';
import { When } from './controls.js';
import { Table } from './table.js';

const TIMES = {
  ready: ['Dispatched', 'createdAt'],
  running: ['Dispatched', 'createdAt'],
  blocked: ['Dispatched', 'createdAt'],
  delayed: ['Due', 'dueAt'],
  waiting: ['Wakes', 'dueAt'],
  failed: ['Failed', 'failedAt'],
  completed: ['Completed', 'completedAt'],
} as const;

const TONES: Record<CommandState, string> = {
  ready: 'info',
  running: 'good',
  delayed: 'warn',
  blocked: 'calm',
  waiting: 'info',
  failed: 'bad',
  completed: 'good',
};

export function StatePill({ command: { state, cancelled } }: { command: CommandSummary }): JSX.Element {
  if (cancelled) return <span class="pill calm">{state === 'completed' ? 'Cancelled' : 'Cancelling'}</span>;
  return <span class={`pill ${TONES[state]}`}>{state === 'completed' ? 'Succeeded' : capital(state)}</span>;
}

interface Props {
  readonly state: CommandState;
  readonly commands: readonly CommandSummary[];
  /** Those of other pages too. */
  readonly ticked: readonly string[];
  onTick(ids: readonly string[]): void;
}

export function CommandTable({ state, commands, ticked, onTick }: Props): JSX.Element {
  const { readOnly } = useMonitor();
  const here = commands.map(({ id }) => id);
  const elsewhere = ticked.filter((id) => !here.includes(id));
  const all = ticked.length - elsewhere.length === here.length;
  const tickAll = (
    <input
      type="checkbox"
      aria-label="Select this page"
      checked={all}
      indeterminate={!all && ticked.length > elsewhere.length}
      onChange={() => onTick(all ? elsewhere : [...elsewhere, ...here])}
    />
  );
  const toggle = (id: string): void =>
    onTick(ticked.includes(id) ? ticked.filter((other) => other !== id) : [...ticked, id]);
  const columns = [
    'Command',
    state === 'blocked' ? 'Ordering key' : state === 'failed' ? 'Error' : 'Details',
    '>Attempts',
    `>${TIMES[state][0]}`,
    '',
  ];
  return (
    <Table kind="commands" columns={readOnly ? columns : [tickAll, ...columns]}>
      {commands.map((command) => (
        <Row
          key={command.id}
          state={state}
          command={command}
          ticked={ticked.includes(command.id)}
          onTick={() => toggle(command.id)}
        />
      ))}
    </Table>
  );
}

function Row({
  state,
  command,
  ticked,
  onTick,
}: {
  state: CommandState;
  command: CommandSummary;
  ticked: boolean;
  onTick(): void;
}): JSX.Element {
  const { route, readOnly } = useMonitor();
  const { id, error, orderingKey, attempts, tenant, priority, cancelled } = command;
  const remark = state === 'blocked' ? orderingKey : error && `${error.name}: ${error.message}`;
  const [timeLabel, timeField] = TIMES[state];
  return (
    <tr class={ticked ? 'ticked' : ''}>
      {!readOnly && (
        <td class="check">
          <input type="checkbox" aria-label={`Select ${exact(id)}`} checked={ticked} onChange={onTick} />
        </td>
      )}
      <td class="lead">
        <a class="row-link" href={commandHref(route, command)}>
          <div class="strong clip">{nameOf(command)}</div>
          <div class="mono faint clip">{exact(id)}</div>
        </a>
      </td>
      <td class="wide remark">
        {(cancelled || tenant !== undefined || priority !== 0) && (
          <div class="tags">
            {cancelled && <StatePill command={command} />}
            {tenant !== undefined && <span class="tag clip">Tenant {exact(tenant)}</span>}
            {priority !== 0 && <span class="tag">Priority {priority}</span>}
          </div>
        )}
        {remark && <div class="muted clip">{visible(remark)}</div>}
      </td>
      <td class="number muted" data-label="Attempts">
        {attempts}
      </td>
      <td class="number muted" data-label={timeLabel}>
        <When at={command[timeField]} />
      </td>
      <td class="tools">
        <CommandActions command={command} iconOnly />
      </td>
    </tr>
  );
}
