import { randomBytes } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort, HOST } from '../ports.js';
import { Child } from '../process.js';
import { findPostgres, SERVER_USER, serverFolder } from './programs.js';

export interface PostgresOptions {
  /** Server settings, such as `{ fsync: 'on' }`. They override the kit's. */
  settings?: Readonly<Record<string, string>>;
}

/** Without `fsync` a killed server still loses nothing. Only a crash of the machine would. */
const SETTINGS = {
  listen_addresses: HOST,
  unix_socket_directories: '',
  fsync: 'off',
  jit: 'off',
  // Keeps all that a killed server leaves behind inside its folder.
  dynamic_shared_memory_type: 'mmap',
};

/** A real Postgres on loopback. The terminal's Ctrl-C does not reach it; it is killed when its parent ends. */
export class PostgresServer {
  readonly url: string;
  readonly port: number;
  readonly #password = randomBytes(12).toString('hex');
  readonly #folder = serverFolder();
  readonly #options: PostgresOptions;
  #child: Child | undefined;

  private constructor(options: PostgresOptions, port: number) {
    this.#options = options;
    this.port = port;
    this.url = `postgres://postgres:${this.#password}@${HOST}:${port}/postgres`;
  }

  static async launch(options: PostgresOptions): Promise<PostgresServer> {
    const server = new PostgresServer(options, await freePort());
    try {
      await server.#initialize();
      await server.start();
      return server;
    } catch (error) {
      await server.close();
      throw error;
    }
  }

  get running(): boolean {
    return this.#child?.running ?? false;
  }

  /** Starts a stopped server on the same port and data, and resolves once it has recovered. */
  async start(): Promise<void> {
    if (this.running) throw new Error(`The server on port ${this.port} is already running`);
    const settings = Object.entries({ ...SETTINGS, port: this.port, ...this.#options.settings });
    this.#child = await this.#run(
      'postgres',
      settings.flatMap(([name, value]) => ['-c', `${name}=${value}`]),
    );
    await this.#child.waitForOutput('ready to accept connections', { timeoutMs: 60_000 });
  }

  /** Shuts down cleanly, ending every session. */
  async stop(): Promise<void> {
    await this.#child?.kill('SIGINT');
  }

  /** Ends the server with SIGKILL, and resolves when its sessions have ended too. The next start is a crash recovery. */
  async kill(): Promise<void> {
    await this.#child?.kill('SIGKILL');
  }

  /** Ends the server for good, and removes its data. */
  async close(): Promise<void> {
    await this.#child?.kill('SIGQUIT');
    await rm(this.#folder, { recursive: true, force: true, maxRetries: 5 });
  }

  async #initialize(): Promise<void> {
    const passwordFile = join(this.#folder, 'password');
    await writeFile(passwordFile, this.#password, { mode: 0o644 });
    const access = ['--username=postgres', '--auth=password', `--pwfile=${passwordFile}`];
    const initdb = await this.#run('initdb', [...access, '--no-sync', '--encoding=UTF8', '--locale=C']);
    if ((await initdb.exited).code !== 0) throw new Error(`initdb failed:\n${initdb.stderr}`);
  }

  async #run(program: string, args: string[]): Promise<Child> {
    const { folder, env } = await findPostgres();
    return new Child(join(folder, program), {
      args: ['-D', join(this.#folder, 'data'), ...args],
      env: { ...env, LC_ALL: 'C' },
      cwd: this.#folder,
      user: SERVER_USER,
    });
  }
}

/** Starts a private Postgres on a free loopback port, and resolves when it is ready. */
export function startPostgres(options: PostgresOptions = {}): Promise<PostgresServer> {
  return PostgresServer.launch(options);
}
