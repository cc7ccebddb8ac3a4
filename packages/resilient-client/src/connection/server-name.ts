// Node sends no TLS server name unless it is given one, and a service that has many databases behind one address
// cannot then choose the certificate or the database.
import { isIP } from 'node:net';
import { type ConnectionOptions, checkServerIdentity } from 'node:tls';

interface Address {
  url?: string;
  socket?: object;
}

type Socket = ConnectionOptions & { tls?: boolean };

/** The host of these options, unless it is an IP address, which TLS does not allow as a server name. */
export function hostNameOf(address: Address): string | undefined {
  const host = hostOf(address);
  return isIP(host) ? undefined : host;
}

/**
 * Adds the host as the server name. A cluster may announce its nodes by IP address, with a certificate for the name
 * through which it was found. Such a node is sent that name, and may prove either the name or its own address.
 */
export function withServerName<Options extends Address>(options: Options, clusterName?: string): Options {
  const socket: Socket = options.socket ?? {};
  const secure = socket.tls === true || /^\s*rediss:/i.test(options.url ?? '');
  if (!secure || socket.servername !== undefined) return options;
  const ownName = hostNameOf(options);
  if (ownName) return { ...options, socket: { ...socket, servername: ownName } };
  if (!clusterName) return options;
  const check = socket.checkServerIdentity ?? checkServerIdentity;
  const checkEither: typeof check = (name, certificate) =>
    check(hostOf(options), certificate) && check(name, certificate);
  return { ...options, socket: { ...socket, servername: clusterName, checkServerIdentity: checkEither } };
}

function hostOf({ url, socket }: Address): string {
  if (url && URL.canParse(url)) return new URL(url).hostname.replace(/^\[(.*)\]$/, '$1');
  return (socket as Socket | undefined)?.host ?? 'localhost';
}
