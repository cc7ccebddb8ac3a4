import { ChartBar } from 'lucide-preact';
import type { JSX } from 'preact';
import type { NameReport } from '../../../src/http/wire.js';
import { get } from '../api.js';
import { compact, duration, nameOf, whole } from '../format.js';
import { useMonitor } from '../monitor.js';
import { Card } from '../parts/controls.js';
import { Empty, Pending } from '../parts/states.js';
import { Table } from '../parts/table.js';
import { Tail } from '../parts/tail.js';
import { usePoll } from '../poll.js';
import { href } from '../route.js';

const COLUMNS = ['Name', '>Runs / s', '>Succeeded', '>Retried', '>Failed', '>Median', '>p95'];

export function Names(): JSX.Element {
  const { queue } = useMonitor().route.query;
  const { data, error } = usePoll(['names', queue], () => get<{ names: NameReport[] }>('names', { queue }));
  return (
    <>
      <Card title="By name" aside={<span class="faint">The last 15 minutes</span>}>
        {!data && <Pending error={error} />}
        {data?.names.length === 0 && <Empty Icon={ChartBar} title="No attempt has ended in the last 15 minutes" />}
        {data?.names[0] && (
          <Table kind="names" columns={COLUMNS}>
            {data.names.map((report) => (
              <NameRow key={`${report.queue}/${report.name}`} report={report} />
            ))}
          </Table>
        )}
      </Card>
      <Tail key={queue} queue={queue} />
    </>
  );
}

function NameRow({ report }: { report: NameReport }): JSX.Element {
  const { name, queue, perSecond, succeeded, retried, failed, medianMs, p95Ms } = report;
  return (
    <tr>
      <td class="lead">
        <a class="strong" href={href('commands', { queue, name })}>
          {nameOf(report)}
        </a>{' '}
        <span class="faint">in {queue}</span>
      </td>
      <td class="number" data-label="Runs / s">
        {compact(perSecond)}
      </td>
      <td class="number" data-label="Succeeded">
        {whole(succeeded)}
      </td>
      <td class={retried > 0 ? 'number warn toned' : 'number faint'} data-label="Retried">
        {whole(retried)}
      </td>
      <td class="number" data-label="Failed">
        <a class={failed > 0 ? 'bad toned' : 'faint'} href={href('commands', { queue, name, state: 'failed' })}>
          {whole(failed)}
        </a>
      </td>
      <td class="number" data-label="Median">
        {duration(medianMs)}
      </td>
      <td class="number" data-label="p95">
        {duration(p95Ms)}
      </td>
    </tr>
  );
}
