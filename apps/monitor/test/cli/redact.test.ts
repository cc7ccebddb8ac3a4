import { until } from '@keelq/testkit';
import { createProject, SLOW, test } from './harness.js';

const CONFIG = `import { defineCommand, handle } from '@keelq/core';
const onFailed = () => { throw new Error('hook secret'); };
export default {
  keepCompleted: { count: 10 },
  redact: (value) => JSON.parse(JSON.stringify(value).replaceAll('secret', 'masked')),
  handlers: [
    handle(defineCommand('good'), () => 'result secret'),
    handle(defineCommand('bad', { maxAttempts: 1 }), async (_, { step, log }) => {
      log('log secret');
      await step.run('first', () => 'step secret');
      await step.run('second', () => { throw new AggregateError([new Error('secret')], 'error secret', { cause: new Error('secret') }); });
    }, { onFailed }),
  ],
};`;

test('redact covers what show, list, failures and tail print, unless --no-redact is given', async ({
  scene,
  expect,
}) => {
  const cwd = createProject({ 'keelq.config.mjs': CONFIG });
  const tail = scene.start(['tail'], { cwd });
  await until(() => tail.stderr.includes('following'), SLOW);
  await scene.add('good', 'good');
  await scene.add('bad', 'bad', 'payload secret');
  await scene.monitor([], { cwd });
  await tail.waitForOutput('error masked', SLOW);
  await until(async () => (await scene.counts()).completed === 1);
  const verbs = ['show bad --no-redact', 'show bad', 'show bad --json', 'show good', 'list --json', 'failures'];
  const [plain, ...redacted] = await Promise.all(
    verbs.map(async (verb) => (await scene.run(verb.split(' '), { cwd })).stdout),
  );
  for (const part of ['payload', 'log', 'step', 'error', 'hook']) expect(plain).toContain(`${part} secret`);
  for (const output of [...redacted, tail.stdout]) {
    expect(output).toContain('masked');
    expect(output).not.toContain('secret');
  }
});
