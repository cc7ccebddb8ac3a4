import { CircleAlert, DatabaseZap, type LucideIcon, Unplug } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import type { ApiError } from '../api.js';
import { moment } from '../format.js';
import type { Trouble } from '../poll.js';

export function Empty({
  Icon,
  title,
  children,
}: {
  Icon: LucideIcon;
  title: string;
  children?: ComponentChildren;
}): JSX.Element {
  return (
    <div class="empty">
      <span class="emblem">
        <Icon size={20} />
      </span>
      <strong>{title}</strong>
      <div>{children}</div>
    </div>
  );
}

/** Stands in for rows that have not arrived. */
export function Pending({ error, rows = 5 }: { error?: Error; rows?: number }): JSX.Element {
  if (error) {
    return (
      <Empty Icon={CircleAlert} title="This could not be loaded">
        {error.message}
      </Empty>
    );
  }
  return (
    <div class="skeleton" role="status" aria-label="Loading">
      {Array.from({ length: rows }, (_, index) => (
        <span key={index} />
      ))}
    </div>
  );
}

export function Loading({ overview }: { overview: boolean }): JSX.Element {
  const card = (rows: number): JSX.Element => (
    <div class="card">
      <Pending rows={rows} />
    </div>
  );
  return (
    <div class="page">
      {overview && card(3)}
      {overview && <div class="charts">{[4, 4, 4].map(card)}</div>}
      {card(7)}
    </div>
  );
}

export function outageTitle({ code, status }: ApiError): string {
  if (code === 'KEELQ_UNAVAILABLE') return 'Redis is down';
  return code !== undefined && status === 503 ? 'Redis refused' : 'The monitor is not answering';
}

export function Outage({ title, error, since, alone }: Trouble & { title: string; alone: boolean }): JSX.Element {
  return (
    <div class={alone ? 'outage alone bad' : 'outage bad'} role="alert">
      <span class="emblem">{error.code ? <DatabaseZap size={22} /> : <Unplug size={22} />}</span>
      <div>
        <h2>{title}</h2>
        <p class="reason">{error.message}</p>
        <p>
          {error.status === 0
            ? `This page keeps trying ${location.host}. If the monitor has started again on another port, open the link that it printed.`
            : 'This page keeps trying, and recovers by itself.'}
          {since !== undefined && ` The figures below are from ${moment(since)}.`}
        </p>
      </div>
    </div>
  );
}
