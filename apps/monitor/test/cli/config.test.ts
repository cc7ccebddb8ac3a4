import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createProject, test } from './harness.js';

const tsconfig = (options) => JSON.stringify({ compilerOptions: { target: 'es2022', ...options } });
const CONFIG = "import { answer } from './app.js';\nconsole.error('answer: ' + answer);\nexport default {};";
const FIELD = 'class User { name?: string }\nexport const answer = Object.keys(new User()).length;';

const PROJECTS = {
  'decorator metadata': [
    { experimentalDecorators: true, emitDecoratorMetadata: true },
    'app.ts',
    `export let answer = '';
    Object.assign(Reflect, { metadata: (key, type) => () => { answer = key + ' ' + type.name; } });
    const Column = (): PropertyDecorator => () => {};
    class User { @Column() born!: Date }`,
    'design:type Date',
  ],
  'a standard decorator': [
    {},
    'app.ts',
    `const wrap = (_: unknown, { name }: ClassMethodDecoratorContext) => () => 'wrapped ' + String(name);
    export class Service { @wrap run() { return 'skipped'; } }
    export const answer = new Service().run();`,
    'wrapped run',
  ],
  TSX: [
    { jsx: 'react', jsxFactory: 'h' },
    'app.tsx',
    'const h = (tag: string, _: unknown, text: string) => tag + text;\nexport const answer = <b>old</b>;',
    'bold',
  ],
  'CommonJS, import.meta and top-level await together': [
    {},
    'app.ts',
    `import path = require('node:path');
    export const answer = await Promise.resolve(path.basename(__filename) + import.meta.url.slice(0, 4));`,
    'app.tsfile',
  ],
  'the lines of a stack': [
    {},
    'app.ts',
    `interface Gone {\n  a: 1;\n}\n// A comment.\n\nconst keep = (method) => method;\nclass A {\n  @keep\n  line() {\n\n
    return new Error().stack;\n  }\n}\nexport const answer = /app\\.ts:(\\d+)/.exec(new A().line())[1];`,
    '12',
  ],
};

for (const [feature, [options, file, source, answer]] of Object.entries(PROJECTS)) {
  test(`a config is loaded with ${feature}`, async ({ scene, expect }) => {
    const cwd = createProject({ 'tsconfig.json': tsconfig(options), 'keelq.config.ts': CONFIG, [file]: source });
    expect(await scene.run(['status'], { cwd })).toMatchObject({ code: 0, stderr: `answer: ${answer}\n` });
  });
}

test('a change to tsconfig.json takes effect on files that were compiled before', async ({ scene, expect }) => {
  const cwd = createProject({ 'tsconfig.json': tsconfig({}), 'keelq.config.ts': CONFIG, 'app.ts': FIELD });
  expect((await scene.run(['status'], { cwd })).stderr).toBe('answer: 1\n');
  writeFileSync(join(cwd, 'tsconfig.json'), tsconfig({ target: 'es2020' }));
  expect((await scene.run(['status'], { cwd })).stderr).toBe('answer: 0\n');
});
