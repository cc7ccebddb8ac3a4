import { type BusEvent, COMMAND_STATES, type Handler, type QueueStatus } from '@keelq/core';
import { AggregatorRegistry, prometheusContentType } from 'prom-client';
import type { DatabaseReport } from '../operations/database-report.js';
import { shared, within } from '../operations/deadline.js';
import { statusesOf } from '../operations/statuses.js';
import { BUCKETS_MS, type CountersSnapshot, Ledger, OTHER, type Series } from './counters.js';
import type { Subject } from './reads.js';

const MAX_QUEUES = 100;
const SCRAPE_MS = 2000;
const DURATION = 'keelq_attempt_duration_seconds';

export interface Metrics {
  readonly contentType: string;
  observe(event: BusEvent): void;
  /** Adds what another process has counted. */
  merge(snapshot: CountersSnapshot): void;
  /** Prometheus's text format. While Redis is down, `keelq_up` is 0 and the queues' gauges are left out. */
  scrape(): Promise<string>;
}

interface Sample {
  readonly labels: Record<string, string | number>;
  readonly value: number;
  readonly metricName?: string;
}

/** A metric in prom-client's JSON form. Samples with the same labels are combined by `aggregator`. */
interface Family {
  readonly name: string;
  readonly help: string;
  readonly type: 'counter' | 'gauge' | 'histogram';
  readonly aggregator: 'sum' | 'max';
  readonly values: readonly Sample[];
}

export function createMetrics(
  { repository: { inspector }, databases }: Subject,
  handlers: readonly Handler[] = [],
): Metrics {
  const ledger = new Ledger();
  for (const { policy } of handlers) ledger.declare(policy.queue, policy.name);
  const read = shared(() => statusesOf(inspector));
  return {
    contentType: prometheusContentType,
    observe: (event) => ledger.observe(event),
    merge: (snapshot) => ledger.merge(snapshot),
    async scrape() {
      const [statuses, backlogs] = await Promise.all([
        within(SCRAPE_MS, read()).catch(() => undefined),
        databases.read(),
      ]);
      const up = family('gauge', 'keelq_up', 'Whether Redis answered', [{ labels: {}, value: statuses ? 1 : 0 }]);
      return AggregatorRegistry.aggregate([
        [up, ...queueGauges(statuses ?? []), ...databaseGauges(backlogs), ...workerCounters(ledger)],
      ]).metrics();
    },
  };
}

function family(type: Family['type'], name: string, help: string, values: readonly Sample[]): Family {
  return { type, name, help, values, aggregator: 'sum' };
}

function queueGauges(all: readonly QueueStatus[]): Family[] {
  const statuses = all.map((status, index) => (index < MAX_QUEUES ? status : { ...status, queue: OTHER }));
  const largest = (name: string, help: string, measure: (status: QueueStatus) => number): Family => {
    const values = statuses.map((status) => ({ labels: { queue: status.queue }, value: measure(status) }));
    return { ...family('gauge', name, help, values), aggregator: 'max' };
  };
  const counts = statuses.flatMap(({ queue, counts }) =>
    COMMAND_STATES.map((state) => ({ labels: { queue, state }, value: counts[state] })),
  );
  return [
    family('gauge', 'keelq_commands', 'Stored commands', counts),
    largest('keelq_oldest_ready_seconds', 'Wait of the oldest ready command', (s) => (s.oldestReadyMs ?? 0) / 1000),
    largest('keelq_workers', 'Live workers', (s) => s.workers.length),
    largest('keelq_stalled_commands', 'Running commands whose worker has gone silent', (s) => s.stalled),
    largest('keelq_paused', 'Whether the queue is paused', (s) => Number(s.paused)),
    largest('keelq_unhandled_names', 'Names that no live worker handles', (s) => s.unhandled.length),
  ];
}

/** A database that does not answer has only its `up`. */
function databaseGauges(reports: readonly DatabaseReport[]): Family[] {
  const gauge = (
    name: string,
    help: string,
    of: readonly DatabaseReport[],
    measure: (one: DatabaseReport) => number,
  ): Family =>
    family(
      'gauge',
      name,
      help,
      of.map((one) => ({ labels: { database: one.database }, value: measure(one) })),
    );
  const read = reports.filter(({ error }) => error === undefined);
  return [
    gauge('keelq_database_up', 'Whether the database answered', reports, ({ error }) => Number(error === undefined)),
    gauge('keelq_database_commands', 'Commands that wait in a database', read, ({ count = 0 }) => count),
    gauge('keelq_database_oldest_seconds', 'Wait of the oldest of them', read, ({ oldestMs = 0 }) => oldestMs / 1000),
  ];
}

function workerCounters({ series, incidents }: CountersSnapshot): Family[] {
  const runs = series.flatMap(({ queue, name, outcomes }) =>
    Object.entries(outcomes).map(([outcome, value]) => ({ labels: { queue, name, outcome }, value })),
  );
  const dispatched = series.map(({ queue, name, dispatched }) => ({ labels: { queue, name }, value: dispatched }));
  const troubles = Object.entries(incidents).map(([kind, value]) => ({ labels: { kind }, value }));
  return [
    family('counter', 'keelq_runs_total', 'Runs that ended in this monitor', runs),
    family('histogram', DURATION, 'Duration of the attempts in this monitor', series.flatMap(histogram)),
    family('counter', 'keelq_dispatched_total', 'Commands dispatched from this monitor', dispatched),
    family('counter', 'keelq_incidents_total', "Trouble in this monitor's workers", troubles),
  ];
}

function histogram({ queue, name, buckets, durationMs }: Series): Sample[] {
  let count = 0;
  const cumulative = buckets.map((attempts, index) => {
    count += attempts;
    const bound = BUCKETS_MS[index];
    const le = bound === undefined ? '+Inf' : bound / 1000;
    return { metricName: `${DURATION}_bucket`, labels: { queue, name, le }, value: count };
  });
  return [
    ...cumulative,
    { metricName: `${DURATION}_sum`, labels: { queue, name }, value: durationMs / 1000 },
    { metricName: `${DURATION}_count`, labels: { queue, name }, value: count },
  ];
}
