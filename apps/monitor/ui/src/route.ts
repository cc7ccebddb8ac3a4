import { useEffect, useState } from 'preact/hooks';
import { type Query, saveToken, toQueryString } from './api.js';
import { refresh } from './poll.js';

/** It lives in the fragment, so the server needs no route per page and can be mounted anywhere. */
export interface Route {
  readonly page: string;
  readonly query: Query;
}

export const FIRST_PAGE: Query = { cursor: undefined, page: undefined };

/** How many entries of the history have had a command open since the last one that had none. */
let depth: number | undefined;

/** Each entry keeps its depth, so that it holds through Back and a reload. One that was loaded open has nothing beneath. */
function noteDepth({ query }: Route): void {
  const known: unknown = history.state?.depth;
  if (typeof known === 'number') depth = known;
  else if (query.id === undefined) depth = 0;
  else depth = depth === undefined ? Number.NEGATIVE_INFINITY : depth + 1;
  history.replaceState({ depth }, '');
}

/** Adds nothing to the history, or Back would open the command again. */
export function closeCommand(route: Route): void {
  if (depth !== undefined && depth > 0) history.go(-depth);
  else location.replace(hrefWith(route, { id: undefined, in: undefined }));
}

function readRoute(): Route {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (token !== null) {
    saveToken(token);
    history.replaceState(null, '', '#/');
    refresh();
  }
  const [, page = '', query] = /^#\/([^?]*)(.*)$/.exec(location.hash) ?? [];
  const route = { page, query: Object.fromEntries(new URLSearchParams(query)) };
  noteDepth(route);
  return route;
}

export function useRoute(): Route {
  const [route, setRoute] = useState(readRoute);
  useEffect(() => {
    const follow = (): void => setRoute(readRoute());
    follow();
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return route;
}

export function href(page: string, query: Query = {}): string {
  return `#/${page}${toQueryString(query)}`;
}

/** The present page with some of its query changed. */
export function hrefWith({ page, query }: Route, changes: Query): string {
  return href(page, { ...query, ...changes });
}

/** Opens a command over the present page. */
export function commandHref(route: Route, { id, queue }: { id: string; queue: string }): string {
  return hrefWith(route, { id, in: queue });
}

export function go(to: string): void {
  location.hash = to;
}
