import type { StoredError } from '@keelq/core';
import { SearchX, X } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import type { CommandReply, Part } from '../../../src/http/wire.js';
import { get } from '../api.js';
import { exact, nameOf, visible } from '../format.js';
import { useMonitor, workersOf } from '../monitor.js';
import { CommandActions } from '../parts/action-buttons.js';
import { StatePill } from '../parts/command-table.js';
import { IconButton, Modal, When } from '../parts/controls.js';
import { History, Section } from '../parts/history.js';
import { Empty, Pending } from '../parts/states.js';
import { Value } from '../parts/value.js';
import { usePoll } from '../poll.js';
import { closeCommand, commandHref, href } from '../route.js';

const PARTS: Record<Part, string> = {
  result: 'Result',
  progress: 'Progress',
  payload: 'Payload',
  metadata: 'Metadata',
  bytes: 'Stored bytes',
};

export function CommandDrawer({ id, queue }: { id: string; queue: string | undefined }): JSX.Element {
  const { route } = useMonitor();
  const { data, error } = usePoll('command', () => get<CommandReply>('command', { queue, id }));
  const close = (): void => closeCommand(route);
  const isGone = error?.status === 404;
  return (
    <Modal kind="drawer" label="Command" onClose={close}>
      <div class="drawer-head">
        <div>
          <h2>
            {data ? nameOf(data) : 'Command'}
            {data && !error && <StatePill command={data} />}
          </h2>
          <p class="mono muted id">{exact(id)}</p>
        </div>
        <IconButton Icon={X} label="Close" onClick={close} />
      </div>
      <div class="drawer-body">
        {isGone && (
          <Empty Icon={SearchX} title={data ? 'This command is not in the queue any more' : 'No command has this id'}>
            {data
              ? 'It has succeeded, or was cancelled or deleted.'
              : `The id is unknown in “${queue ?? 'default'}”, or its command has ended.`}{' '}
            Only <code>keepCompleted</code> keeps a record of that.
          </Empty>
        )}
        {!isGone && (error || !data) && <Pending error={error} />}
        {data && !isGone && (
          <div class={error ? 'details stale' : 'details'}>
            <Details command={data} />
          </div>
        )}
      </div>
    </Modal>
  );
}

function Details({ command }: { command: CommandReply }): JSX.Element {
  return (
    <>
      <CommandActions command={command} />
      <Facts command={command} />
      {command.error && <Failure error={command.error} />}
      {Object.entries(PARTS).map(([part, title]) => {
        const value = command.parts[part as Part];
        if (!value) return null;
        return (
          <Section key={part} title={title}>
            <div class="code">
              <Value value={value} />
            </div>
          </Section>
        );
      })}
      <History command={command} />
    </>
  );
}

function Facts({ command }: { command: CommandReply }): JSX.Element {
  const {
    queue,
    attempts,
    crashes,
    priority,
    orderingKey,
    tenant,
    parent,
    createdAt,
    dueAt,
    failedAt,
    completedAt,
    state,
  } = command;
  const { route, queues } = useMonitor();
  const worker = workersOf(queues).find(({ id }) => id === command.worker);
  const facts: Record<string, ComponentChildren> = {
    Queue: queue,
    'Attempts used': attempts,
    Dispatched: <When at={createdAt} />,
    Due: state === 'delayed' && <When at={dueAt} />,
    Failed: failedAt !== undefined && <When at={failedAt} />,
    Wakes: state === 'waiting' && dueAt !== undefined && <When at={dueAt} />,
    Completed: completedAt !== undefined && <When at={completedAt} />,
    Tenant: tenant !== undefined && (
      <a class="link" href={href('tenants', { queue, tenant })}>
        {exact(tenant)}
      </a>
    ),
    Parent: parent !== undefined && (
      <a class="link" href={commandHref(route, parent)}>
        {exact(parent.id)}
      </a>
    ),
    Worker: worker ? `${worker.host}, pid ${worker.pid}` : (command.worker ?? false),
    Priority: priority !== 0 && priority,
    'Ordering key': orderingKey !== undefined && exact(orderingKey),
    Crashes: crashes > 0 && crashes,
  };
  return (
    <dl class="facts">
      {Object.entries(facts)
        .filter(([, fact]) => fact !== false)
        .map(([label, fact]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{fact}</dd>
          </div>
        ))}
    </dl>
  );
}

function Failure({ error: { name, message, code, stack, onFailedError } }: { error: StoredError }): JSX.Element {
  return (
    <section aria-label="Last error">
      <h3>Last error</h3>
      <div class="error bad">
        <p>
          <strong>{visible(code === undefined ? name : `${name} (${code})`)}</strong> {visible(message)}
        </p>
        {stack && <pre>{visible(stack)}</pre>}
        {onFailedError && (
          <p>
            <strong>onFailed threw</strong> {visible(`${onFailedError.name}: ${onFailedError.message}`)}
          </p>
        )}
      </div>
    </section>
  );
}
