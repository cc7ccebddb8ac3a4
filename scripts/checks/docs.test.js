import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { tempDir } from '@keelq/testkit';
import Slugger from 'github-slugger';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { run, TSC } from '../run.js';
import { ENTRY_POINTS, ROOT, rootNameOf, WORKSPACES } from '../workspaces.js';

const pagesIn = (folder, options) =>
  readdirSync(join(ROOT, folder), options)
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name));

const PAGES = [
  ...new Set(['.', 'examples', ...WORKSPACES.map(({ folder }) => folder)].flatMap((folder) => pagesIn(folder))),
  ...['docs', 'examples/src'].flatMap((folder) => pagesIn(folder, { recursive: true })),
];

// Inside this workspace, so that a block may import any of its devDependencies.
const BLOCKS = join(ROOT, 'scripts/.cache/docs');
const TSCONFIG = {
  extends: join(ROOT, 'tsconfig.base.json'),
  include: ['.'],
  compilerOptions: {
    rootDir: ROOT,
    noEmit: true,
    experimentalDecorators: true,
    declaration: false,
    noUnusedLocals: false,
    noUnusedParameters: false,
    moduleDetection: 'force',
    paths: Object.fromEntries(
      ENTRY_POINTS.map(({ specifier, folder, target }) => [
        rootNameOf(specifier),
        [join(ROOT, folder, target.default.replace(/js$/, 'd.ts'))],
      ]),
    ),
  },
};

const read = (page) => readFileSync(resolve(ROOT, page), 'utf8');

function tokensOf(page, ...types) {
  const found = [];
  marked.walkTokens(marked.lexer(read(page)), (token) => void (types.includes(token.type) && found.push(token)));
  return found;
}

/**
 * Each block is a module of its own, padded so that an error gives its line in the page. A block that opens with a
 * file's name in a comment gets that name, so that the other blocks of its page can import it.
 */
async function typeCheck(pages) {
  rmSync(BLOCKS, { recursive: true, force: true });
  mkdirSync(BLOCKS, { recursive: true });
  writeFileSync(join(BLOCKS, 'tsconfig.json'), JSON.stringify(TSCONFIG));
  for (const page of pages) {
    const blocks = tokensOf(page, 'code').filter(({ lang }) => /^(ts|typescript)\b/.test(lang ?? ''));
    for (const [index, { raw, text }] of blocks.entries()) {
      const padding = read(page).slice(0, read(page).indexOf(raw)).replace(/[^\n]/g, '');
      const folder = join(BLOCKS, page.replaceAll('/', '_'));
      const name = /^\/\/ ([\w.-]+\.ts)\n/.exec(text)?.[1] ?? `${index + 1}.mts`;
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, name), `${padding}\n${text}\n`);
    }
  }
  await run(BLOCKS, [TSC]);
}

function anchorsOf(page) {
  const slugger = new Slugger();
  return tokensOf(page, 'heading').map(({ text }) => slugger.slug(text));
}

function brokenLinksOf(page) {
  const links = tokensOf(page, 'link', 'image').map(({ href }) => href);
  return links.filter((href) => {
    if (URL.canParse(href)) return false;
    const [path, anchor] = decodeURI(href).split('#');
    const target = path ? resolve(ROOT, dirname(page), path) : page;
    if (!existsSync(resolve(ROOT, target))) return true;
    return anchor !== undefined && target.endsWith('.md') && !anchorsOf(target).includes(anchor);
  });
}

test('every TypeScript block compiles', () => typeCheck(PAGES));

test.for(PAGES)('the links of %s resolve', (page) => {
  expect(brokenLinksOf(page)).toEqual([]);
});

test('the README leads to every page of the manual', () => {
  const linked = tokensOf('README.md', 'link').map(({ href }) => href.split('#')[0]);
  expect(PAGES.filter((page) => page.startsWith('docs/') && !linked.includes(page))).toEqual([]);
});

test('each test that the guarantees name exists', () => {
  const named = tokensOf('docs/guarantees.md', 'codespan').filter(({ text }) => /^[a-z]+\/[a-z/-]+$/.test(text));
  const exists = (name) =>
    existsSync(join(ROOT, name.startsWith('packages/') ? name : `packages/redis-repo/test/${name}.test.ts`));
  expect(named.length).toBeGreaterThan(20);
  expect(named.map(({ text }) => text).filter((name) => !exists(name))).toEqual([]);
});

test('the checks find a wrong call, a missing file and a missing heading', async () => {
  const page = join(tempDir(), 'page.md');
  const block = "```ts\nimport { defineCommand } from 'keelq';\ndefineCommand(5);\n```";
  writeFileSync(page, `# The \`top\`\n\n${block}\n\n[a](#the-top) [b](page.md#end) ![c](gone.png)\n`);
  await expect(typeCheck([page])).rejects.toThrow(/page\.md\/1\.mts\(5,\d+\): error TS(2345|2769)/);
  expect(brokenLinksOf(page)).toEqual(['page.md#end', 'gone.png']);
});
