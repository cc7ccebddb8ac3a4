import type { ErrorReply, LastLine } from '../../src/http/wire.js';

const TOKEN_KEY = 'keelq-token';
const TIMEOUT_MS = 20_000;
const BASE = `${location.origin}${location.pathname.replace(/\/+$/, '')}/api/`;

export type Query = Readonly<Record<string, string | undefined>>;

export class ApiError extends Error {
  /** 0 when the server did not answer. */
  readonly status: number;
  readonly code: string | undefined;
  /** Whether a token would help. In a user's app it is that app's login that counts. */
  readonly wantsToken: boolean;

  constructor({ error, code }: ErrorReply, response?: Response) {
    super(error);
    this.code = code;
    this.status = response?.status ?? 0;
    this.wantsToken = response?.headers.get('www-authenticate') === 'Bearer';
  }
}

export function signedOut(): ApiError {
  return new ApiError(
    { error: 'Signed out' },
    new Response(null, { status: 401, headers: { 'WWW-Authenticate': 'Bearer' } }),
  );
}

export function savedToken(): string | null {
  return localStorage.getItem(TOKEN_KEY);
}

export function saveToken(token: string | null): void {
  if (token === null) localStorage.removeItem(TOKEN_KEY);
  else localStorage.setItem(TOKEN_KEY, token.replace(/[^ -~]/g, '').trim());
}

export function toQueryString(query: Query): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return given.length > 0 ? `?${new URLSearchParams(given)}` : '';
}

async function send(path: string, signal: AbortSignal, body?: object): Promise<Response> {
  const token = savedToken();
  const headers = new Headers(token === null ? {} : { Authorization: `Bearer ${token}` });
  if (body) headers.set('Content-Type', 'application/json');
  const request = { method: body ? 'POST' : 'GET', headers, body: body && JSON.stringify(body), signal };
  const response = await fetch(BASE + path, { ...request, redirect: 'manual' }).catch(() => {
    throw new ApiError({ error: "The dashboard's server did not answer" });
  });
  // A user's app answers an expired session with a redirect to its login page, often on another origin.
  if (response.type === 'opaqueredirect')
    throw new ApiError({ error: 'Not authorized' }, new Response(null, { status: 401 }));
  if (response.ok) return response;
  const reply: Partial<ErrorReply> | null = await response.json().catch(() => null);
  throw new ApiError(
    { error: String(reply?.error ?? `The server answered ${response.status}`), code: reply?.code },
    response,
  );
}

export async function get<Reply>(path: string, query: Query = {}): Promise<Reply> {
  return (await send(path + toQueryString(query), AbortSignal.timeout(TIMEOUT_MS))).json();
}

export async function post<Reply>(path: string, body: object): Promise<Reply> {
  return (await send(path, AbortSignal.timeout(TIMEOUT_MS), body)).json();
}

/** Reads a reply that has a line for each of the server's steps. Aborting stops the server after the step it is in. */
export async function readSteps<Line>(
  path: string,
  signal: AbortSignal,
  onLine: (line: Line) => void,
  body?: object,
): Promise<void> {
  const reader = (await send(path, signal, body)).body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    const lines = (rest + chunk.value).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines.map((text): Line & LastLine => JSON.parse(text))) {
      onLine(line);
      if (line.error !== undefined) throw new Error(line.error);
      if (line.done) return;
    }
  }
  throw new Error('The connection closed before the end');
}
