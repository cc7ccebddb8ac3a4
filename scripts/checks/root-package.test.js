import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { entryFieldsOf } from '../entry-points.js';
import { ENTRY_POINTS, manifestOf, PUBLISHED, rootNameOf, WORKSPACES } from '../workspaces.js';

const root = manifestOf('.');

/** As `name@range`, so that two packages which disagree on a range cannot both match the root. */
function listed(manifests, field) {
  const entries = manifests.flatMap((manifest) => Object.entries(manifest[field] ?? {}));
  return [...new Set(entries.filter(([name]) => !name.startsWith('@keelq/')).map((entry) => entry.join('@')))].sort();
}

function expectEntryFields({ exports, types, typesVersions, files }, entries) {
  const expected = entryFieldsOf(Object.fromEntries(entries));
  expect({ exports, types, typesVersions }).toEqual(expected);
  // The first condition that matches is taken, so their order counts.
  for (const target of Object.values(exports)) expect(Object.keys(target)).toEqual(Object.keys(expected.exports['.']));
  expect(files).toEqual(expect.arrayContaining(['dist', 'cjs']));
}

const manifests = PUBLISHED.map(({ manifest }) => manifest);

test("the root's dependencies are the union of the packages' outside dependencies", () => {
  expect(Object.entries(root.dependencies).map((entry) => entry.join('@'))).toEqual(listed(manifests, 'dependencies'));
});

test("the root's peers are the packages' other peers, and are optional", () => {
  const dependencies = listed([root], 'dependencies');
  const peers = listed(manifests, 'peerDependencies').filter((peer) => !dependencies.includes(peer));
  expect(listed([root], 'peerDependencies')).toEqual(peers);
  for (const name of Object.keys(root.peerDependencies)) expect(root.peerDependenciesMeta[name].optional).toBe(true);
});

test('the root exports every entry point', () => {
  const entries = ENTRY_POINTS.map(({ specifier, folder, target }) => [
    rootNameOf(specifier).replace('keelq', '.'),
    target.default.replace('./dist', `./dist/${basename(folder)}`),
  ]);
  expectEntryFields(root, entries);
});

test.for(PUBLISHED)('$folder ships each entry point as an ES module and as CommonJS', ({ manifest }) => {
  expectEntryFields(
    manifest,
    Object.entries(manifest.exports).map(([path, target]) => [path, target.default]),
  );
  expect(manifest.scripts.prepack).toBe('node ../../scripts/commonjs.js');
});

test('the build tools are pinned, since an install from git ignores the lockfile', () => {
  expect(Object.entries(root.devDependencies).filter(([, range]) => !/^\d+\.\d+\.\d+$/.test(range))).toEqual([]);
});

test('no script has syntax that only one shell knows', () => {
  const scripts = ['.', 'examples', 'scripts', 'testkit']
    .map(manifestOf)
    .concat(WORKSPACES.map(({ manifest }) => manifest));
  // Quotes, variables, redirections, a leading assignment or a Unix command. `&&` is known to sh and cmd.exe alike.
  const oneShell = /['`$;|<>*]|(^|&& )(\w+=|(exec|export|rm|cp|mv|mkdir|cat) )/;
  expect(
    scripts.flatMap((manifest) => Object.values(manifest.scripts)).filter((script) => oneShell.test(script)),
  ).toEqual([]);
});

test('the scripts run the pnpm that packageManager names', () => {
  expect(root.scripts.pnpm.split(' ')).toContain(root.packageManager);
});
