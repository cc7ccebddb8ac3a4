import type { Session } from './workload.js';

const WORKLOADS = {
  client: () => import('./client.js'),
  'cold-start': () => import('./cold-start.js'),
  commit: () => import('./commit.js'),
  debounce: () => import('./debounce.js'),
  dispatch: () => import('./dispatch.js'),
  drain: () => import('./drain.js'),
  'due-drain': () => import('./due-drain.js'),
  fallback: () => import('./fallback.js'),
  'fan-out': () => import('./fan-out.js'),
  fill: () => import('./fill.js'),
  'fleet-drain': () => import('./fleet-drain.js'),
  flow: () => import('./flow.js'),
  idle: () => import('./idle.js'),
  'idle-relay': () => import('./idle-relay.js'),
  migrate: () => import('./migrate.js'),
  'migrate-bullmq': () => import('./migrate-bullmq.js'),
  monitor: () => import('./monitor.js'),
  'pick-up': () => import('./pick-up.js'),
  'quiet-tenant': () => import('./quiet-tenant.js'),
  read: () => import('./read.js'),
  schedules: () => import('./schedules.js'),
  sleepers: () => import('./sleepers.js'),
  steady: () => import('./steady.js'),
  steps: () => import('./steps.js'),
};

type Workloads = typeof WORKLOADS;

export type WorkloadName = keyof Workloads;

export type ParamsOf<Name extends WorkloadName> = Parameters<Awaited<ReturnType<Workloads[Name]>>['open']>[0];

/** A workload and its parameters, in a form that can be sent to another process. */
export type Job = {
  [Name in WorkloadName]: { readonly workload: Name; readonly params: ParamsOf<Name> };
}[WorkloadName];

export async function openJob({ workload, params }: Job): Promise<Session> {
  return (await WORKLOADS[workload]()).open(params as never);
}
