// A part of a URL that is silently ignored can mean the wrong database, or no encryption. So each part is honoured or
// refused here. No message shows the URL, or a piece of it that could belong to a password.
import { invalidOption, misuse } from '@keelq/core/storage';

export interface ServerUrl {
  /** Without a query, and with a user name if it has a password. */
  readonly url: string;
  /** The IP version, from `?family=`, which Railway's and Fly's guides add. 0 means either. */
  readonly family: number | undefined;
}

const FORM = 'It must look like redis://[user:password@]host[:port][/database], or rediss:// for TLS';

export function parseUrl(value: unknown): ServerUrl {
  if (typeof value !== 'string') throw invalidOption('url', 'text', typeof value);
  const text = value.trim();
  if (!/^rediss?:\/\//i.test(text)) throw misuse(`The Redis URL is not valid. ${FORM}`);
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // A "/", "?" or "#" ends the host's part of a URL, so one in a password leaves the "@" outside it.
  if (/^\w+:\/\/[^/?#]*[/?#].*@/s.test(text) || (url && !(canDecode(url.username) && canDecode(url.password)))) {
    throw misuse(
      'The password or the user name in the Redis URL is not escaped. Write "/" as %2F, "?" as %3F, "#" as %23 and ' +
        '"%" as %25, as encodeURIComponent does',
    );
  }
  if (!url?.hostname || !/^(\/\d*)?$/.test(url.pathname)) throw misuse(`The Redis URL is not valid. ${FORM}`);
  if (url.hash) throw misuse('The Redis URL has a part after "#", which means nothing here. Remove it');
  const family = familyOf(url.searchParams);
  url.search = '';
  // AUTH with a password alone is an error on a server that needs none, where AUTH as its default user is not.
  if (url.password && !url.username) url.username = 'default';
  return { url: url.href, family };
}

function familyOf(query: URLSearchParams): number | undefined {
  let family: number | undefined;
  for (const [name, value] of query) {
    if (name.toLowerCase() !== 'family')
      throw misuse(`The Redis URL has a parameter that keelq does not take. ${hintFor(name)}`);
    if (!/^[046]$/.test(value)) throw misuse('The "family" in the Redis URL must be 4, 6, or 0 for either');
    family = Number(value);
  }
  return family;
}

function hintFor(parameter: string): string {
  if (/^(db|database)$/i.test(parameter)) return 'Give the database as the path, as in redis://host:6379/2';
  if (/^(user|pass|auth)/i.test(parameter)) return 'Give the credentials as redis://user:password@host';
  if (/ssl|tls|cert/i.test(parameter)) return 'For TLS write rediss://, and trust a certificate with the tls option';
  return 'Only "family" may follow the "?"';
}

function canDecode(text: string): boolean {
  try {
    decodeURIComponent(text);
    return true;
  } catch {
    return false;
  }
}
