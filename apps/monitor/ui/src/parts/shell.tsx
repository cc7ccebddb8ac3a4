import { ChevronsUpDown, Eye, LogOut, type LucideIcon, Moon, Sun } from 'lucide-preact';
import type { FunctionComponent, JSX } from 'preact';
import logo from '../../logo.svg';
import { savedToken, saveToken } from '../api.js';
import { compact } from '../format.js';
import { type Monitor, total, workersOf } from '../monitor.js';
import { forgetAll } from '../poll.js';
import { go, href, type Route } from '../route.js';
import { toggleTheme, useDark } from '../theme.js';
import { IconButton } from './controls.js';
import { Search } from './search.js';

export interface Page {
  readonly path: string;
  readonly title: string;
  readonly Icon: LucideIcon;
  readonly View: FunctionComponent;
}

interface ShellProps {
  readonly route: Route;
  readonly monitor: Monitor | undefined;
}

export function Brand(): JSX.Element {
  return (
    <span class="brand">
      <img src={logo} alt="" width={26} height={26} />
      keelq
    </span>
  );
}

export function Sidebar({
  pages,
  current,
  route,
  monitor,
}: ShellProps & { pages: readonly Page[]; current: Page }): JSX.Element {
  // The list of commands always has one queue, which must not narrow the overview unnoticed.
  const queue = route.page === 'commands' ? undefined : route.query.queue;
  const scope = (queue === undefined ? monitor?.queues : monitor?.scope) ?? [];
  const badges: Record<string, number> = { failures: total(scope, 'failed'), workers: workersOf(scope).length };
  return (
    <aside class="sidebar">
      <Brand />
      <nav aria-label="Pages">
        {pages.map(({ path, title, Icon }) => (
          <a key={path} href={href(path, { queue })} aria-current={path === current.path && 'page'}>
            <Icon size={17} />
            {title}
            {Boolean(badges[path]) && <span class={`badge ${path}`}>{compact(badges[path] ?? 0)}</span>}
          </a>
        ))}
      </nav>
    </aside>
  );
}

export function Header({
  page,
  route,
  monitor,
  trouble,
}: ShellProps & { page: Page; trouble: string | undefined }): JSX.Element {
  const dark = useDark();
  const signOut = (): void => {
    saveToken(null);
    forgetAll();
  };
  return (
    <header class="header">
      <h1>{page.title}</h1>
      <span class={`pill ${trouble ? 'bad' : monitor ? 'good' : 'calm'}`}>
        {trouble ?? (monitor ? 'Live' : 'Connecting')}
      </span>
      {monitor?.readOnly && (
        <span class="tag">
          <Eye size={13} /> Read-only
        </span>
      )}
      <div class="header-tools">
        {monitor && <Search />}
        {monitor && (monitor.queues.length > 1 || monitor.scope.length === 0) && (
          <QueuePicker route={route} monitor={monitor} />
        )}
      </div>
      <div class="header-buttons">
        <IconButton
          Icon={dark ? Sun : Moon}
          label={`Switch to the ${dark ? 'light' : 'dark'} theme`}
          onClick={toggleTheme}
        />
        {savedToken() !== null && <IconButton Icon={LogOut} label="Sign out" onClick={signOut} />}
      </div>
    </header>
  );
}

function QueuePicker({ route, monitor }: { route: Route; monitor: Monitor }): JSX.Element {
  const { queue = '', state, name, tenant } = route.query;
  const names = new Set([...monitor.queues.map((status) => status.queue), ...(queue ? [queue] : [])]);
  const choose = (chosen: string): void => go(href(route.page, { queue: chosen || undefined, state, name, tenant }));
  return (
    <span class="select">
      <select aria-label="Queue" value={queue} onChange={(event) => choose(event.currentTarget.value)}>
        <option value="" disabled={route.page === 'commands'}>
          All queues
        </option>
        {[...names].map((option) => (
          <option key={option} value={option}>
            {option}
          </option>
        ))}
      </select>
      <ChevronsUpDown size={14} />
    </span>
  );
}
