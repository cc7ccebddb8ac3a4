import type { LiveWorker } from '@keelq/core';
import { Cpu } from 'lucide-preact';
import type { JSX } from 'preact';
import { describeLimits, visible, whole } from '../format.js';
import { useMonitor, workersOf } from '../monitor.js';
import { Meter, When } from '../parts/controls.js';
import { Empty } from '../parts/states.js';
import { Table } from '../parts/table.js';

export function Workers(): JSX.Element {
  const workers = workersOf(useMonitor().scope);
  return (
    <div class="card">
      {workers.length === 0 ? (
        <NoWorkers />
      ) : (
        <Table kind="workers" columns={['Worker', 'Running', 'Queues', 'Handles', '>Started']}>
          {workers.map((worker) => (
            <WorkerRow key={worker.id} worker={worker} />
          ))}
        </Table>
      )}
    </div>
  );
}

function WorkerRow({ worker }: { worker: LiveWorker }): JSX.Element {
  const queues = useMonitor().scope.flatMap(({ queue, workers }) =>
    workers
      .filter(({ id }) => id === worker.id)
      .map(({ limits }) => [queue, describeLimits(limits)].filter(Boolean).join(' · ')),
  );
  return (
    <tr>
      <td class="lead">
        <span class="strong">{worker.host}</span> <span class="faint">pid {worker.pid}</span>
        <div class="mono faint clip">{worker.id}</div>
      </td>
      <td data-label="Running">
        <Load worker={worker} />
      </td>
      <td data-label="Queues" class="wide">
        <Tags names={queues} />
      </td>
      <td data-label="Handles" class="wide">
        <Tags names={worker.handles} />
      </td>
      <td class="number muted" data-label="Started">
        <When at={worker.startedAt} />
      </td>
    </tr>
  );
}

function Tags({ names }: { names: readonly string[] }): JSX.Element {
  return (
    <span class="tags">
      {names.map((name) => (
        <span key={name} class="tag">
          {visible(name)}
        </span>
      ))}
    </span>
  );
}

export function Load({ worker: { busySlots, concurrency } }: { worker: LiveWorker }): JSX.Element {
  return (
    <span class="load">
      <Meter value={busySlots} of={concurrency} />
      <span>
        {whole(busySlots)} <span class="faint">/ {whole(concurrency)}</span>
      </span>
    </span>
  );
}

export function NoWorkers(): JSX.Element {
  return (
    <Empty Icon={Cpu} title="No live workers">
      Start one with <code>keelq monitor</code>.
    </Empty>
  );
}
