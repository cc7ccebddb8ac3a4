import type { JSX } from 'preact';
import { useMonitor } from '../monitor.js';
import { FIRST_PAGE, go, hrefWith } from '../route.js';

/** Narrows a long list to the one entry with an exact name, which goes into the address as `field`. */
export function FindBox({ field, label }: { field: string; label: string }): JSX.Element {
  const { route } = useMonitor();
  const present = route.query[field];
  const submit = (event: Event): void => {
    event.preventDefault();
    const typed = String(new FormData(event.currentTarget as HTMLFormElement).get(field)).trim();
    go(hrefWith(route, { ...FIRST_PAGE, [field]: typed || undefined }));
  };
  return (
    <form class="find" onSubmit={submit}>
      <input
        key={present}
        name={field}
        type="search"
        aria-label={label}
        placeholder={label}
        defaultValue={present}
        maxLength={512}
        autocapitalize="off"
      />
    </form>
  );
}
