import { inspect } from 'node:util';
import { createCommandBus, defineCommand, handle } from '@keelq/core';
import { createRedisRepository } from '@keelq/redis-repo';
import { createResilientClient } from '@keelq/resilient-client';
import { certificateFor, seededRandom, startCluster, startNode, startSentinel } from '@keelq/testkit';
import { describe, expect } from 'vitest';
import { parseUrl } from '../src/transport/url.js';
import { failureOf, Note, test } from './faults/scene.js';
import { imitate, infoWith, refuse, shardsBehindOneAddress } from './managed/imitation.js';

const Double = defineCommand('double');
const Mail = defineCommand('mail', { queue: 'mail' });
const LIMIT = { maxmemory: '268435456' };

async function service(scene, swap?, certificate?) {
  const redis = await scene.redis();
  const proxy = scene.own(await imitate(redis, swap, certificate));
  return { ...proxy, redis, url: `redis://127.0.0.1:${proxy.port}` };
}

async function expectToWork(scene, target) {
  const handlers = [Double, Mail].map((command) => handle(command, (n) => 2 * n));
  const { eventsOf } = await scene.worker(target, { handlers });
  const bus = scene.producer(target);
  expect(await Promise.all([bus.request(Double(2)), bus.request(Mail(3))])).toEqual([4, 6]);
  expect(eventsOf('storage-down')).toEqual([]);
}

async function refusalOf(scene, target) {
  const { error } = await failureOf(() => scene.producer(target).dispatch(Note()));
  expect(error.outcome).toBe('not-stored');
  return error.cause;
}

describe.concurrent('a managed service', () => {
  test.for([
    ['command', 'command:{default}:pending'],
    ['{app}', '{app}:pending'],
  ])('with shards behind one address works, and keeps the prefix %s in %s', async ([prefix, key], { scene }) => {
    const { url, redis } = await service(scene, shardsBehindOneAddress);
    await scene.producer({ url, prefix }).dispatch(Note(), { delayMs: 600_000 });
    const shared = scene.own(createResilientClient({ url }));
    await scene.producer({ client: shared, prefix }).dispatch(Note(), { delayMs: 600_000 });
    expect(await redis.call('HLEN', key)).toBe(2);
    await expectToWork(scene, { url, prefix });
  });

  test('whose probe for shards fails is asked again, and not guessed at', async ({ scene }) => {
    const failures = [refuse('ERR the proxy is restarting')];
    const { url, redis } = await service(scene, (args) => args[0] === 'EVAL' && failures.pop());
    const bus = scene.producer({ url });
    await expect(bus.dispatch(Note())).rejects.toMatchObject({ outcome: 'not-stored' });
    await bus.dispatch(Note());
    expect(await redis.call('HLEN', 'command:pending')).toBe(1);
  });

  test('that speaks only RESP2 works', async ({ scene }) => {
    const { url } = await service(scene, ([name]) => name === 'HELLO' && refuse('NOPROTO unsupported protocol'));
    await expectToWork(scene, { url });
  });

  test.for([
    ['optimistic-volatile', LIMIT, true],
    ['eviction', { maxmemory: '0' }, true],
    ['allkeys-lru', LIMIT, true],
    ['allkeys-lru', { maxmemory: '0' }, false],
    ['volatile-lru', LIMIT, false],
    ['noeviction', LIMIT, false],
  ])('with the policy %s and %j is refused: %s', async ([policy, limit, refused], { scene }) => {
    const { url, redis } = await service(scene, infoWith({ maxmemory_policy: policy, ...limit }));
    if (refused) {
      const message = expect.stringContaining(policy);
      expect(await refusalOf(scene, { url })).toMatchObject({ code: 'KEELQ_UNSAFE_EVICTION', message });
    }
    await scene.producer({ url, allowEviction: refused }).dispatch(Note());
    expect(await redis.call('HLEN', 'command:pending')).toBe(1);
  });

  test.for([
    ['5.0.7', true],
    ['6.0.14', true],
    ['6.2.0', false],
    ['10.0.0', false],
  ])('that runs Redis %s is refused: %s', async ([version, tooOld], { scene }) => {
    const { url, redis } = await service(scene, infoWith({ redis_version: version }));
    expect(await scene.repository({ url }).describeServers()).toMatchObject([{ version, tooOld }]);
    if (!tooOld) await scene.producer({ url }).dispatch(Note());
    else expect((await refusalOf(scene, { url, allowEviction: true })).message).toMatch(/needs 6\.2 or later/);
    expect(await redis.call('HLEN', 'command:pending')).toBe(tooOld ? 0 : 1);
  });

  test('is sent its name over TLS, at nodes that it announces by IP address too', async ({ scene }) => {
    const certificate = certificateFor('localhost');
    const asCluster = infoWith({ cluster_enabled: '1' });
    const slots = () => ['EVAL', `return {{0, 16383, {'127.0.0.1', ${port}, 'id'}}}`, '0'];
    const swap = (args) => (args[0] === 'CLUSTER' ? slots() : asCluster(args));
    const { port, serverNames, commands } = await service(scene, swap, certificate);
    await expectToWork(scene, {
      url: `rediss://localhost:${port}?family=4`,
      tls: { ca: Buffer.from(certificate.cert) },
    });
    expect([commands.includes('CLUSTER'), new Set(serverNames)]).toEqual([true, new Set(['localhost'])]);
  });

  test('with a self-signed certificate is refused with the remedy, and works with it', async ({ scene }) => {
    const certificate = certificateFor('elsewhere.test');
    const url = `rediss://127.0.0.1:${(await service(scene, undefined, certificate)).port}`;
    for (const tls of [undefined, { ca: certificate.cert }]) {
      expect((await refusalOf(scene, { url, tls })).message).toMatch(/not trusted.*--tls-ca.*--tls-insecure/);
    }
    await scene.producer({ url, tls: { ca: certificate.cert, servername: 'elsewhere.test' } }).dispatch(Note());
    await expectToWork(scene, { url, tls: { rejectUnauthorized: false } });
  });

  test('that is a cluster with databases does not lose the one in the URL', async ({ scene }) => {
    const { url } = await service(scene, infoWith({ cluster_enabled: '1' }));
    expect((await refusalOf(scene, { url: `${url}/2` })).message).toMatch(/only database 0/);
  });

  test('is asked for INFO once before the first dispatch', async ({ scene }) => {
    const { url, commands } = await service(scene);
    await scene.producer({ url }).dispatch(Note());
    expect(commands.filter((name) => name === 'INFO')).toHaveLength(1);
  });
});

describe.concurrent('a URL', () => {
  test.for([
    ['redis://:hunter/2@host', /not escaped/],
    ['redis://user:12#hunter@host', /not escaped/],
    ['redis://user:12?hunter@host', /not escaped/],
    ['redis://:hunter%@host', /not escaped/],
    ['redis://:hunter@host?db=2', /as the path/],
    ['redis://host?password=hunter', /user:password@host/],
    ['rediss://:hunter@host?ssl_cert_reqs=none', /tls option/],
    ['redis://:hunter@host?timeout=5', /Only "family"/],
    ['redis://:hunter@host?family=5', /4, 6, or 0/],
    ['redis://:hunter@host#insecure', /after "#"/],
    ['redis://:hunter@host/two', /not valid/],
    ['https://:hunter@host', /not valid/],
  ])('%s is refused by its cause, without the password', async ([url, message]) => {
    const { error } = await failureOf(async () => createRedisRepository({ url }));
    expect(error.message).toMatch(message);
    expect(inspect(error)).not.toContain('hunter');
  });

  test('gives back any escaped password, and an unescaped one whole or not at all', () => {
    const random = seededRandom(7);
    for (let round = 0; round < 2000; round++) {
      const password = Array.from({ length: 5 }, () => 'az19/?#@:[é+='[Math.floor(random() * 13)]).join('');
      const read = (text) => decodeURIComponent(new URL(parseUrl(` REDIS://u:${text}@host/1\r\n`).url).password);
      expect(read(encodeURIComponent(password))).toBe(password);
      if (/[/?#]/.test(password)) expect(() => read(password)).toThrow('not escaped');
      else expect(read(password)).toBe(password);
    }
  });

  test('with a password works on a server that needs none, in the database that it names', async ({ scene }) => {
    const redis = await scene.redis();
    await scene.producer({ url: `redis://:unused@127.0.0.1:${redis.port}/3` }).dispatch(Note());
    expect(await redis.call('INFO', 'keyspace')).toMatch(/Keyspace\r\ndb3:/);
  });

  test.for([
    [{ url: 'redis://host', tls: { rejectUnauthorized: false } }, /rediss:/],
    [{ url: 'rediss://host', tls: { ca: 'ca.pem' } }, /contents of a PEM file/],
    [{ url: 'rediss://host', tls: { rejectUnauthorized: 'false' } }, /rejectUnauthorized/],
    [{ url: 'rediss://host', tls: { insecure: true } }, /insecure/],
    [{}, /Give either url/],
  ])('in %j is refused at once', ([options, message]) => {
    expect(() => createRedisRepository(options)).toThrow(message);
  });

  test.for([undefined, ''])('that is %j fails on first use, and not before', async (url) => {
    const repository = createRedisRepository({ url });
    const message = expect.stringContaining('environment variable');
    await expect(createCommandBus({ repository }).dispatch(Note())).rejects.toMatchObject({
      outcome: 'not-stored',
      message,
    });
    await expect(repository.inspector.queues()).rejects.toMatchObject({ message });
    await repository.close();
  });
});

describe.concurrent('a producer', () => {
  async function expectToExit(scene, target) {
    const child = startNode(new URL('managed/producer.js', import.meta.url), { args: [JSON.stringify(target)] });
    scene.own({ close: () => child.kill('SIGKILL') });
    expect([(await child.exited).code, child.stdout, child.stderr]).toEqual([0, '@redis/client\n', '']);
  }

  test('exits when idle, and loads none of the modules of node-redis', { timeout: 60_000 }, async ({ scene }) => {
    const [redis, cluster, group] = await Promise.all([
      scene.redis(),
      startCluster({ shards: 1 }).then((started) => scene.own(started)),
      startSentinel().then((started) => scene.own(started)),
    ]);
    await expectToExit(scene, { url: redis.url });
    await expectToExit(scene, { url: cluster.nodes[0].url });
    await expectToExit(scene, { sentinel: group.clientOptions });
  });

  test('is closed by "await using"', async ({ scene }) => {
    const { url } = await scene.redis();
    const repository = createRedisRepository({ url });
    {
      await using scoped = repository;
      await createCommandBus({ repository: scoped }).dispatch(Note());
    }
    await expect(repository.describeServers()).rejects.toMatchObject({ code: 'KEELQ_CLOSED' });
  });
});
