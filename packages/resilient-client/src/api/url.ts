interface Address {
  url?: string;
  socket?: { tls?: boolean };
}

/** Refuses what node-redis would refuse with an error that shows the URL, password included. */
export function checkUrl({ url, socket }: Address): void {
  if (!url) return;
  const local = url.startsWith('unix:');
  if (!local && !URL.canParse(url)) {
    throw new TypeError('url is not a valid URL: expected redis[s]://[[user][:password]@]host[:port][/database]');
  }
  if (socket?.tls !== undefined && socket.tls !== (!local && new URL(url).protocol === 'rediss:')) {
    throw new TypeError(`socket.tls is ${socket.tls}, which the URL contradicts. A URL for TLS starts with rediss://`);
  }
}
