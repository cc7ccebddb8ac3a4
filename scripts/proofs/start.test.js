import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { until } from '@keelq/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { SHELL_ENV } from '../run.js';
import { ROOT } from '../workspaces.js';

function isListening(port) {
  return new Promise((resolve) => {
    const socket = connect(port, '127.0.0.1', () => resolve(Boolean(socket.destroy())));
    socket.on('error', () => resolve(false));
  });
}

test.for([
  // A terminal signals the whole process group.
  { how: 'Ctrl-C', signal: 'SIGINT', stop: (pid) => process.kill(-pid, 'SIGINT') },
  { how: 'SIGTERM', signal: 'SIGTERM', stop: (pid) => process.kill(pid, 'SIGTERM') },
])('npm start works commands off, and $how stops all of it', async ({ signal, stop }) => {
  const npm = spawn('npm', ['start'], { cwd: ROOT, env: { ...process.env, ...SHELL_ENV }, detached: true });
  const closed = once(npm, 'close');
  let output = '';
  for (const stream of [npm.stdout, npm.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => {
      output += text;
    });
  }
  onTestFinished(({ task }) => {
    if (task.result.state !== 'fail') return;
    console.error(output);
    if (!npm.stdout.closed) process.kill(-npm.pid, 'SIGKILL');
  });
  const printed = (pattern) => until(() => pattern.exec(output), { timeoutMs: 120_000, what: String(pattern) });

  const [, redisPort] = await printed(/--url redis:\/\/127\.0\.0\.1:(\d+)/);
  const [, url] = await printed(/Dashboard: (\S+)\/#token=/);
  await printed(/"outcome":"succeeded","attempt":2/);
  expect((await fetch(`${url}/healthz`)).status).toBe(200);
  expect(await isListening(redisPort)).toBe(true);

  stop(npm.pid);
  // npm ends as its shell does. bash makes way for the demo, while Debian's sh stays and dies of the signal.
  expect([
    [0, null],
    [null, signal],
  ]).toContainEqual(await closed);
  expect(output).toContain('"event":"stopped"');
  await until(async () => !(await isListening(redisPort)));
});
