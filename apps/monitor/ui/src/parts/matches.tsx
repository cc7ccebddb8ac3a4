import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { NameMatch, NameSearch, SearchReply } from '../../../src/http/wire.js';
import { get } from '../api.js';
import { exact, nameOf, plural, visible, whole } from '../format.js';
import { STATES, useMonitor } from '../monitor.js';
import { usePoll } from '../poll.js';
import { commandHref, href, type Route } from '../route.js';
import { useSteps } from '../stream.js';
import { Card } from './controls.js';

/** The match to open unasked. It is never in another queue than the chosen one. */
function bestMatch(matches: readonly NameMatch[], { query }: Route, text: string): NameMatch | undefined {
  const distance = ({ name, state }: NameMatch): number =>
    (name === text ? 0 : 100 * name.length) + (state === query.state ? 0 : 1 + STATES.indexOf(state));
  return matches.filter(({ queue }) => queue === (query.queue ?? queue)).sort((a, b) => distance(a) - distance(b))[0];
}

/** Everything that a search finds, in every queue. */
export function Matches({ text }: { text: string }): JSX.Element {
  const { route } = useMonitor();
  const { data } = usePoll(['search', text], () => get<SearchReply>('search', { q: text }));
  const { line, done, error } = useSteps<NameSearch>('search/names', { q: text });
  const matches = (line?.matches ?? []).toSorted(
    (a, b) => a.name.localeCompare(b.name) || a.queue.localeCompare(b.queue),
  );
  const linkTo = ({ name, queue, state }: NameMatch): string => href('commands', { q: text, queue, state, name });
  const best = done && route.query.name === undefined ? bestMatch(matches, route, text.trim()) : undefined;
  const opened = best && route.query.id === undefined ? linkTo(best) : undefined;
  useEffect(() => {
    if (opened) location.replace(opened);
  }, [opened]);

  const progress = done
    ? `Searched ${plural(line?.searched ?? 0, 'command')}`
    : `Searched ${whole(line?.searched ?? 0)} of ${whole(line?.total ?? 0)}…`;
  const isChosen = (match: NameMatch): boolean =>
    (['name', 'queue', 'state'] as const).every((field) => match[field] === route.query[field]);
  return (
    <Card
      title={`Matches for “${visible(text.trim())}”`}
      aside={<span class="faint">{error ? `The search broke off: ${error.message}` : progress}</span>}
    >
      <div class="tags matches">
        {data?.found.map((command) => (
          <a key={command.queue} class="tag" href={commandHref(route, command)}>
            <strong class="clip">{exact(command.id)}</strong>{' '}
            <span class="clip">
              is {command.state} in {command.queue}
            </span>
          </a>
        ))}
        {matches.map((match) => (
          <a key={linkTo(match)} class="tag" href={linkTo(match)} aria-current={isChosen(match)}>
            <strong class="clip">{nameOf(match)}</strong>{' '}
            <span class="clip">
              {whole(match.count)} {match.state} in {match.queue}
            </span>
          </a>
        ))}
        {line?.cut && <span class="muted">More names match. Type more of the name.</span>}
        {done && matches.length === 0 && data?.found.length === 0 && (
          <span class="muted">
            No command has this id, and no stored command's name holds this text. One that has succeeded is kept only
            under <code>keepCompleted</code>.
          </span>
        )}
      </div>
    </Card>
  );
}
