import type { CommandSummary } from '@keelq/core';
import { Check, CircleCheck, Clock, Inbox, type LucideIcon, OctagonAlert, TriangleAlert } from 'lucide-preact';
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { ActivityReply, DatabaseReport } from '../../../src/http/wire.js';
import { get } from '../api.js';
import { compact, duration, nameOf, visible, whole } from '../format.js';
import { STATES, total, useMonitor, workersOf } from '../monitor.js';
import { Chart, type ChartSpec } from '../parts/chart.js';
import { Card, When } from '../parts/controls.js';
import { Databases } from '../parts/databases.js';
import { QueueTable } from '../parts/queue-table.js';
import { Empty, Pending } from '../parts/states.js';
import { usePoll } from '../poll.js';
import { commandHref, href } from '../route.js';
import { lastMinute, type Span, toSpans } from '../trend.js';
import { judge, type Minutes, type Tone } from '../verdict.js';
import { Load, NoWorkers } from './workers.js';

const WORKERS_SHOWN = 5;
const ICONS: Record<Tone, LucideIcon> = { good: Check, warn: TriangleAlert, bad: OctagonAlert, calm: Clock };
const RANGES = [
  { label: '5 min', spanMs: 10_000, count: 31 },
  { label: '15 min', spanMs: 10_000, count: 91 },
  { label: '1 hour', spanMs: 30_000, count: 119 },
] as const;

const CHARTS: readonly ChartSpec[] = [
  {
    title: 'Throughput',
    format: compact,
    lines: [{ field: 'succeededPerSecond', label: 'succeeded / s', tone: 'good' }],
  },
  {
    title: 'Failures',
    format: compact,
    lines: [
      { field: 'failedPerMinute', label: 'failed / min', tone: 'bad' },
      { field: 'retriedPerMinute', label: 'retried / min', tone: 'warn' },
    ],
  },
  { title: 'Duration', format: duration, lines: [{ field: 'meanMs', label: 'mean per attempt', tone: 'info' }] },
];

export function Overview(): JSX.Element {
  const { route, scope, now, stale } = useMonitor();
  const { queue } = route.query;
  const { data, error } = usePoll(['activity', queue], () => get<ActivityReply>('activity', { queue }));
  const { databases = [] } = usePoll('databases', () => get<{ databases: DatabaseReport[] }>('databases')).data ?? {};
  const isNew = total(scope, ...STATES) === 0 && scope.every(({ workers, paused }) => workers.length === 0 && !paused);
  if (isNew && !stale && data?.history.length === 0 && databases.every(({ count }) => count === 0)) {
    if (queue === undefined) return <Welcome />;
    return (
      <div class="card">
        <Empty Icon={Inbox} title={`“${queue}” has no commands and no workers`} />
      </div>
    );
  }
  const minute = data && lastMinute(data.history, now);
  return (
    <>
      {!stale &&
        (data ? (
          <Summary minutes={data.minutes} databases={databases} />
        ) : (
          <div class="card">
            <Pending rows={2} />
          </div>
        ))}
      <Charts activity={data} minute={minute} error={error} />
      <Card title="Queues">
        <QueueTable minutes={data?.minutes} />
      </Card>
      {databases.length > 0 && <Databases databases={databases} />}
      <div class="split">
        <Card title="Latest failures" aside={<a href={href('failures', { queue })}>All failures</a>}>
          {data ? <LatestFailures commands={data.latestFailures} /> : <Pending error={error} rows={3} />}
        </Card>
        <Card title="Live workers" aside={<a href={href('workers', { queue })}>All workers</a>}>
          <LiveWorkers />
        </Card>
      </div>
    </>
  );
}

function Summary({ minutes, databases }: { minutes: Minutes; databases: readonly DatabaseReport[] }): JSX.Element {
  const { scope } = useMonitor();
  const { tone, title, detail } = judge(scope, minutes, databases);
  const Icon = ICONS[tone];
  const waits = scope.flatMap(({ oldestReadyMs }) => oldestReadyMs ?? []);
  const stalled = scope.reduce((sum, status) => sum + status.stalled, 0);
  const figures = {
    'Oldest ready': waits.length > 0 ? duration(Math.max(...waits)) : '0s',
    Ready: whole(total(scope, 'ready')),
    Running: whole(total(scope, 'running') - stalled),
    ...(stalled > 0 && { Stalled: whole(stalled) }),
    Failed: whole(total(scope, 'failed')),
  };
  return (
    <section class={`card summary ${tone}`} aria-label="Summary">
      <div class="verdict">
        <span class="emblem">
          <Icon size={22} strokeWidth={2.4} />
        </span>
        <div>
          <h2 aria-live="polite">{title}</h2>
          <p>{detail}</p>
        </div>
      </div>
      <dl class="figures">
        {Object.entries(figures).map(([label, figure]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{figure}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

function Charts({ activity, minute, error }: { activity?: ActivityReply; minute?: Span; error?: Error }): JSX.Element {
  const { now } = useMonitor();
  const [chosen, setRange] = useState<(typeof RANGES)[number]>();
  // A history of a few minutes would be a sliver at the edge of an hour.
  const reachMs = now - (activity?.history[0]?.at ?? 0);
  const range = chosen ?? RANGES.find(({ spanMs, count }) => reachMs < spanMs * (count - 1)) ?? RANGES[2];
  // Not on `now`: a clock that runs ahead of the history would draw a fall that did not happen.
  const spans = useMemo(() => toSpans(activity?.history ?? [], now, range.spanMs, range.count), [activity, range]);
  return (
    <div>
      <div class="section-head">
        <h2>Activity</h2>
        <fieldset class="segments" aria-label="Time range">
          {RANGES.map((option) => (
            <button key={option.label} type="button" aria-pressed={option === range} onClick={() => setRange(option)}>
              {option.label}
            </button>
          ))}
        </fieldset>
      </div>
      <div class="charts">
        {CHARTS.map((spec) =>
          minute ? (
            <Chart key={spec.title} spec={spec} spans={spans} latest={minute} />
          ) : (
            <Card key={spec.title} title={spec.title}>
              <Pending error={error} />
            </Card>
          ),
        )}
      </div>
    </div>
  );
}

function LatestFailures({ commands }: { commands: readonly CommandSummary[] }): JSX.Element {
  const { route } = useMonitor();
  if (commands.length === 0) return <Empty Icon={CircleCheck} title="No failed commands" />;
  return (
    <ul class="rows">
      {commands.map((command) => (
        <li key={`${command.queue}/${command.id}`}>
          <a href={commandHref(route, command)} class="failure">
            <span class="strong clip">{nameOf(command)}</span>
            <span class="muted clip">{visible(command.error?.message ?? '')}</span>
            <span class="faint">
              <When at={command.failedAt} />
            </span>
          </a>
        </li>
      ))}
    </ul>
  );
}

function LiveWorkers(): JSX.Element {
  const workers = workersOf(useMonitor().scope);
  if (workers.length === 0) return <NoWorkers />;
  return (
    <ul class="rows">
      {workers.slice(0, WORKERS_SHOWN).map((worker) => (
        <li key={worker.id}>
          <div class="worker">
            <span class="clip">
              <span class="strong">{worker.host}</span> <span class="faint">pid {worker.pid}</span>
            </span>
            <Load worker={worker} />
          </div>
        </li>
      ))}
    </ul>
  );
}

function Welcome(): JSX.Element {
  return (
    <div class="card welcome">
      <Empty Icon={Inbox} title="Nothing here yet">
        <p>Redis is connected, and holds no commands. This page fills in as soon as one arrives.</p>
        <ol>
          <li>
            Start a worker <code>keelq monitor</code>
          </li>
          <li>
            Dispatch a command <code>keelq dispatch NAME JSON</code>
          </li>
        </ol>
        <p class="faint">
          Expected to see some? Check <code>--url</code> and <code>--prefix</code>.
        </p>
      </Empty>
    </div>
  );
}
