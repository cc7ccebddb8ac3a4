import cronstrue from 'cronstrue';
import { CalendarClock, Pause, Play, Trash2, Zap } from 'lucide-preact';
import type { JSX } from 'preact';
import type { ListedSchedule, ScheduleAction, ScheduleOutcome, SchedulePage } from '../../../src/http/wire.js';
import type { Wording } from '../actions.js';
import { get, post } from '../api.js';
import { duration, exact, moment, plural, visible } from '../format.js';
import { useMonitor } from '../monitor.js';
import { Confirmation } from '../parts/confirmation.js';
import { ChangeButton, When } from '../parts/controls.js';
import { FindBox } from '../parts/find-box.js';
import { useOperations } from '../parts/operations.js';
import { Pager } from '../parts/pager.js';
import { Empty, Pending } from '../parts/states.js';
import { Table } from '../parts/table.js';
import { usePoll } from '../poll.js';
import { href } from '../route.js';

const REMOVE: Wording = {
  verb: 'Remove',
  Icon: Trash2,
  kind: 'danger',
  effect: 'It fires no more. A worker that declares it in code puts it back when it starts.',
};

export function Schedules(): JSX.Element {
  const { queue, cursor, schedule: name } = useMonitor().route.query;
  const query = { queue, cursor, name };
  const { data, error } = usePoll(query, () => get<SchedulePage>('schedules', query));
  return (
    <div class="card">
      <div class="toolbar">
        <span class="muted">{data && `${plural(data.total, 'schedule')}, queue by queue and soonest first.`}</span>
        <FindBox field="schedule" label="Find a schedule" />
      </div>
      {!data && <Pending error={error} />}
      {data?.schedules.length === 0 && (
        <Empty
          Icon={CalendarClock}
          title={name !== undefined ? 'No schedule has this name' : cursor ? 'This page is empty now' : 'No schedules'}
        >
          Declare one on a worker, or store one with <code>bus.schedules.upsert</code>.
        </Empty>
      )}
      {data?.schedules[0] && (
        <Table kind="schedules" columns={['Schedule', 'Command', 'Timing', '>Next run', '']}>
          {data.schedules.map((schedule) => (
            <ScheduleRow key={JSON.stringify([schedule.queue, schedule.name])} schedule={schedule} />
          ))}
        </Table>
      )}
      <Pager label="Pages of schedules" next={data?.cursor} />
    </div>
  );
}

function ScheduleRow({ schedule }: { schedule: ListedSchedule }): JSX.Element {
  const { name, command, queue, cron, timeZone, everyMs = 0 } = schedule;
  return (
    <tr>
      <td class="lead strong">{exact(name)}</td>
      <td data-label="Command">
        <a href={href('commands', { queue, name: command })}>{visible(command)}</a>
        <div class="faint">in {queue}</div>
      </td>
      <td data-label="Timing">
        {cron === undefined ? `Every ${duration(everyMs)}` : inWords(cron)}
        {cron !== undefined && <div class="faint mono">{`${cron} · ${timeZone}`}</div>}
      </td>
      <td class="number wide" data-label="Next run">
        <NextRun schedule={schedule} />
      </td>
      <td class="tools wide">
        <ScheduleActions schedule={schedule} />
      </td>
    </tr>
  );
}

function NextRun({ schedule: { paused, dormant, nextAt } }: { schedule: ListedSchedule }): JSX.Element {
  if (paused) return <span class="pill calm">Paused</span>;
  if (dormant) return <span class="pill calm">No worker declares it</span>;
  if (nextAt === undefined) return <>Never</>;
  return (
    <>
      <When at={nextAt} />
      <div class="faint">{moment(nextAt)}</div>
    </>
  );
}

function ScheduleActions({ schedule: { name, queue, paused } }: { schedule: ListedSchedule }): JSX.Element {
  const { run, ask } = useOperations();
  const change = (action: ScheduleAction) => async (): Promise<string> =>
    visible((await post<ScheduleOutcome>('schedules', { action, queue, name })).message);
  const start = (action: ScheduleAction) => (): void => run([queue, name], change(action));
  const remove = (): void =>
    ask((end) => (
      <Confirmation wording={REMOVE} subject={`The schedule “${exact(name)}”`} change={change('remove')} onEnd={end} />
    ));
  return (
    <span class="buttons">
      <ChangeButton
        Icon={paused ? Play : Pause}
        label={paused ? 'Resume' : 'Pause'}
        iconOnly
        onClick={start(paused ? 'resume' : 'pause')}
      />
      <ChangeButton Icon={Zap} label="Trigger" iconOnly onClick={start('trigger')} />
      <ChangeButton Icon={Trash2} label="Remove" kind="danger" iconOnly onClick={remove} />
    </span>
  );
}

function inWords(cron: string): string {
  try {
    return cronstrue.toString(cron, { use24HourTimeFormat: true });
  } catch {
    // The scheduler knows some patterns that this library does not. The pattern itself is shown beneath.
    return 'Custom';
  }
}
