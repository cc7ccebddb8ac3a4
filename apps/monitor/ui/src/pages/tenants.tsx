import { Users } from 'lucide-preact';
import type { JSX } from 'preact';
import type { TenantsReply } from '../../../src/http/wire.js';
import { get } from '../api.js';
import { describeLimits, duration, exact, plural, whole } from '../format.js';
import { useMonitor } from '../monitor.js';
import { GroupActions, PauseButton } from '../parts/action-buttons.js';
import { When } from '../parts/controls.js';
import { FindBox } from '../parts/find-box.js';
import { LimitsButton } from '../parts/limits.js';
import { Empty, Pending } from '../parts/states.js';
import { Table } from '../parts/table.js';
import { usePoll } from '../poll.js';
import { href } from '../route.js';

export function Tenants(): JSX.Element {
  const { queue, tenant } = useMonitor().route.query;
  const { data, error } = usePoll(['tenants', queue, tenant], () => get<TenantsReply>('tenants', { queue, tenant }));
  const unlisted = data ? data.total - data.tenants.filter(({ ready }) => ready > 0).length : 0;
  return (
    <div class="card">
      <div class="toolbar">
        <span class="muted">
          {tenant === undefined
            ? 'Those with the most ready commands, the longest waits, a pause or limits of their own.'
            : 'One tenant, in each queue.'}
          {unlisted > 0 && ` Not listed: ${plural(unlisted, 'tenant')} with ready commands.`}
        </span>
        <FindBox field="tenant" label="Find a tenant" />
      </div>
      {!data && <Pending error={error} />}
      {data?.tenants.length === 0 && (
        <Empty Icon={Users} title="No tenant has ready commands">
          Dispatch with <code>tenant</code> to serve customers in turn.
        </Empty>
      )}
      {data?.tenants[0] && (
        <Table kind="tenants" columns={['Tenant', 'Limits', '>Oldest ready', '>Ready', '>Running', '']}>
          {data.tenants.map((status) => (
            <TenantRow key={JSON.stringify([status.queue, status.tenant])} status={status} />
          ))}
        </Table>
      )}
    </div>
  );
}

function TenantRow({ status }: { status: TenantsReply['tenants'][number] }): JSX.Element {
  const { tenant, queue, paused, pausedUntil, oldestReadyMs, limits: own } = status;
  const ofQueue = useMonitor().queues.find((one) => one.queue === queue)?.limits?.perTenant;
  const limits = own ?? ofQueue;
  return (
    <tr>
      <td class="lead">
        <span class="strong">{exact(tenant)}</span> <span class="faint">in {queue}</span>{' '}
        {paused && <span class="pill calm">Paused</span>}
        {!paused && pausedUntil !== undefined && (
          <span class="pill warn">
            Resumes <When at={pausedUntil} />
          </span>
        )}
      </td>
      <td class="muted wide" data-label="Limits">
        {describeLimits(limits) || 'None'} {own && <span class="tag">Its own</span>}
      </td>
      <td class="number" data-label="Oldest ready">
        {oldestReadyMs === undefined ? <span class="faint">–</span> : duration(oldestReadyMs)}
      </td>
      {(['ready', 'running'] as const).map((state) => (
        <td key={state} class="number" data-label={state === 'ready' ? 'Ready' : 'Running'}>
          <a href={href('commands', { queue, tenant, state })} aria-label={`${status[state]} ${state} of ${tenant}`}>
            {whole(status[state])}
          </a>
        </td>
      ))}
      <td class="tools wide">
        <span class="buttons">
          <PauseButton status={status} />
          <LimitsButton report={{ queue, tenant, limits, overridden: own !== undefined }} />
          <GroupActions group={{ queue, tenant, from: 'pending' }} iconOnly />
        </span>
      </td>
    </tr>
  );
}
