import type { CommandState, QueueStatus } from '@keelq/core';
import type { JSX } from 'preact';
import { capital, describeLimits, duration, whole } from '../format.js';
import { STATES, total, useMonitor } from '../monitor.js';
import { href } from '../route.js';
import { conditionOf, type Minutes } from '../verdict.js';
import { PauseButton } from './action-buttons.js';
import { LimitsButton } from './limits.js';
import { Table } from './table.js';

/** Most queues never use these, so they get a column only when some queue does. */
const RARE_STATES: readonly CommandState[] = ['waiting', 'completed'];

/** Until `minutes` has arrived, it is not known how a queue is doing. */
export function QueueTable({ minutes }: { minutes: Minutes | undefined }): JSX.Element {
  const { scope } = useMonitor();
  const states = STATES.filter((state) => !RARE_STATES.includes(state) || total(scope, state) > 0);
  const columns = ['Queue', 'Status', '>Oldest ready', ...states.map((state) => `>${capital(state)}`), '>Workers', ''];
  return (
    <Table columns={columns} kind="queues">
      {scope.map((status) => (
        <QueueRow key={status.queue} status={status} states={states} minutes={minutes} />
      ))}
    </Table>
  );
}

interface RowProps {
  readonly status: QueueStatus;
  readonly states: readonly CommandState[];
  readonly minutes: Minutes | undefined;
}

function QueueRow({ status, states, minutes }: RowProps): JSX.Element {
  const { queue, counts, oldestReadyMs, workers, unhandled, limits, limitsOverridden } = status;
  const condition = minutes && conditionOf(status, minutes);
  const eachTenant = describeLimits(limits?.perTenant);
  const rules = [
    describeLimits(limits),
    eachTenant && `each tenant ${eachTenant}`,
    limitsOverridden && 'set by an operator',
  ]
    .filter(Boolean)
    .join(' · ');
  return (
    <tr>
      <td class="lead">
        <a class="strong" href={href('commands', { queue })}>
          {queue}
        </a>
        {rules && (
          <div class="faint clip" title={rules}>
            {rules}
          </div>
        )}
        {unhandled.length > 0 && <div class="warn toned clip">No handler: {unhandled.join(', ')}</div>}
      </td>
      <td>{condition && <span class={`pill ${condition.tone}`}>{condition.word}</span>}</td>
      <td class="number" data-label="Oldest ready">
        {oldestReadyMs === undefined ? <span class="faint">–</span> : duration(oldestReadyMs)}
      </td>
      {states.map((state) => (
        <td key={state} class="number" data-label={capital(state)}>
          <a
            href={href('commands', { queue, state })}
            class={counts[state] === 0 ? 'faint' : state === 'failed' ? 'bad toned' : ''}
            aria-label={`${counts[state]} ${state} in ${queue}`}
          >
            {whole(counts[state])}
          </a>
        </td>
      ))}
      <td class="number" data-label="Workers">
        {workers.length}
      </td>
      <td class="tools wide">
        <span class="buttons">
          <PauseButton status={status} />
          <LimitsButton report={{ queue, limits, overridden: limitsOverridden }} />
        </span>
      </td>
    </tr>
  );
}
