import type { QueueEvent } from '@keelq/core';
import { Radio, Square } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { EventsLine } from '../../../src/http/wire.js';
import { readSteps, toQueryString } from '../api.js';
import { capital, clock, duration, exact, nameOf, plural, visible } from '../format.js';
import { useMonitor } from '../monitor.js';
import { commandHref } from '../route.js';
import { Button, Card } from './controls.js';

const SHOWN = 50;
/** However fast events come, the list is drawn no more often than this. */
const DRAW_EVERY_MS = 250;
const TONES = { succeeded: 'good', retrying: 'warn', failed: 'bad', cancelled: 'calm' };

/** Storage records events only while someone follows them, so this waits to be asked. */
export function Tail({ queue }: { queue: string | undefined }): JSX.Element {
  const { route } = useMonitor();
  const [following, setFollowing] = useState(false);
  const [events, setEvents] = useState<readonly QueueEvent[]>([]);
  const [note, setNote] = useState("Every worker's outcomes, as they happen.");
  useEffect(() => {
    if (!following) return;
    const stopper = new AbortController();
    let latest: readonly QueueEvent[] = [];
    let missed = 0;
    const onLine = (line: EventsLine): void => {
      if (line.events.length > 0) latest = [...line.events.slice(-SHOWN).reverse(), ...latest].slice(0, SHOWN);
      missed += line.missed;
      setNote(
        `Following. The latest ${SHOWN} are shown${missed > 0 ? `, and ${plural(missed, 'event')} went unread` : ''}.`,
      );
    };
    const timer = setInterval(() => setEvents(latest), DRAW_EVERY_MS);
    readSteps(`events${toQueryString({ queue })}`, stopper.signal, onLine).catch((error: Error) => {
      setNote(stopper.signal.aborted ? 'Stopped.' : `Stopped: ${error.message}`);
      if (!stopper.signal.aborted) setFollowing(false);
    });
    return () => {
      clearInterval(timer);
      stopper.abort();
    };
  }, [following, queue]);
  const toggle = (
    <Button
      Icon={following ? Square : Radio}
      label={following ? 'Stop' : 'Follow'}
      onClick={() => setFollowing(!following)}
    />
  );
  return (
    <Card title="Outcomes" aside={toggle}>
      <p class="card-note">{note}</p>
      <ul class="rows">
        {events.map((event) => (
          <li key={JSON.stringify([event.queue, event.id, event.at, event.attempt])}>
            <a class="event" href={commandHref(route, event)}>
              <span>
                <span class={`pill ${TONES[event.type]}`}>{capital(event.type)}</span>
              </span>
              <span class="clip">
                <span class="strong">{nameOf(event)}</span> <span class="mono faint">{exact(event.id)}</span>
              </span>
              <span class="muted clip">{visible(event.error?.message ?? '')}</span>
              <span class="faint">
                {event.durationMs !== undefined && `${duration(event.durationMs)} · `}
                {clock(event.at)}
              </span>
            </a>
          </li>
        ))}
      </ul>
    </Card>
  );
}
