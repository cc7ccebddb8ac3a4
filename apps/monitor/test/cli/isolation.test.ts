import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '@keelq/testkit';
import { createProject, logged, logOf, redis, SLOW, test } from './harness.js';

const CONFIG = `
import { setTimeout as sleep } from 'node:timers/promises';
import { defineCommand, handle } from '@keelq/core';
class Busy extends Error { reply = { waitMs: 9 } }
let started = 0;
const afterNext = async () => { for (const seen = started; started === seen; ) await sleep(5); };
const leave = {
  rejection: () => void afterNext().then(() => Promise.reject(new Error('late'))),
  exception: () => void afterNext().then(() => setTimeout(() => { throw new Error('late'); })),
  listener: () => {
    process.on('uncaughtException', () => process.exit(1));
    leave.exception();
  },
  exit: () => void afterNext().then(() => process.exit(4)),
  loop: () => { void afterNext().then(() => { for (;;); }); throw new Error('early'); },
};
const backoff = (_, error) => (error instanceof Busy ? error.reply.waitMs : 60_000);
export default { handlers: [
  handle(defineCommand('untidy', { maxAttempts: 1 }), (kind) => leave[kind]()),
  handle(defineCommand('healthy', { maxAttempts: 1 }), () => { started++; return sleep(150); }),
  handle(defineCommand('busy', { backoff }), (_, { attempt }) => { if (attempt === 1) throw new Busy('busy'); }),
  handle(defineCommand('doomed', { maxAttempts: 1 }), () => { throw new Busy('busy'); }, {
    onFailed: (_, error) => console.log('onFailed', error instanceof Busy, error.reply.waitMs),
  }),
] };`;

test("what one isolated command leaves behind fails no other, and backoff and onFailed see the handler's own error", async ({
  scene,
  expect,
}) => {
  const cwd = createProject({ 'keelq.config.mjs': CONFIG });
  const monitor = await scene.monitor(['--isolate', '--concurrency', '1', '--metrics', '--port', '0'], { cwd });
  const { url } = await logged(monitor, { event: 'listening' });
  expect(await (await fetch(`${url}/metrics`)).text()).toMatch(/^keelq_runs_total\{.*"busy".*"failed".*\} 0$/m);
  for (const kind of ['rejection', 'exception', 'listener', 'exit', 'loop']) {
    await scene.add('untidy', kind, kind);
    await scene.add('healthy', `after-${kind}`);
    expect(await logged(monitor, { event: 'outcome', id: `after-${kind}` })).toMatchObject({ outcome: 'succeeded' });
  }
  const blamed = logOf(monitor).filter(({ event }) => event === 'leftover');
  expect(blamed.map(({ id }) => id)).toEqual(['rejection', 'exception', 'listener', 'exit']);
  await scene.add('busy', 'busy');
  expect(await logged(monitor, { id: 'busy', outcome: 'retrying' })).toMatchObject({ delayMs: 9 });
  await scene.add('doomed', 'doomed');
  await monitor.waitForOutput('onFailed true 9', SLOW);
});

test('a monitor that npm started stops in good order when npm is signalled', async ({ scene, expect }) => {
  const cwd = createProject({ 'keelq.config.mjs': CONFIG });
  const start = `node node_modules/@keelq/monitor/bin/keelq.js monitor --url ${redis.url} --prefix ${scene.prefix}`;
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ scripts: { start } }));
  const npm = spawn('npm', ['start', '--silent'], { cwd, detached: true });
  let output = '';
  npm.stdout.on('data', (chunk) => {
    output += chunk;
  });
  try {
    await until(() => output.includes('"started"'), SLOW);
    npm.kill('SIGTERM');
    await until(() => output.includes('"stopped"'), SLOW);
  } catch (error) {
    process.kill(-npm.pid, 'SIGKILL');
    throw error;
  }
  expect((await scene.inspector.status('default')).workers).toEqual([]);
});
