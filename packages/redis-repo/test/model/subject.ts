import { COMMAND_STATES } from '@keelq/core';
import { QUEUES } from './operations.js';
import { byStage, KEEPS_CLAIM, toSettlement } from './settlements.js';
import { browse, byText, find, listAll, plain } from './views.js';

const CLAIMED_FIELDS = [
  ...['id', 'name', 'payload', 'createdAt', 'attempts', 'crashes', 'heldInCrash', 'keyed'],
  ...['tenant', 'error', 'metadata', 'maxAttempts', 'keep', 'tickAt'],
];

/** A third worker, which claims nothing. Its exchanges let storage finish what it has put off. */
const JANITOR = 2;

/** A repository with two workers. Each operation is a method, and returns what must be equal on both sides. */
export class Subject {
  #workers = [];
  #watches = [];
  /** Counts the ids and the groups that it has made up. */
  #made = 0;

  constructor(repository, scenario, limits) {
    this.repository = repository;
    this.inspector = repository.inspector;
    this.scenario = scenario;
    this.limits = limits;
  }

  async open() {
    for (const worker of [0, 1, JANITOR]) await this.#start(worker);
  }

  async #start(index) {
    const session = await this.repository.work.open({
      worker: { id: `worker-${index}`, host: 'host', pid: 1, handles: ['job', 'other'], schedules: [] },
      leaseMs: 600_000,
      limits: new Map(index === 0 && this.limits ? [['default', this.limits]] : []),
      onHandoff() {},
      onWake() {},
      onHealth() {},
    });
    this.#workers[index] = { session, leases: {} };
    for (const queue of QUEUES) await this.lease({ worker: index, queue });
  }

  /** Whether one of the workers has claimed that id, as far as it knows. */
  holds(queue, id) {
    return this.#workers.some(({ leases }) => leases[queue].held.has(id));
  }

  async close() {
    for (const watch of this.#watches) watch.stop();
    await Promise.all(this.#workers.map(({ session }) => session.leave()));
    await this.repository.close();
  }

  /** A debounced command always has a generated id. */
  #encode(queue, { payload, id, ...fields }) {
    const idGiven = !fields.debounce;
    return { ...fields, id: idGiven ? id : `new-${this.#made++}`, idGiven, queue, payload: `${payload}` };
  }

  async write({ queue, commands, watched }) {
    const encoded = commands.map((command) => this.#encode(queue, command));
    // A watch whose write was a duplicate may register at any later moment, so only a new id is watched.
    const watch =
      watched && !encoded[0].tick && !(await this.inspector.find(queue, encoded[0].id)) && !encoded[0].dedupeMs
        ? this.repository.results.watch(queue, encoded[0].id)
        : undefined;
    encoded[0].watch = watch?.token;
    const write = await this.repository.writer.write(queue, encoded);
    if (write.duplicates[0] === 0) watch?.stop();
    else if (watch) {
      watch.start(true);
      this.#watches.push(watch);
    }
    return plain(write);
  }

  store({ queue, command: { id, name, payload, priority, orderingKey, tenant, keep }, runAt }) {
    return this.repository.store(id, {
      name,
      payload,
      priority,
      orderingKey,
      tenant,
      keep,
      queue,
      runAt,
      metadata: { id },
    });
  }

  async lease({ worker, queue }) {
    const { session, leases } = this.#workers[worker];
    leases[queue] = { id: await session.lease(queue, 5), sequence: 0, held: new Map() };
  }

  #settlementsOf(queue, lease, wishes, now) {
    const held = [...lease.held.values()];
    const settlements = new Map();
    for (const wish of wishes) {
      const command = typeof wish.target === 'number' ? held[wish.target % held.length] : { id: wish.target };
      // Children stay in their parent's queue, since the moment at which they reach another is not specified.
      // Only children are ever resumed, so those that may be have ids of their own.
      const prefix = wish.count < 2 ? 'child-' : '';
      const children = () => wish.children.map((child) => this.#encode(queue, { ...child, id: prefix + child.id }));
      const spawn = () => ({
        group: `g${this.#made++}`,
        children: children(),
        last: true,
        failFast: wish.flag,
        resume: wish.count === 0,
      });
      if (command) settlements.set(command.id, toSettlement(wish, lease.held.get(command.id) ?? command, now, spawn));
    }
    return [...settlements.values()].sort(byStage);
  }

  async exchange({
    worker,
    queue,
    settlements: wishes = [],
    count = 0,
    ahead = 0,
    unstarted = 0,
    only,
    suspects,
    reports,
  }) {
    const lease = this.#workers[worker].leases[queue];
    const before = new Map(lease.held);
    const settlements = this.#settlementsOf(queue, lease, wishes, (await this.inspector.status(queue)).now);
    for (const { id, kind } of settlements) if (!KEEPS_CLAIM.has(kind)) lease.held.delete(id);
    const waiting = unstarted ? [...lease.held.keys()].slice(-unstarted) : [];
    const tallies = [{ name: 'job', succeeded: count, retried: ahead, failed: 1, durationMs: 1.5, buckets: { 3: 1 } }];
    lease.last = {
      queue,
      lease: lease.id,
      sequence: ++lease.sequence,
      handed: 0,
      settlements,
      holding: lease.held.size > 0,
      unstarted: waiting,
      prefetched: ahead && waiting.length,
      count: only === undefined ? count : 1,
      ahead,
      only,
      suspects: suspects && count > 0 && only === undefined ? { count, crashes: suspects } : undefined,
      ...(this.scenario.spawns &&
        settlements.length > 0 && { count: 0, ahead: 0, only: undefined, suspects: undefined }),
      report: reports ? { tallies, running: lease.held.size, busySlots: 1, concurrency: 5 } : undefined,
    };
    const reply = await this.#send(worker, queue);
    for (const id of reply?.wanted ?? []) lease.held.set(id, before.get(id));
    for (const command of reply?.claimed ?? []) lease.held.set(command.id, command);
    return reply && plain({ ...reply, aborted: reply.aborted.toSorted() });
  }

  async #send(worker, queue) {
    const { session, leases } = this.#workers[worker];
    const reply = leases[queue].last && (await session.exchange(leases[queue].last));
    if (!reply) return undefined;
    const { refused, wanted, aborted, wakeInMs } = reply;
    leases[queue].busy = wakeInMs === 0;
    const claimed = reply.claimed.map((command) => ({
      ...Object.fromEntries(CLAIMED_FIELDS.map((field) => [field, command[field]])),
      awaited: !!command.awaited,
      journaled: !!command.journaled,
    }));
    if (this.scenario.holdsTenants) claimed.sort(byText(({ tenant = '' }) => tenant));
    return { claimed, refused: refused.toSorted(), wanted: wanted.toSorted(), aborted };
  }

  /** A command that an operator has removed since may or may not be given again, so only the refusals are compared. */
  async repeat({ worker, queue }) {
    const reply = await this.#send(worker, queue);
    return reply && { refused: reply.refused, wanted: reply.wanted };
  }

  async crash({ worker, queue, started }) {
    if (started) await this.exchange({ worker, queue });
    await this.inspector.releaseWorker(`worker-${worker}`);
    const late = await this.repeat({ worker, queue });
    for (const name of QUEUES) await this.lease({ worker, queue: name });
    return late;
  }

  /** To storage, this looks as if it had lost a write. */
  async skipExchange({ worker, queue }) {
    await this.exchange({ worker, queue });
    this.#workers[worker].leases[queue].sequence += 1;
    const reply = await this.exchange({ worker, queue, count: 1 });
    await this.crash({ worker, queue });
    return reply;
  }

  async leave({ worker }) {
    await this.#workers[worker].session.leave();
    await this.#start(worker);
  }

  apply({ action, queue, ids, state }) {
    return this.inspector.apply(action, queue, ids, { state });
  }

  setPaused({ queue, paused }) {
    return this.inspector.setPaused(queue, paused);
  }

  setLimits({ queue, limits }) {
    return this.inspector.setLimits(queue, limits);
  }

  setTenantPaused({ queue, tenant, paused }) {
    return this.inspector.setTenantPaused(queue, tenant, paused);
  }

  setTenantLimits({ queue, tenant, limits }) {
    return this.inspector.setTenantLimits(queue, tenant, limits);
  }

  async withdraw({ queue, ids }) {
    for (const id of ids) {
      await this.repository.writer.withdraw(queue, id, (await this.inspector.find(queue, id))?.createdAt ?? 0);
    }
  }

  markAsDone({ id }) {
    return this.repository.markAsDone(id);
  }

  markAsFailed({ id }) {
    return this.repository.markAsFailed(id, 'by hand');
  }

  notify({ queue, id, name }) {
    return this.repository.journals.notify(queue, { id, name }, 'topic', `"${id}"`);
  }

  find({ queue, id }) {
    const ids = this.scenario.spawns ? [id, `child-${id}`] : [id];
    return Promise.all(ids.map((each) => find(this.repository, { queue, id: each })));
  }

  browse(input) {
    return browse(this, input);
  }

  async keepHouse(always = false) {
    if (!always && !this.scenario.spawns) return;
    for (const queue of QUEUES) {
      do await this.exchange({ worker: JANITOR, queue });
      while (this.#workers[JANITOR].leases[queue].busy);
    }
  }

  /** Removes every command and rule, and resolves with the endings that all the watches then have. */
  async clear() {
    for (const { session } of this.#workers.slice(0, JANITOR)) await session.leave();
    for (const queue of QUEUES) {
      await this.setPaused({ queue, paused: false });
      await this.setLimits({ queue });
      for (const tenant of ['t', 'u']) {
        await this.setTenantPaused({ queue, tenant, paused: false });
        await this.setTenantLimits({ queue, tenant });
      }
      await this.keepHouse(true);
      for (const state of [...COMMAND_STATES, ...COMMAND_STATES]) {
        const commands = (await listAll(this.inspector, { queue, state })).sort(byText(({ id }) => id));
        for (const { id } of commands) await this.apply({ action: 'delete', queue, ids: [id] });
      }
    }
    await this.keepHouse(true);
    await this.#workers[JANITOR].session.leave();
    return plain(await Promise.all(this.#watches.map(({ ending }) => ending)));
  }
}
