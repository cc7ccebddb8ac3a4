import { isBuiltin } from 'node:module';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { WORKSPACES } from '../workspaces.js';
import { importsOf, sourcesOf } from './sources.js';

const LIBRARIES = ['core', 'resilient-client', 'redis-repo', 'sql-repo', 'postgres-repo', 'migrator'];

/** The siblings that each package's source may import. `redis` stands for any Redis client. */
const MAY_IMPORT = {
  core: [],
  'resilient-client': ['redis'],
  'redis-repo': ['core', 'resilient-client', 'redis'],
  'sql-repo': ['core'],
  'postgres-repo': ['core'],
  nestjs: ['core'],
  migrator: ['core', 'redis-repo', 'resilient-client', 'redis'],
  monitor: [...LIBRARIES, 'redis'],
  bench: [...LIBRARIES, 'monitor', 'testkit', 'redis'],
};

const packageOf = (specifier) => /^(@[^/]+\/)?[^/]+/.exec(specifier)[0];
const roleOf = (name) => (/redis$|^@redis\/|valkey/.test(name) ? 'redis' : /^@keelq\/(.*)/.exec(name)?.[1]);

/** Whoever imports a sibling has to provide these for it. */
function requiredPeersOf(name) {
  const { peerDependencies = {}, peerDependenciesMeta = {} } =
    WORKSPACES.find(({ manifest }) => manifest.name === name)?.manifest ?? {};
  return Object.keys(peerDependencies).filter((peer) => !peerDependenciesMeta[peer]?.optional);
}

function problemsOf(manifest, sources) {
  const allowed = MAY_IMPORT[roleOf(manifest.name)] ?? [];
  const declared = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
  const unused = new Set(declared);
  const problems = [];
  for (const { file, specifier } of sources.flatMap(importsOf)) {
    if (specifier.startsWith('.')) {
      if (!join(dirname(file), specifier).startsWith('src/'))
        problems.push(`${file} reaches outside src: ${specifier}`);
    } else if (!isBuiltin(specifier)) {
      const name = packageOf(specifier);
      for (const used of [name, ...requiredPeersOf(name)]) unused.delete(used);
      if (roleOf(name) && !allowed.includes(roleOf(name))) problems.push(`${file} may not import ${name}`);
      else if (!declared.includes(name)) problems.push(`${file} imports ${name}, which is not declared`);
    }
  }
  // A private package may declare what only its dependencies load.
  return manifest.private ? problems : [...problems, ...[...unused].map((name) => `${name} is never imported`)];
}

test.for(WORKSPACES)('$folder imports only what it may, and declares exactly that', ({ folder, manifest }) => {
  expect(problemsOf(manifest, sourcesOf(folder))).toEqual([]);
});

test('the check finds each kind of wrong import', () => {
  const manifest = { name: '@keelq/core', dependencies: { redis: '*', croner: '*' } };
  const code = `
    import 'node:fs';
    import type { A } from 'redis';
    export * from '@keelq/redis-repo/layout';
    export { b } from '../../sql-repo/src/index.js';
    type C = typeof import('@keelq/monitor');
    await import('zod');`;
  expect(problemsOf(manifest, [{ file: 'src/a.ts', code }])).toEqual([
    'src/a.ts may not import redis',
    'src/a.ts may not import @keelq/redis-repo',
    'src/a.ts reaches outside src: ../../sql-repo/src/index.js',
    'src/a.ts may not import @keelq/monitor',
    'src/a.ts imports zod, which is not declared',
    'croner is never imported',
  ]);
});
