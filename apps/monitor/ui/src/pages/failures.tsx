import { CircleCheck } from 'lucide-preact';
import type { JSX } from 'preact';
import type { FailuresReply } from '../../../src/http/wire.js';
import { get } from '../api.js';
import { nameOf, plural, visible, whole } from '../format.js';
import { total, useMonitor } from '../monitor.js';
import { GroupActions } from '../parts/action-buttons.js';
import { Card, Meter } from '../parts/controls.js';
import { Empty, Pending } from '../parts/states.js';
import { Table } from '../parts/table.js';
import { usePoll } from '../poll.js';
import { href } from '../route.js';

export function Failures(): JSX.Element {
  const { route, scope } = useMonitor();
  const { queue } = route.query;
  const { data, error } = usePoll(['failures', queue], () => get<FailuresReply>('failures', { queue }));
  return (
    <Card
      title="Grouped by error"
      aside={<span class="faint">{plural(total(scope, 'failed'), 'failed command')}</span>}
    >
      {data ? <Groups groups={data.groups} /> : <Pending error={error} />}
      {data && data.total > data.groups.length && (
        <p class="pager muted">
          These are the {data.groups.length} largest of {plural(data.total, 'group')}.
        </p>
      )}
    </Card>
  );
}

function Groups({ groups }: Pick<FailuresReply, 'groups'>): JSX.Element {
  const largest = groups[0]?.count;
  if (largest === undefined) {
    return (
      <Empty Icon={CircleCheck} title="No failed commands">
        A command that runs out of attempts stays here until you retry or delete it.
      </Empty>
    );
  }
  return (
    <Table kind="groups" columns={['Error', 'Queue', 'Commands', '']}>
      {groups.map(({ queue, name, group, count }) => (
        <tr key={JSON.stringify([queue, name, group])}>
          <td class="lead">
            <a class="strong" href={href('commands', { queue, state: 'failed', name, group })}>
              {visible(group)}
            </a>
            <div class="faint">{nameOf({ name })}</div>
          </td>
          <td class="muted" data-label="Queue">
            {queue}
          </td>
          <td data-label="Commands">
            <span class="load">
              <Meter value={count} of={largest} tone="bad" />
              <span>{whole(count)}</span>
            </span>
          </td>
          <td class="tools wide">
            <GroupActions group={{ queue, from: 'failed', name, group }} />
          </td>
        </tr>
      ))}
    </Table>
  );
}
