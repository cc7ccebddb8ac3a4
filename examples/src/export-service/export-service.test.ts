import { startNode, startRedis } from '@keelq/testkit';
import { expect, onTestFinished, test } from 'vitest';

test('an export is followed, fetched and cancelled over HTTP, while another process does the work', async () => {
  const redis = await startRedis();
  onTestFinished(() => redis.close());
  function start(file) {
    const built = new URL(`../../dist/export-service/${file}.js`, import.meta.url);
    const child = startNode(built, { env: { REDIS_URL: redis.url, PORT: '0' } });
    onTestFinished(() => void child.kill('SIGKILL'));
    return child;
  }
  const [server, worker] = [start('server'), start('worker')];
  const [[, url]] = await Promise.all([server.waitForOutput(/Listening on (\S+)\n/), worker.waitForOutput('Working')]);
  const post = (rows) => fetch(`${url}/exports?rows=${rows}`, { method: 'POST' });
  const begin = async (rows) => `${url}/exports/${(await (await post(rows)).json()).id}`;
  const eventsOf = async (response) =>
    (await response.text()).match(/(?<=^data: ).*/gm).map((line) => JSON.parse(line));

  const small = await begin(4000);
  const [events, csv] = await Promise.all([
    fetch(`${small}/events`).then(eventsOf),
    fetch(`${small}/file`).then((response) => response.text()),
  ]);
  expect(events.some(({ state, progress }) => state === 'running' && progress > 0)).toBe(true);
  expect(events.at(-1)).toEqual({ state: 'succeeded', logs: ['Exporting 4000 rows'] });
  expect([csv.split('\n').length, csv.endsWith('4000,customer-4000\n')]).toEqual([4002, true]);
  expect(await (await fetch(small)).json()).toEqual(events.at(-1));

  const large = await begin(100_000);
  const stream = await fetch(`${large}/events`);
  expect(await (await fetch(large, { method: 'DELETE' })).json()).toEqual({ cancelled: true });
  expect((await eventsOf(stream)).at(-1).state).toBe('cancelled');

  const refused = [
    post(0),
    fetch(`${large}/file`),
    ...['', '/events'].map((end) => fetch(`${url}/exports/none${end}`)),
  ];
  expect((await Promise.all(refused)).map(({ status }) => status)).toEqual([400, 404, 404, 404]);
  for (const child of [server, worker]) expect(await child.kill('SIGTERM')).toEqual({ code: 0, signal: null });
  expect(server.stderr + worker.stderr).toBe('');
});
