import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { onPath } from '../debian.js';
import { freePort, HOST } from '../ports.js';
import { Child } from '../process.js';
import { SERVER_USER, serverFolder } from './programs.js';

export interface PgBouncer {
  readonly url: string;
  close(): Promise<void>;
}

/** Puts PgBouncer in transaction mode before a server, with so few connections that clients must share them. */
export async function startPgBouncer(server: { readonly url: string }): Promise<PgBouncer> {
  const program = onPath('pgbouncer') ?? '/usr/sbin/pgbouncer';
  if (!existsSync(program)) throw new Error('No PgBouncer found. Install pgbouncer');
  const url = new URL(server.url);
  const folder = serverFolder();
  const port = await freePort();
  const config = [
    '[databases]',
    `* = host=${url.hostname} port=${url.port}`,
    '[pgbouncer]',
    `listen_addr = ${HOST}`,
    `listen_port = ${port}`,
    'unix_socket_dir =',
    'auth_type = plain',
    'auth_file = users.txt',
    'pool_mode = transaction',
    'default_pool_size = 4',
    'server_round_robin = 1',
  ];
  await writeFile(join(folder, 'users.txt'), `"${url.username}" "${url.password}"\n`, { mode: 0o644 });
  await writeFile(join(folder, 'pgbouncer.ini'), `${config.join('\n')}\n`, { mode: 0o644 });
  const child = new Child(program, { args: ['pgbouncer.ini'], cwd: folder, user: SERVER_USER });
  await child.waitForOutput('process up');
  url.port = String(port);
  return { url: url.href, close: async () => void (await child.kill('SIGKILL')) };
}
