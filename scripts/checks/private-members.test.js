import { parseSync, Visitor } from 'oxc-parser';
import { expect, test } from 'vitest';
import { sourcesOf } from './sources.js';

/** node-redis starts the names of its private members with an underscore, and keelq's own code never does. */
function privateMembersIn({ file, code }) {
  const found = [];
  const add = ({ name = '' }) => name.startsWith('_') && found.push(`${file}: ${name}`);
  const visitor = { MemberExpression: ({ property }) => add(property), Property: ({ key }) => add(key) };
  new Visitor(visitor).visit(parseSync(file, code).program);
  return found;
}

test("node-redis' private members are used in one folder", () => {
  const sources = ['packages/resilient-client', 'packages/redis-repo'].flatMap(sourcesOf);
  expect(sources.filter(({ file }) => !file.startsWith('src/node-redis/')).flatMap(privateMembersIn)).toEqual([]);
});

test('the check finds a member that is read, taken apart or replaced', () => {
  const code = 'client._self; const { _slots } = cluster; override(client, { _execute(_unused) {} });';
  expect(privateMembersIn({ file: 'a.ts', code })).toEqual(['a.ts: _self', 'a.ts: _slots', 'a.ts: _execute']);
});
