import { Search as SearchIcon } from 'lucide-preact';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { SearchReply } from '../../../src/http/wire.js';
import { get } from '../api.js';
import { useMonitor, workersOf } from '../monitor.js';
import { commandHref, go, href } from '../route.js';
import { useOperations } from './operations.js';

/** Opens the command with an id, or else lists the names that match. */
export function Search(): JSX.Element {
  const { route, queues } = useMonitor();
  const { notify } = useOperations();
  const input = useRef<HTMLInputElement>(null);
  const names = new Set(workersOf(queues).flatMap(({ handles }) => handles));

  // Before the paint, so that the key works as soon as the page shows.
  useLayoutEffect(() => {
    const focusOnSlash = (event: KeyboardEvent): void => {
      if (event.key !== '/' || (event.target instanceof HTMLInputElement && event.target.type !== 'checkbox')) return;
      event.preventDefault();
      input.current?.select();
    };
    addEventListener('keydown', focusOnSlash);
    return () => removeEventListener('keydown', focusOnSlash);
  }, []);

  const find = async (q: string): Promise<void> => {
    const { queue, state } = route.query;
    const { found } = await get<SearchReply>('search', { q });
    const command = found.find((one) => one.queue === queue) ?? (found.length === 1 ? found[0] : undefined);
    go(command ? commandHref(route, command) : href('commands', { q, queue, state }));
  };
  const submit = (event: Event): void => {
    event.preventDefault();
    const typed = input.current?.value;
    if (typed?.trim()) find(typed).catch((error: Error) => notify({ tone: 'bad', text: error.message }));
  };
  return (
    <search class="search">
      <form onSubmit={submit}>
        <SearchIcon size={15} />
        <input
          ref={input}
          aria-label="Search by id or name"
          placeholder="Find an id or name"
          list="names"
          maxLength={512}
          spellcheck={false}
          autocapitalize="off"
          autocomplete="off"
          enterkeyhint="search"
        />
        <kbd>/</kbd>
      </form>
      <datalist id="names">
        {[...names].sort().map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </search>
  );
}
