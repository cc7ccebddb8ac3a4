// The dashboard where it is really run: in Firefox, on a cluster, behind nginx with TLS, and inside other frameworks.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { delimiter, join } from 'node:path';
import { createCommandBus, defineCommand, defineSchedule, handle, startWorker } from '@keelq/core';
import { createDashboard, toNodeHandler } from '@keelq/monitor';
import { createRedisRepository } from '@keelq/redis-repo';
import { certificate, freePort, startCluster, startNode, startRedis, tempDir, until } from '@keelq/testkit';
import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import express from 'express';
import { launch } from 'puppeteer-core';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../workspaces.js';

function locate(variable, ...names) {
  const folders = [...process.env.PATH.split(delimiter), '/usr/sbin'];
  const path =
    process.env[variable] || names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!path) throw new Error(`Install ${names[0]}, or set ${variable}`);
  return path;
}

const BROWSERS = {
  chromium: () => ({
    executablePath: locate('CHROMIUM_BIN', 'chromium', 'chromium-browser', 'google-chrome'),
    args: ['--no-sandbox', '--disable-gpu'],
  }),
  firefox: () => ({ browser: 'firefox', executablePath: locate('FIREFOX_BIN', 'firefox-esr', 'firefox') }),
};
const browsers = {};
afterAll(() => Promise.all(Object.values(browsers).map((browser) => browser.close())));

const QUEUES = ['default', 'mail', 'video'];
const Send = defineCommand('send', { maxAttempts: 1, keepCompleted: { count: 10 } });

/** A live worker, and in each queue one command that failed and will succeed when it is retried. */
async function startShop(server) {
  onTestFinished(() => server.close());
  const url = server.nodes?.[0].url ?? server.url;
  const repository = createRedisRepository({ url });
  const failed = new Set();
  const send = (_, { id }) => {
    if (failed.has(id)) return { sent: id };
    failed.add(id);
    throw new Error('Mailbox is full');
  };
  const bus = createCommandBus({ repository, handlers: [handle(Send, send)] });
  const worker = await startWorker(bus, { queues: QUEUES });
  onTestFinished(() => worker.stop().then(() => repository.close()));
  for (const queue of QUEUES) await bus.dispatch(Send(), { queue, id: `in-${queue}` });
  await bus.schedules.upsert(defineSchedule('new-year', Send(), { cron: '0 0 1 1 *' }));
  await until(() => failed.size === QUEUES.length);
  return { url, repository };
}

async function startUi({ url }) {
  const ui = startNode(join(ROOT, 'apps/monitor/bin/keelq.js'), {
    cwd: tempDir(),
    args: ['ui', '--url', url, '--port', '0'],
  });
  onTestFinished(() => ui.kill());
  const [, link] = await ui.waitForOutput(/"link":"([^"]+)"/, { timeoutMs: 60_000 });
  return new URL(link);
}

/** Looks at every page, and makes a change of each kind: a plain one, and a counted one whose reply comes in steps. */
async function operate(name, link, { repository }) {
  browsers[name] ??= await launch({
    ...BROWSERS[name](),
    acceptInsecureCerts: true,
    defaultViewport: { width: 1300, height: 900 },
  });
  const page = await browsers[name].newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('response', (response) => response.status() >= 400 && faults.push(response.url()));
  const shows = (text) =>
    page.waitForFunction((wanted) => document.body.textContent.includes(wanted), { polling: 50 }, text);
  const press = (text, within = '') =>
    page.locator(`::-p-xpath(${within}//button[normalize-space()="${text}"])`).click();
  const go = (route) =>
    page.evaluate((hash) => {
      location.hash = hash;
    }, `#/${route}`);

  await page.goto(String(link));
  await shows(`pid ${process.pid}`);
  await page.waitForSelector('canvas');
  await press('Pause');
  await until(async () => (await repository.inspector.status('default')).paused);
  await go('commands?queue=mail&state=failed');
  await press('Retry all');
  await shows('1 failed command in “mail”');
  await press('Retry', '//dialog');
  await shows('Retried 1 command');
  await go('?id=in-mail&in=mail');
  await shows('sent: "in-mail"');
  await page.keyboard.press('Escape');
  await page.waitForSelector('dialog', { hidden: true });
  for (const [route, text] of Object.entries({
    'commands?q=SEN': '1 failed in video',
    failures: 'Mailbox is full',
    tenants: 'No tenant',
    schedules: 'new-year',
    names: 'in video',
  })) {
    await go(route);
    await shows(text);
  }
  // A proxy that held the reply back would never let this first line through.
  await press('Follow');
  await shows('Following');
  await repository.inspector.apply('retry', 'video', ['in-video']);
  await shows('in-video');
  await page.close();
  expect(faults).toEqual([]);
}

test('in Firefox', async () => {
  const shop = await startShop(await startRedis());
  await operate('firefox', await startUi(shop), shop);
});

test('on a cluster', async () => {
  const shop = await startShop(await startCluster());
  await operate('chromium', await startUi(shop), shop);
});

test('behind nginx with TLS, under a path', async () => {
  const shop = await startShop(await startRedis());
  const [link, port, folder] = [await startUi(shop), await freePort(), tempDir()];
  const { certFile, keyFile } = certificate();
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${folder};`);
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid ${folder}/pid; events {}
    http {
      access_log off; ${temporary.join(' ')}
      server {
        listen 127.0.0.1:${port} ssl; ssl_certificate ${certFile}; ssl_certificate_key ${keyFile};
        location /keelq/ { proxy_pass ${link.origin}/; }
      }
    }`,
  );
  const nginx = spawn(locate('NGINX_BIN', 'nginx'), ['-e', 'stderr', '-c', join(folder, 'nginx.conf')], {
    stdio: 'inherit',
  });
  onTestFinished(() => nginx.kill());
  await until(() => {
    const socket = connect(port, '127.0.0.1');
    return once(socket, 'connect').then(
      () => socket.destroy(),
      () => false,
    );
  });
  await operate('chromium', `https://127.0.0.1:${port}/keelq/${link.hash}`, shop);
});

test('mounted in Express, after its JSON parser', async () => {
  const shop = await startShop(await startRedis());
  const dashboard = toNodeHandler(createDashboard({ repository: shop.repository, authorize: () => true }));
  const server = express().use(express.json()).use('/admin/jobs', dashboard).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  await operate('chromium', `http://127.0.0.1:${server.address().port}/admin/jobs`, shop);
});

test('mounted in NestJS, as middleware', async () => {
  const shop = await startShop(await startRedis());
  class AppModule {
    configure(consumer) {
      consumer
        .apply(toNodeHandler(createDashboard({ repository: shop.repository, authorize: () => true })))
        .forRoutes('admin/jobs');
    }
  }
  Module({})(AppModule);
  const app = await NestFactory.create(AppModule, { logger: ['error'], forceCloseConnections: true });
  onTestFinished(() => app.close());
  await app.listen(0, '127.0.0.1');
  await operate('chromium', `${await app.getUrl()}/admin/jobs`, shop);
});
