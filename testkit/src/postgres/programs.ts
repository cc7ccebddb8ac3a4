import { chmodSync, chownSync, existsSync, readdirSync, realpathSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { librariesIn, onPath, type PackageChoice, unpackDebian } from '../debian.js';
import { tempDir } from '../reaper.js';

/** Postgres and PgBouncer refuse to run as root, so root runs them as `nobody`. */
export const SERVER_USER = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : undefined;

const ADVICE = 'Install PostgreSQL 13 or later, or set POSTGRES_BIN_DIR to the folder of its initdb and postgres.';

/** The folder of `initdb` and `postgres`, and the environment they need. */
interface Programs {
  folder: string;
  env?: NodeJS.ProcessEnv;
}

let unpacked: Promise<Programs> | undefined;

/** Looks at `POSTGRES_BIN_DIR`, PATH and where Debian installs it, then unpacks Debian's packages into the cache. */
export async function findPostgres(): Promise<Programs> {
  const initdb = onPath('initdb');
  const folder = process.env.POSTGRES_BIN_DIR || (initdb && dirname(realpathSync(initdb))) || newestUnder('/');
  if (folder) return { folder };
  if (!onPath('apt-get')) throw new Error(`No Postgres server found. ${ADVICE}`);
  unpacked ??= unpackPostgres();
  return unpacked;
}

async function unpackPostgres(): Promise<Programs> {
  let root = await unpackDebian('postgres', serverAndMissingLibraries).catch((cause) => {
    throw new Error(`No Postgres server found, and apt-get could not fetch one. ${ADVICE}`, { cause });
  });
  if (SERVER_USER) {
    // The repository may lie in root's home, where the server's user cannot go.
    const copy = tempDir();
    await cp(root, copy, {
      recursive: true,
      verbatimSymlinks: true,
      filter: (path) => !/\/(bitcode|locale|man|doc)$/.test(path),
    });
    chmodSync(copy, 0o755);
    root = copy;
  }
  return { folder: newestUnder(root) as string, env: await librariesIn(root) };
}

/** The names differ between releases, so apt is asked what an install would add. The JIT compiler is left out. */
const serverAndMissingLibraries: PackageChoice = async (aptGet) => {
  const plan = await aptGet('install', '--simulate', '--no-install-recommends', 'postgresql');
  const names = [...plan.matchAll(/^Inst (\S+)/gm)].map(([, name]) => name as string);
  return names.filter((name) => /^(postgresql-\d+$|lib(?!llvm|z3|c6|c-|.*perl))/.test(name));
};

function newestUnder(root: string): string | undefined {
  const parent = join(root, 'usr/lib/postgresql');
  const versions = existsSync(parent) ? readdirSync(parent).sort((a, b) => Number(b) - Number(a)) : [];
  return versions.map((version) => join(parent, version, 'bin')).find((folder) => existsSync(join(folder, 'initdb')));
}

/** A temporary folder that belongs to the server's user. */
export function serverFolder(): string {
  const folder = tempDir();
  if (SERVER_USER) chownSync(folder, SERVER_USER.uid, SERVER_USER.gid);
  return folder;
}
