import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { WORKSPACES } from '../workspaces.js';
import { importsOf, sourcesOf } from './sources.js';

const stemOf = (file) => file.replace(/\.[jt]sx?$/, '');

/** One circle for each import that leads back to a file whose own imports are still being followed. */
function circlesOf(sources) {
  const imported = (source) =>
    importsOf(source)
      .filter(({ specifier }) => specifier.startsWith('.'))
      .map(({ specifier }) => stemOf(join(dirname(source.file), specifier)));
  const graph = new Map(sources.map((source) => [stemOf(source.file), new Set(imported(source))]));
  const done = new Set();
  const circles = [];
  function follow(file, path) {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(' > '));
    else if (!done.has(file)) {
      for (const next of graph.get(file) ?? []) follow(next, [...path, file]);
      done.add(file);
    }
  }
  for (const file of graph.keys()) follow(file, []);
  return circles;
}

test.for(WORKSPACES)('$folder has no import circle, through types or values', ({ folder }) => {
  expect(circlesOf(sourcesOf(folder))).toEqual([]);
});

test('the check follows each kind of import, and allows two ways to one file', () => {
  const files = {
    'a.ts': "import type { B } from './sub/b.js'; import './shared.js';",
    'sub/b.ts': "export * from './c.js'; import '../shared.js';",
    'sub/c.tsx': "type D = import('../d.js').D;",
    'd.ts': "await import('./a.js');",
    'shared.ts': '',
  };
  const sources = Object.entries(files).map(([file, code]) => ({ file, code }));
  expect(circlesOf(sources)).toEqual(['a > sub/b > sub/c > d > a']);
});
