import type { CommandFilter, CommandPage, CommandState, QueueStatus } from '@keelq/core';
import { Inbox, SearchX, X } from 'lucide-preact';
import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { get } from '../api.js';
import { capital, compact, exact, nameOf, plural, visible } from '../format.js';
import { STATES, total, useMonitor } from '../monitor.js';
import { ChosenActions, GroupActions, PauseButton } from '../parts/action-buttons.js';
import { CommandTable } from '../parts/command-table.js';
import { Button } from '../parts/controls.js';
import { Matches } from '../parts/matches.js';
import { Pager } from '../parts/pager.js';
import { Empty, Pending } from '../parts/states.js';
import { usePoll } from '../poll.js';
import { FIRST_PAGE, hrefWith } from '../route.js';

/** A filter may match nothing in a page. This many pages are tried before the reader is asked. */
const PAGES_TRIED = 20;

const MEANINGS: Record<CommandState, string> = {
  ready: 'Waiting for a worker, by priority and then in order. Tenants take turns.',
  running: "In a worker's hands now.",
  delayed: 'Due later, or waiting for their next attempt, soonest first.',
  blocked: 'Waiting for an earlier command with the same ordering key or id, listed by key.',
  waiting: 'Asleep in a step, or waiting for a notification or their children.',
  failed: 'Out of attempts, newest first.',
  completed: 'Succeeded or cancelled, and kept under keepCompleted, newest first.',
};

type Listing = CommandFilter & Readonly<{ queue: string; state: CommandState }>;

export function Commands(): JSX.Element {
  const { q, name } = useMonitor().route.query;
  return (
    <>
      {q !== undefined && <Matches text={q} />}
      {(q === undefined || name !== undefined) && <QueueCommands />}
    </>
  );
}

function QueueCommands(): JSX.Element {
  const { route, scope } = useMonitor();
  const { name, group, tenant } = route.query;
  const status = scope.find((queue) => total([queue], ...STATES) > 0) ?? scope[0];
  const queue = route.query.queue ?? status?.queue ?? 'default';
  const state = STATES.find((one) => one === route.query.state) ?? STATES.find((one) => status?.counts[one]) ?? 'ready';
  // What was picked goes into the address, or the page would wander as the counts change.
  const settled = hrefWith(route, { queue, state });
  useLayoutEffect(() => {
    if (route.query.queue !== queue || route.query.state !== state) location.replace(settled);
  }, [settled, route]);
  const listing = { queue, state, name, group, tenant };
  return (
    <div class="card">
      <Tabs status={status} current={state} />
      <List key={JSON.stringify(listing)} listing={listing} />
    </div>
  );
}

function Tabs({ status, current }: { status: QueueStatus | undefined; current: CommandState }): JSX.Element {
  const { route } = useMonitor();
  return (
    <div class="tabs">
      <nav aria-label="States">
        {STATES.map((state) => (
          <a
            key={state}
            href={hrefWith(route, { ...FIRST_PAGE, state, group: undefined })}
            aria-current={state === current && 'page'}
          >
            {capital(state)} <span class="badge">{compact(status?.counts[state] ?? 0)}</span>
          </a>
        ))}
      </nav>
      {status && <PauseButton status={status} />}
    </div>
  );
}

async function load(listing: Listing, from: string | undefined): Promise<CommandPage> {
  let page = await get<CommandPage>('commands', { ...listing, cursor: from });
  for (let tried = 1; tried < PAGES_TRIED && page.commands.length === 0 && page.cursor !== undefined; tried++) {
    page = await get<CommandPage>('commands', { ...listing, cursor: page.cursor });
  }
  return page;
}

function List({ listing }: { listing: Listing }): JSX.Element {
  const { cursor } = useMonitor().route.query;
  // Of every page, not only this one.
  const [ticked, setTicked] = useState<readonly string[]>([]);
  const isHeld = (page: CommandPage): boolean => page.commands.some(({ id }) => ticked.includes(id));
  // A long search is not repeated unasked.
  const isLive = (page: CommandPage): boolean =>
    !isHeld(page) && (page.commands.length > 0 || page.cursor === undefined);
  const { data, error } = usePoll(['commands', cursor], () => load(listing, cursor), isLive);
  const next = data?.cursor;
  return (
    <>
      {ticked.length > 0 ? (
        <Selection listing={listing} ids={ticked} held={Boolean(data && isHeld(data))} onDone={() => setTicked([])} />
      ) : (
        <Toolbar listing={listing} any={Boolean(data?.commands.length || next || cursor)} />
      )}
      {!data && <Pending error={error} />}
      {data?.commands.length === 0 && (
        <NoCommands listing={listing} more={next !== undefined} later={cursor !== undefined} />
      )}
      {data?.commands[0] && (
        <CommandTable state={listing.state} commands={data.commands} ticked={ticked} onTick={setTicked} />
      )}
      <Pager label="Pages of commands" next={next} />
    </>
  );
}

interface SelectionProps {
  readonly listing: Listing;
  readonly ids: readonly string[];
  readonly held: boolean;
  onDone(): void;
}

function Selection({ listing: { queue, state }, ids, held, onDone }: SelectionProps): JSX.Element {
  return (
    <div class="toolbar selecting">
      <span>
        <span class="strong">{ids.length} selected</span>
        {held && <span class="muted"> · These rows do not update while some are ticked</span>}
      </span>
      <span class="buttons">
        <Button label="Clear" onClick={onDone} />
        <ChosenActions
          queue={queue}
          state={state}
          ids={ids}
          subject={plural(ids.length, `selected ${state} command`)}
          onDone={onDone}
        />
      </span>
    </div>
  );
}

function Toolbar({ listing: { state, ...group }, any }: { listing: Listing; any: boolean }): JSX.Element {
  const { name, tenant } = group;
  return (
    <div class="toolbar">
      <span class="tags">
        {name !== undefined && <Filter field="name" text={nameOf({ name })} />}
        {tenant !== undefined && <Filter field="tenant" text={`Tenant ${exact(tenant)}`} />}
        {group.group !== undefined && <Filter field="group" text={visible(group.group)} />}
        {!isFiltered(group) && <span class="muted">{MEANINGS[state]}</span>}
      </span>
      {any && <GroupActions group={{ ...group, from: state }} />}
    </div>
  );
}

function isFiltered({ name, group, tenant }: CommandFilter): boolean {
  return (name ?? group ?? tenant) !== undefined;
}

function Filter({ field, text }: { field: keyof CommandFilter; text: string }): JSX.Element {
  const { route } = useMonitor();
  return (
    <a
      class="tag filter"
      href={hrefWith(route, { ...FIRST_PAGE, q: undefined, [field]: undefined })}
      aria-label={`Remove the filter ${text}`}
    >
      <span class="clip">{text}</span>
      <X size={13} />
    </a>
  );
}

function NoCommands({ listing, more, later }: { listing: Listing; more: boolean; later: boolean }): JSX.Element {
  const { route } = useMonitor();
  const { queue, state } = listing;
  if (more) {
    return (
      <Empty Icon={SearchX} title="No match so far">
        There are more {state} commands to look through. Choose Next to go on.
      </Empty>
    );
  }
  if (later) {
    return (
      <Empty Icon={Inbox} title="This page is empty now">
        <a class="link" href={hrefWith(route, FIRST_PAGE)}>
          Go to the first page
        </a>
      </Empty>
    );
  }
  if (!isFiltered(listing)) return <Empty Icon={Inbox} title={`No ${state} commands in “${queue}”`} />;
  return (
    <Empty Icon={SearchX} title={`No ${state} command in “${queue}” matches`}>
      Try another state or queue.
    </Empty>
  );
}
