import { Activity, CalendarClock, ChartBar, Cpu, Layers, TriangleAlert, Users } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { QueuesReply } from '../../src/http/wire.js';
import { get } from './api.js';
import { type Monitor, MonitorContext } from './monitor.js';
import { CommandDrawer } from './pages/command.js';
import { Commands } from './pages/commands.js';
import { Failures } from './pages/failures.js';
import { Names } from './pages/names.js';
import { Overview } from './pages/overview.js';
import { Schedules } from './pages/schedules.js';
import { SignIn } from './pages/sign-in.js';
import { Tenants } from './pages/tenants.js';
import { Workers } from './pages/workers.js';
import { Operations } from './parts/operations.js';
import { Header, type Page, Sidebar } from './parts/shell.js';
import { Loading, Outage, outageTitle } from './parts/states.js';
import { usePoll, useTrouble } from './poll.js';
import { type Route, useRoute } from './route.js';

const PAGES: readonly [Page, ...Page[]] = [
  { path: '', title: 'Overview', Icon: Activity, View: Overview },
  { path: 'commands', title: 'Commands', Icon: Layers, View: Commands },
  { path: 'failures', title: 'Failures', Icon: TriangleAlert, View: Failures },
  { path: 'names', title: 'Names', Icon: ChartBar, View: Names },
  { path: 'tenants', title: 'Tenants', Icon: Users, View: Tenants },
  { path: 'workers', title: 'Workers', Icon: Cpu, View: Workers },
  { path: 'schedules', title: 'Schedules', Icon: CalendarClock, View: Schedules },
];

export function App(): JSX.Element {
  const route = useRoute();
  const { data, at, error, refusal } = usePoll('queues', () => get<QueuesReply>('queues'));
  const partial = useTrouble();
  const trouble = error ? { error, since: at } : partial;
  const page = PAGES.find(({ path }) => path === route.page) ?? PAGES[0];
  const heading = error ? outageTitle(error) : 'Part of this page is not updating';
  const title = refusal ? 'Sign in' : trouble ? heading : page.title;
  useEffect(() => {
    document.title = `${title} · keelq`;
  }, [title]);
  if (refusal) return <SignIn refusal={refusal} error={error} />;

  const monitor = data && toMonitor(data, route, trouble !== undefined);
  const { id, in: queue } = route.query;
  return (
    <MonitorContext.Provider value={monitor}>
      <Operations route={route}>
        <div class="shell">
          <Sidebar pages={PAGES} current={page} route={route} monitor={monitor} />
          <main>
            <Header
              page={page}
              route={route}
              monitor={monitor}
              trouble={error ? 'Offline' : trouble && 'Out of date'}
            />
            {trouble && <Outage title={heading} {...trouble} alone={!monitor} />}
            {!monitor && !trouble && <Loading overview={page === PAGES[0]} />}
            <div class={trouble ? 'page stale' : 'page'}>{monitor && <page.View />}</div>
          </main>
        </div>
        {monitor && id !== undefined && <CommandDrawer key={`${queue}/${id}`} id={id} queue={queue} />}
      </Operations>
    </MonitorContext.Provider>
  );
}

function toMonitor(reply: QueuesReply, route: Route, stale: boolean): Monitor {
  const scope = reply.queues.filter(({ queue }) => queue === (route.query.queue ?? queue));
  return { ...reply, route, scope, stale, now: reply.queues[0]?.now ?? Date.now() };
}
