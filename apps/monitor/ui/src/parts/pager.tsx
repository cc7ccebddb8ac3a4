import { ChevronLeft, ChevronRight } from 'lucide-preact';
import type { JSX } from 'preact';
import { useMonitor } from '../monitor.js';
import { go, hrefWith } from '../route.js';

/** The address holds a page's cursor and number. Cursors lead forward only, so this tab notes where each came from. */
export function Pager({ label, next }: { label: string; next: string | undefined }): JSX.Element | null {
  const { route } = useMonitor();
  const { cursor } = route.query;
  const page = cursor === undefined ? 1 : Number(route.query.page) || 2;
  if (cursor === undefined && next === undefined) return null;
  const forward = (): void => {
    sessionStorage.setItem(`keelq-before:${next}`, cursor ?? '');
    go(hrefWith(route, { cursor: next, page: String(page + 1) }));
  };
  const before = sessionStorage.getItem(`keelq-before:${cursor}`) || undefined;
  const back = (): void => go(hrefWith(route, { cursor: before, page: before && String(page - 1) }));
  // A button that is really disabled would lose the keyboard's focus.
  return (
    <nav class="pager" aria-label={label}>
      <span class="faint">Page {page}</span>
      <button type="button" class="button" aria-disabled={page === 1} onClick={() => page > 1 && back()}>
        <ChevronLeft size={14} /> {before === undefined && page > 2 ? 'First' : 'Previous'}
      </button>
      <button
        type="button"
        class="button"
        aria-disabled={next === undefined}
        onClick={() => next !== undefined && forward()}
      >
        <ChevronRight size={14} /> Next
      </button>
    </nav>
  );
}
