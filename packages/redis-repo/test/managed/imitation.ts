// Imitates a managed service with a proxy in front of a real server, which may swap each command for another.
import { once } from 'node:events';
import net from 'node:net';
import tls from 'node:tls';
import { Framer } from '@keelq/testkit';

export const refuse = (message: string) => ['EVAL', 'return redis.error_reply(ARGV[1])', '0', message];

/** Has INFO give these values for these fields. */
export function infoWith(fields: Record<string, string>) {
  // The service that is imitated runs Redis, even where the server behind it is Valkey.
  const script = `local info = redis.call('INFO'):gsub('\\nvalkey_version:[^\\r]*\\r', '')
    for i = 1, #ARGV, 2 do info = info:gsub('\\n' .. ARGV[i] .. ':[^\\r]*', '\\n' .. ARGV[i] .. ':' .. ARGV[i + 1]) end
    return info`;
  return ([name]) => name === 'INFO' && ['EVAL', script, '0', ...Object.entries(fields).flat()];
}

/** Refuses a script over keys with different hash tags. */
export function shardsBehindOneAddress([name, ...rest]) {
  const keys = name.startsWith('EVAL') ? rest.slice(2, 2 + Number(rest[1])) : [];
  const tags = new Set(keys.map((key) => /\{(.+?)\}/.exec(key)?.[1] ?? key));
  return tags.size > 1 && refuse("CROSSSLOT Keys in request don't hash to the same slot");
}

const encode = (args) => `*${args.length}\r\n${args.map((arg) => `$${arg.length}\r\n${arg}\r\n`).join('')}`;
/** Good enough while no argument holds a line break followed by a length. */
const decode = (frame) =>
  `${frame}`
    .slice(0, -2)
    .split(/\r\n\$\d+\r\n/)
    .slice(1);

export async function imitate(redis, swap = (_args) => undefined, certificate = undefined) {
  const commands = [];
  const serverNames = [];
  const sockets = [];
  function accept(near) {
    const far = net.connect({ host: '127.0.0.1', port: redis.port, noDelay: true });
    sockets.push(near);
    serverNames.push(near.servername);
    near.on('error', () => {}).on('close', () => far.destroy());
    far.on('error', () => {}).pipe(near);
    const framer = new Framer();
    near.on('data', (chunk) => {
      for (const frame of framer.push(chunk)) {
        const args = decode(frame);
        commands.push(args[0]);
        const other = swap(args);
        far.write(other ? encode(other) : frame);
      }
    });
  }
  const options = { ...certificate, noDelay: true };
  const server = certificate ? tls.createServer(options, accept) : net.createServer(options, accept);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  function close() {
    server.close();
    for (const socket of sockets) socket.destroy();
  }
  return { port: server.address().port, commands, serverNames, close };
}
