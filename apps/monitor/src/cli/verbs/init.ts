import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { CONFIG_FILES, findConfig } from '../../config/config-file.js';
import { type CommonFlags, UsageError } from '../flags.js';
import { printResult } from '../terminal/output.js';
import { printable } from '../terminal/text.js';

/** Never holds the URL, which may have a password in it. */
function starter(file: string, { prefix, queue }: CommonFlags): string {
  const payloadType = /\.[cm]?ts$/.test(file) ? '<{ name: string }>' : '';
  const queueOption = queue ? `, queue: ${JSON.stringify(queue[0])}` : '';
  return `import { defineCommand, handle } from '@keelq/core';
import { defineConfig } from '@keelq/monitor';

// Keep definitions in a file of their own, so that producers can import them without the handlers.
const Greet = defineCommand${payloadType}('greet', { maxAttempts: 3${queueOption} });

const greet = handle(Greet, async ({ name }) => {
  console.log(\`Hello, \${name}\`);
});

// REDIS_URL names the server.
export default defineConfig({
  handlers: [greet],
  concurrency: 10,${prefix === undefined ? '' : `\n  prefix: ${JSON.stringify(prefix)},`}
});
`;
}

export async function init(flags: CommonFlags): Promise<void> {
  if (flags.config === false) throw new UsageError('init writes a config, so it does not take --no-config');
  const file = flags.config ?? findConfig() ?? CONFIG_FILES[0];
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, starter(file, flags), { flag: 'wx' }).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'EEXIST' ? new Error(`${file} already exists, and was left as it is`) : error;
  });
  const option = flags.config ? ` --config ${printable(file)}` : '';
  const steps = [
    'export REDIS_URL=redis://localhost:6379',
    `npx keelq dispatch greet '{"name":"Ada"}'${option}`,
    `npx keelq monitor${option}`,
  ];
  printResult(
    flags,
    { file },
    () => `Wrote ${printable(file)}. Try it:\n\n${steps.map((step) => `  ${step}`).join('\n')}`,
  );
}
