// What an operator can see of a repository, in a form that must be equal on both sides.
import { COMMAND_STATES } from '@keelq/core';

const TIMES = new Set([
  ...['createdAt', 'dueAt', 'failedAt', 'completedAt', 'finishedAt', 'runAt', 'startedAt'],
  ...['pausedUntil', 'oldestReadyMs', 'waitedMs', 'now', 'at'],
]);

export const byText = (of) => (a, b) => of(a).localeCompare(of(b));

/** The two clocks differ, so of a time only its presence is compared. */
export function plain(value) {
  const text = JSON.stringify(value, (key, field) => (TIMES.has(key) && field !== undefined ? 'a time' : field));
  return text && JSON.parse(text);
}

export async function listAll(inspector, query) {
  const { commands, cursor } = await inspector.list(query);
  return cursor === undefined ? commands : [...commands, ...(await listAll(inspector, { ...query, cursor }))];
}

/** The order of ready commands shows in the claims. That of the other pending ones is partly left open. */
async function listed(subject, query) {
  // Prefetched commands count as ready, but whether they are listed as such is not specified.
  const isPrefetched = ({ id }) => query.state === 'ready' && subject.holds(query.queue, id);
  const commands = (await listAll(subject.inspector, query)).filter((command) => !isPrefetched(command));
  return ['failed', 'completed'].includes(query.state) ? commands : commands.sort(byText(({ id }) => id));
}

export async function snapshot(subject, queue) {
  const { inspector } = subject;
  const lists = COMMAND_STATES.map(async (state) => [state, await listed(subject, { queue, state })]);
  const [{ workers, unhandled, ...status }, ...entries] = await Promise.all([inspector.status(queue), ...lists]);
  // Storage may count a prefetched command that was removed until its worker's next exchange. The list of the running
  // commands is exact, and so is this sum.
  const { ready, running, ...counts } = status.counts;
  return plain({
    ...status,
    counts: { ...counts, readyOrRunning: ready + running },
    workers: workers.toSorted(byText(({ id }) => id)),
    lists: Object.fromEntries(entries),
  });
}

export async function find(repository, { queue, id }) {
  const [detail, stored, journal] = await Promise.all([
    repository.inspector.find(queue, id),
    repository.findPendingCommand(id),
    repository.journals.read(queue, id, ''),
  ]);
  const entries = journal.entries.map(([key, value]) => {
    // The two clocks differ, so a notification's time of arrival is left out.
    if (key.startsWith('note/')) return [key.replace(/\.\d+$/, ''), value];
    if (!/^(child|group)\//.test(key)) return [key, value];
    // Storage may keep more in a child's entry than the interface names.
    const { remote, ...entry } = JSON.parse(value);
    return [key, entry];
  });
  // What the bytes of an unreadable command look like depends on the storage.
  return plain({
    detail: detail && { ...detail, bytes: detail.bytes !== undefined },
    stored,
    journal: { ...journal, entries },
  });
}

export async function browse(subject, { queue, ...filter }) {
  const { inspector, repository } = subject;
  const selected = { pending: [], failed: [], delayed: [] };
  for (const [from, ids] of Object.entries(selected)) {
    for await (const page of inspector.select(queue, from, filter)) ids.push(...page);
  }
  const history = await inspector.history(queue);
  const { total, mostWaiting, withRules } = await inspector.tenants(queue);
  return plain({
    selected: { pending: selected.pending.sort(), failed: selected.failed, delayed: selected.delayed.sort() },
    paged: await Promise.all(COMMAND_STATES.map((state) => listed(subject, { queue, state, ...filter, limit: 2 }))),
    commands: Object.fromEntries(await repository.getPendingCommands()),
    queues: await inspector.queues(),
    groups: (await inspector.failureGroups(queue)).sort(byText(({ name, group }) => `${name} ${group}`)),
    totals: ['succeeded', 'retried', 'failed', 'durationMs'].map((key) =>
      history.reduce((sum, step) => sum + step[key], 0),
    ),
    tenants: [total, ...[mostWaiting, withRules].map((list) => list.toSorted(byText(({ tenant }) => tenant)))],
  });
}
