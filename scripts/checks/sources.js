import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseSync, Visitor } from 'oxc-parser';
import { ROOT } from '../workspaces.js';

export function sourcesOf(folder) {
  return readdirSync(join(ROOT, folder, 'src'), { recursive: true })
    .filter((name) => /(?<!\.test)\.tsx?$/.test(name))
    .map((name) => ({ file: join('src', name), code: readFileSync(join(ROOT, folder, 'src', name), 'utf8') }));
}

/** Every import and re-export of a file, of values or of types, static or not. */
export function importsOf({ file, code }) {
  const found = [];
  const add = ({ source }) => typeof source?.value === 'string' && found.push({ file, specifier: source.value });
  const kinds = [
    'ImportDeclaration',
    'ImportExpression',
    'TSImportType',
    'ExportNamedDeclaration',
    'ExportAllDeclaration',
  ];
  new Visitor(Object.fromEntries(kinds.map((kind) => [kind, add]))).visit(parseSync(file, code).program);
  return found;
}
