import { once } from 'node:events';
import { get } from 'node:http';
import { connect } from 'node:net';
import { createDashboard } from '@keelq/monitor';
import { startRedis, until } from '@keelq/testkit';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { Mail, startSite, TOKEN } from './site.js';

const redis = await startRedis();
afterAll(() => redis.close());

const json = async (response) => (await response).json();
const steps = async (response) =>
  (await (await response).text())
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const healthy = (url) => until(async () => (await fetch(`${url}/healthz`)).status === 200);

describe('access', () => {
  test('the API needs the token, and the link carries it', async () => {
    const { url, link, api } = await startSite(redis);
    expect(link).toBe(`http://127.0.0.1:${new URL(url).port}/#token=${encodeURIComponent(TOKEN)}`);
    for (const path of ['queues', 'activity', 'command?id=a', 'unknown']) {
      expect((await fetch(`${url}/api/${path}`)).status).toBe(401);
      expect((await api(path, undefined, { Authorization: `Bearer ${TOKEN}x` })).status).toBe(401);
    }
    expect((await api('paused', { queue: 'default', paused: true }, { Authorization: '' })).status).toBe(401);
    expect((await json(api('queues'))).queues).toMatchObject([{ queue: 'default', paused: false }]);
  });

  test('a blank token is replaced by a generated one', async () => {
    const { link, api } = await startSite(redis, { dashboard: { token: ' ' } });
    const [, token] = link.match(/#token=([\w-]{32})$/);
    expect((await api('queues', undefined, { Authorization: 'Bearer ' })).status).toBe(401);
    expect((await api('queues', undefined, { Authorization: `bearer ${token}` })).status).toBe(200);
  });

  test('only a loopback Host is served', async () => {
    const { url } = await startSite(redis);
    const statusAs = async (host) =>
      (await once(get(`${url}/metrics`, { headers: { host } }), 'response'))[0].statusCode;
    const hosts = ['localhost:9', 'LOCALHOST', '[::1]:9', 'example.test', '127.0.0.1.example.test'];
    expect(await Promise.all(hosts.map(statusAs))).toEqual([200, 200, 200, 403, 403]);
  });

  test('a write from another origin, or from a form, is refused', async () => {
    const { url, api, inspector } = await startSite(redis);
    const pause = async (headers) => (await api('paused', { queue: 'default', paused: true }, headers)).status;
    expect(await pause({ Origin: 'http://example.test' })).toBe(403);
    expect(await pause({ Origin: 'null' })).toBe(403);
    expect(await pause({ 'Sec-Fetch-Site': 'same-site' })).toBe(403);
    expect(await pause({ 'Content-Type': 'text/plain' })).toBe(415);
    expect((await inspector.status('default')).paused).toBe(false);
    expect(await pause({ Origin: url })).toBe(200);
    expect((await inspector.status('default')).paused).toBe(true);
  });

  test('read-only refuses every write', async () => {
    const { api, bus, counts } = await startSite(redis, { dashboard: { token: TOKEN, readOnly: true } });
    await bus.dispatch(Mail({}));
    expect((await api('paused', { queue: 'default', paused: true })).status).toBe(403);
    expect((await api('actions', { action: 'delete', queue: 'default', from: 'pending' })).status).toBe(403);
    expect((await counts()).ready).toBe(1);
  });

  test('the page has a policy, and only its own files are served', async () => {
    const { url } = await startSite(redis);
    expect((await fetch(url)).headers.get('content-security-policy')).toContain(
      "default-src 'none'; script-src 'self';",
    );
    expect((await fetch(`${url}/?asset=../http/server.js`)).status).toBe(404);
  });
});

describe('the API', () => {
  test('acts on a group in bounded steps, and leaves the others', async () => {
    const { api, fail, counts } = await startSite(redis);
    await fail([...Array.from({ length: 1200 }, (_, n) => `Order ${n}`), 'Other']);
    const [{ count, ...group }] = (await json(api('failures'))).groups;
    const progress = await steps(api('actions', { action: 'retry', from: 'failed', ...group }));
    expect([count, progress.at(-1)]).toEqual([1200, { changed: 1200, done: true }]);
    expect(
      Math.max(...progress.map(({ changed }, at) => changed - (progress[at - 1]?.changed ?? 0))),
    ).toBeLessThanOrEqual(500);
    expect(await counts()).toMatchObject({ ready: 1200, failed: 1 });
  });

  test('an action on a group stops when its reader goes away', async () => {
    const { inspector, bus, counts } = await startSite(redis);
    await bus.dispatchMany(Array.from({ length: 5000 }, () => Mail({})));
    let ended = false;
    async function* select(...query) {
      try {
        yield* inspector.select(...query);
      } finally {
        ended = true;
      }
    }
    const watched = { select, apply: (...step) => inspector.apply(...step) };
    const dashboard = createDashboard({ repository: { inspector: watched }, authorize: () => true });
    const body = JSON.stringify({ action: 'cancel', queue: 'default', from: 'pending' });
    const headers = { 'Content-Type': 'application/json' };
    const reader = (
      await dashboard(new Request('http://app.test/api/actions', { method: 'POST', headers, body }))
    ).body.getReader();
    // The first steps may find nothing.
    await until(async () => /"changed":[1-9]/.test(Buffer.from((await reader.read()).value).toString()));
    await reader.cancel();
    await until(() => ended);
    expect((await counts()).ready).toSatisfy((left) => left > 2500 && left < 5000);
  });

  test('names what is wrong with a request, and changes nothing', async () => {
    const { api, bus, counts } = await startSite(redis);
    await bus.dispatch(Mail({}));
    const all = { action: 'delete', queue: 'default', from: 'pending' };
    for (const [path, body, named] of [
      ['actions', { ...all, nmae: 'other' }, 'nmae'],
      ['actions', { ...all, name: null }, 'name'],
      ['actions', { ...all, from: undefined }, 'from'],
      ['actions', { ...all, ids: [] }, 'from'],
      ['actions', { ...all, action: 'toString' }, 'action'],
      ['actions', '{"action', 'JSON'],
      ['paused', { queue: 'default', paused: 'no' }, 'paused'],
      ['paused', { queue: 'defualt', paused: true }, 'defualt'],
      ['actions', { ...all, count: -1 }, 'count'],
      ['actions', { action: 'delete', queue: 'default', ids: ['a'], state: 'done' }, 'state'],
      ['count?queue=default&from=ready&nmae=a', undefined, 'nmae'],
      ['limits', { queue: 'default', limits: { concurency: 1 } }, 'concurency'],
      ['limits', { queue: 'default', tenant: 'a', limits: { perTenant: {} } }, 'perTenant'],
      ['limits', { queue: 'default' }, 'limits'],
      ['schedules', { action: 'pause', queue: 'default', name: 'absent' }, 'absent'],
      ['commands?state=done', undefined, 'state'],
      ['commands?state=ready&cursor=x', undefined, 'cursor'],
      ['activity?queue={a}', undefined, 'queue'],
    ]) {
      const response = await api(path, body);
      expect([response.status, (await response.json()).error]).toEqual([400, expect.stringContaining(named)]);
    }
    expect((await counts()).ready).toBe(1);
  });

  test('with redact, nothing quotes a stored value that a worker found corrupt', async () => {
    const { api, bus, prefix, inspector, counts, work } = await startSite(redis, {
      dashboard: { token: TOKEN, redact: () => 'hidden' },
    });
    await bus.dispatch(Mail({ password: 'hunter2' }), { id: 'torn' });
    const stored = await redis.call('HGET', `${prefix}:pending`, 'torn');
    await redis.call('HSET', `${prefix}:pending`, 'torn', stored.replace('"hunter2"', 'hunter2'));
    await work();
    await until(async () => (await counts()).failed === 1);
    expect(Buffer.from((await inspector.find('default', 'torn')).bytes).toString()).toContain('hunter2');
    for (const path of ['command?id=torn', 'commands?state=failed', 'activity', 'failures'])
      expect(await (await api(path)).text()).not.toContain('hunter');
  });

  test("a URL's password is masked wherever an error or a value has it", async () => {
    const { api, fail } = await startSite(redis);
    await fail(['Cannot reach postgres://app:hunter2@db/shop']);
    const [{ id }] = (await json(api('commands?state=failed'))).commands;
    for (const path of ['commands?state=failed', `command?id=${id}`, 'activity', 'failures'])
      expect(await (await api(path)).text()).toSatisfy(
        (text) => text.includes('postgres://') && !text.includes('hunter2'),
      );
  });

  test('redact covers errors on every route, and a redacted group can still be listed and retried alone', async () => {
    const redact = (value) => JSON.parse(JSON.stringify(value).replace(/hunter\w+/g, 'masked'));
    const { api, fail, counts } = await startSite(redis, { dashboard: { token: TOKEN, redact } });
    const events = (await api('events')).body.pipeThrough(new TextDecoderStream()).getReader();
    await events.read();
    await fail(['Bad key hunterone', 'Bad key hunterone', 'Bad key huntertwo']);
    const [{ id }] = (await json(api('commands?state=failed'))).commands;
    const paths = ['commands?state=failed', `command?id=${id}`, 'activity', 'failures'];
    const replies = await Promise.all(paths.map(async (path) => (await api(path)).text()));
    for (const text of [...replies, (await events.read()).value]) {
      expect(text).toContain('Bad key masked');
      expect(text).not.toContain('hunter');
    }
    await events.cancel();
    const [{ name, group }] = (await json(api('failures'))).groups;
    expect((await json(api(`commands?${new URLSearchParams({ state: 'failed', group })}`))).commands).toHaveLength(2);
    await (await api('actions', { action: 'retry', queue: 'default', from: 'failed', name, group })).text();
    expect(await counts()).toMatchObject({ ready: 2, failed: 1 });
  });

  test("a paused tenant's commands do not count as a wait, and do not hide one", async () => {
    const { api, url, bus, inspector } = await startSite(redis);
    const status = async () => (await json(api('queues'))).queues[0];
    await bus.dispatchMany(Array.from({ length: 60 }, () => ({ command: Mail({}), options: { tenant: 'acme' } })));
    await inspector.setTenantPaused('default', 'acme', true);
    for (const tenant of [undefined, 'zeta']) {
      await until(async () => (await inspector.tenant('default', 'acme')).oldestReadyMs > 50);
      expect(await status()).toSatisfy(({ pausedReady, oldestReadyMs }) => pausedReady === 60 && !oldestReadyMs);
      expect(await (await fetch(`${url}/metrics`)).text()).toContain('oldest_ready_seconds{queue="default"} 0\n');
      const since = Date.now();
      await bus.dispatch(Mail({}), { id: 'other', tenant });
      const waitedMs = await until(async () => (await status()).oldestReadyMs);
      expect(waitedMs).toBeLessThanOrEqual(Date.now() - since + 2);
      await inspector.apply('delete', 'default', ['other']);
    }
  });

  test('a 16 MiB payload makes a small reply', async () => {
    const { api, bus } = await startSite(redis);
    await bus.dispatch(Mail('x'.repeat(2 ** 24 - 2)), { id: 'large' });
    const reply = await (await api('command?id=large')).text();
    expect(reply.length).toBeLessThan(11_000);
    expect(JSON.parse(reply).parts.payload.omitted).toBe(2 ** 24 - 10_002);
  });

  test('redact covers the payload, metadata, progress and bytes, and hides what it throws on', async () => {
    const redact = async (value, { id, part }) => {
      if (id === 'throws') throw new Error(JSON.stringify(value));
      return { ...value, hold: undefined, password: `masked ${part}` };
    };
    const { api, repository, prefix, inspector, work } = await startSite(redis, {
      dashboard: { token: TOKEN, redact },
    });
    const secret = { password: 'hunter2' };
    await repository.store('held', { ...Mail({ ...secret, hold: secret }), metadata: secret });
    await work();
    await until(async () => (await inspector.find('default', 'held')).progress);
    await repository.store('throws', { ...Mail(secret), runAt: Date.now() + 1e6 });
    await redis.call('HSET', `${prefix}:pending`, 'corrupt', 'hunter2');

    const [held, throws, corrupt] = await Promise.all(
      ['held', 'throws', 'corrupt'].map((id) => json(api(`command?id=${id}`))),
    );
    for (const part of ['payload', 'metadata', 'progress'])
      expect(JSON.stringify(held.parts[part])).toContain(`masked ${part}`);
    expect(throws.parts).toEqual({ payload: { kind: 'note', text: 'Hidden, because the redact function threw' } });
    expect(corrupt.parts).toEqual({ bytes: { kind: 'note', text: '7 bytes, hidden because payloads are redacted' } });
    expect(JSON.stringify([held, throws, corrupt])).not.toContain('hunter2');
  });
});

describe('for machines', () => {
  test('health and metrics need neither a token nor the dashboard', async () => {
    const { url, fail, bus } = await startSite(redis, { dashboard: false });
    await fail(['private words']);
    await bus.dispatch(Mail({}));
    await healthy(url);
    const text = await (await fetch(`${url}/metrics`)).text();
    expect(text.split('\n')).toEqual(
      expect.arrayContaining([
        'keelq_up 1',
        'keelq_commands{queue="default",state="ready"} 1',
        'keelq_runs_total{queue="default",name="send-email",outcome="failed"} 1',
        'keelq_dispatched_total{queue="default",name="send-email"} 2',
      ]),
    );
    expect(text).not.toMatch(/private|^(?!#|keelq_|$)/m);
    expect([(await fetch(url)).status, (await fetch(`${url}/api/queues`)).status]).toEqual([404, 404]);
  });

  test("health includes the workers'", async () => {
    let status = 'up';
    const { url } = await startSite(redis, { health: () => ({ status }) });
    await healthy(url);
    status = 'stopping';
    const response = await fetch(`${url}/healthz`);
    expect([response.status, (await response.json()).worker]).toEqual([503, 'stopping']);
  });

  test.each([
    ['freeze', 'thaw'],
    ['kill', 'start'],
  ])('says down after a %s, and recovers', async (harm, mend) => {
    const own = await startRedis();
    onTestFinished(() => own.close());
    const { url, api } = await startSite(own);
    await healthy(url);
    await own[harm]();
    const [health, metrics, queues] = await Promise.all([
      fetch(`${url}/healthz`),
      fetch(`${url}/metrics`),
      api('queues'),
    ]);
    await own[mend]();
    expect([health.status, await health.json()]).toEqual([503, { status: 'down', redis: 'down' }]);
    expect(await metrics.text()).toContain('\nkeelq_up 0\n');
    expect([queues.status, (await queues.json()).code]).toEqual([503, 'KEELQ_UNAVAILABLE']);
    await healthy(url);
  });

  test('a port in use is one clear error', async () => {
    const port = Number(new URL((await startSite(redis)).url).port);
    await expect(startSite(redis, { port })).rejects.toThrow(
      `Cannot listen on 127.0.0.1:${port}: the port is already in use`,
    );
  });

  test('close ends a connection that is midway through a request', async () => {
    const { url, close } = await startSite(redis);
    const socket = connect(Number(new URL(url).port), '127.0.0.1').on('error', () => {});
    socket.resume().write('GET / HTTP/1.1\r\nHost: local');
    await healthy(url);
    await Promise.all([close(), new Promise((resolve) => socket.on('close', resolve))]);
    await expect(fetch(url)).rejects.toThrow('fetch failed');
  });
});
