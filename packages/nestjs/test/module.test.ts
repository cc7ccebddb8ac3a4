import 'reflect-metadata';
import { setTimeout as sleep } from 'node:timers/promises';
import { createMemoryRepository, defineCommand, defineSchedule } from '@keelq/core';
import { Handles, HandlesBatch, InjectBus, KEELQ_BUS, KeelqModule, KeelqWorker } from '@keelq/nestjs';
import { KeelqTestingModule, useTestBus } from '@keelq/nestjs/testing';
import { Controller, Global, Inject, Injectable, Module, Scope } from '@nestjs/common';
import { REQUEST } from '@nestjs/core';
import { Test } from '@nestjs/testing';
import { expect, onTestFinished, test, vi } from 'vitest';

const Greet = defineCommand('greet');
const Note = defineCommand('note', { queue: 'notes' });

@Injectable()
class Words {
  hello = 'Hello';
}

@Injectable()
class Greeter {
  constructor(
    readonly words: Words,
    @InjectBus() readonly bus,
  ) {}

  @Handles(Greet)
  greet(name, { attempt }) {
    return `${this.words.hello}, ${name} (${attempt})`;
  }
}

const root = (options = {}) => KeelqModule.forRoot({ repository: createMemoryRepository(), ...options });

async function start(metadata, adapt = (builder) => builder) {
  const app = await (await adapt(Test.createTestingModule(metadata)).compile()).init();
  onTestFinished(() => app.close());
  return { app, bus: app.get(KEELQ_BUS) };
}

test('a worker runs a decorated method with its dependencies, under options from another module', async () => {
  @Module({ providers: [{ provide: 'id', useValue: 'from-config' }], exports: ['id'] })
  class Config {}
  const useFactory = async (id) => ({ repository: createMemoryRepository(), worker: { id } });
  const keelq = KeelqModule.forRootAsync({ imports: [Config], inject: ['id'], useFactory });
  const { app, bus } = await start({ imports: [keelq], providers: [Words, Greeter] });
  expect(await bus.request(Greet('Ada'))).toBe('Hello, Ada (1)');
  expect(app.get(Greeter).bus).toBe(bus);
  expect(app.get(KeelqWorker).current.id).toBe('from-config');
});

@Injectable()
class Heir extends Greeter {}

@Injectable()
class Usurper extends Greeter {
  @Handles(Greet)
  other() {
    return 'Mine';
  }
}

@Controller()
class Door {
  @Handles(Greet)
  greet() {
    return 'Door';
  }
}

const made = () => new Greeter(new Words(), undefined);

test.each([
  ['useClass', { providers: [Words, { provide: 'g', useClass: Greeter }] }, 'Hello'],
  ['useValue', { providers: [{ provide: 'g', useValue: made() }] }, 'Hello'],
  ['useFactory', { providers: [{ provide: Greeter, useFactory: made }] }, 'Hello'],
  ['useExisting', { providers: [Words, Greeter, { provide: Heir, useExisting: Greeter }] }, 'Hello'],
  ['a transient scope', { providers: [Words, { provide: 'g', useClass: Greeter, scope: Scope.TRANSIENT }] }, 'Hello'],
  ['a subclass', { providers: [Words, Heir] }, 'Hello'],
  ['a subclass that takes over', { providers: [Words, Usurper] }, 'Mine'],
  ['a controller', { controllers: [Door] }, 'Door'],
])('a handler is found through %s', async (_, metadata, word) => {
  const { bus } = await start({ imports: [root()], ...metadata });
  expect(await bus.request(Greet('Ada'))).toContain(word);
});

test('each run has its own request scope, with the context as the request', async () => {
  @Injectable({ scope: Scope.REQUEST })
  class Session {
    constructor(@Inject(REQUEST) readonly request) {}
  }
  @Injectable()
  class Scoped {
    constructor(readonly session: Session) {}
    @Handles(Greet)
    async greet() {
      await sleep(1);
      return this.session.request.id;
    }
  }
  @Module({ providers: [Session, Scoped] })
  class Feature {}
  const { bus } = await start({ imports: [root(), Feature] });
  expect(await Promise.all(['a', 'b'].map((id) => bus.request(Greet(), { id })))).toEqual(['a', 'b']);
});

test('onFailed runs with the provider as this, for a single handler and for a batch', async () => {
  const [One, Many] = ['one', 'many'].map((name) => defineCommand(name, { maxAttempts: 1 }));
  function onFailed(payload, error) {
    this.lost.push(`${payload} ${error.message}`);
  }
  @Injectable()
  class Failing {
    lost = [];
    @Handles(One, { onFailed })
    @HandlesBatch(Many, { maxSize: 1 }, { onFailed })
    fail() {
      throw new Error('no');
    }
  }
  const { app, bus } = await start({ imports: [root()], providers: [Failing] });
  await bus.dispatchMany([One('a'), Many('b')]);
  await expect.poll(() => app.get(Failing).lost.toSorted(), { timeout: 20_000 }).toEqual(['a no', 'b no']);
});

test('the worker starts after every provider, and drains before any is destroyed', async () => {
  const log = [];
  const repository = { ...createMemoryRepository(), close: () => log.push('closed') };
  const hooks = (name) => ({
    provide: name,
    useValue: {
      onApplicationBootstrap: () => sleep(10).then(() => log.push('up')),
      onModuleDestroy: () => log.push('down'),
    },
  });
  @Injectable()
  class Slow {
    constructor(
      @InjectBus() readonly bus,
      readonly worker: KeelqWorker,
    ) {}
    @Handles(Greet)
    async greet() {
      log.push('started');
      await vi.waitUntil(() => this.worker.current?.health().status === 'stopping', { interval: 2, timeout: 20_000 });
      await this.bus.dispatch(Note('late'));
      log.push('finished');
    }
  }
  @Global()
  @Module({ providers: [hooks('global')] })
  class Shared {}
  @Module({ providers: [Slow, hooks('feature')] })
  class Feature {}
  await repository.store('waiting', Greet());
  const imports = [Feature, KeelqModule.forRoot({ repository }), Shared];
  const app = await (await Test.createTestingModule({ imports, providers: [hooks('root')] }).compile()).init();
  await vi.waitUntil(() => log.includes('started'), { timeout: 20_000 });
  await app.close();
  expect(log).toEqual(['up', 'up', 'up', 'started', 'finished', 'down', 'down', 'down', 'closed']);
  expect([...(await repository.getPendingCommands()).values()]).toMatchObject([{ name: 'note' }]);
});

test('the databases of the fallback are closed after the repository, even if that fails', async () => {
  const log = [];
  const store = (name, end = () => {}) => ({ ...createMemoryRepository(), close: async () => end(log.push(name)) });
  const repository = store('repository', () => Promise.reject(new Error('Cannot close')));
  const [first, second] = [store('first'), store('second')];
  const imports = [KeelqModule.forRoot({ repository, fallback: [first, second, 'inline'] })];
  const app = await (await Test.createTestingModule({ imports }).compile()).init();
  // Nest would print the hook's error.
  app.useLogger(false);
  await app.close().catch(() => {});
  expect(log).toEqual(['repository', 'first', 'second']);
});

test.each([
  ['worker: false', { worker: false }, [Words, Greeter]],
  ['no handlers', {}, []],
])('a process with %s only produces', async (_, options, providers) => {
  const { app, bus } = await start({ imports: [root(options)], providers });
  expect(await bus.dispatch(Greet('Ada'))).toMatchObject({ route: 'queue' });
  expect(app.get(KeelqWorker).current).toBeUndefined();
});

@Injectable()
class Notebook {
  pages = [];
  @HandlesBatch(Note, { maxSize: 2, maxWaitMs: 0 })
  write(items) {
    this.pages.push(items.map(({ payload }) => payload));
  }
}

const every = (name, everyMs) => defineSchedule(name, Note(name), { everyMs });

test("a worker fires the root's schedules and each feature's", async () => {
  const features = ['b', 'c'].map((name) => KeelqModule.forFeature({ schedules: [every(name, 1000)] }));
  const imports = [root({ worker: { schedules: [every('a', 1000)] } }), ...features];
  const { app } = await start({ imports, providers: [Notebook] });
  const fired = () => [...new Set(app.get(Notebook).pages.flat())].sort();
  await expect.poll(fired, { timeout: 20_000 }).toEqual(['a', 'b', 'c']);
});

test('the testing module runs batches when it is told to', async () => {
  const { app, bus } = await start({ imports: [KeelqTestingModule.forRoot()], providers: [Notebook] });
  await bus.dispatchMany([Note(1), Note(2)]);
  expect(app.get(KeelqWorker).current).toBeUndefined();
  await bus.drain();
  expect(app.get(Notebook).pages).toEqual([[1, 2]]);
});

test("useTestBus keeps an application's middleware and schedules, and leaves its repository empty", async () => {
  const repository = createMemoryRepository();
  const middleware = [{ execute: (context, next) => Object.assign(context, { payload: 'seen' }) && next() }];
  const imports = [root({ repository, middleware, worker: { schedules: [every('hourly', 3_600_000)] } })];
  const { app, bus } = await start({ imports, providers: [Notebook] }, (builder) => useTestBus(builder, { now: 0 }));
  await bus.advance(3_600_000);
  expect(app.get(Notebook).pages).toEqual([['seen']]);
  await bus.dispatch(Greet('Ada'));
  expect((await repository.getPendingCommands()).size).toBe(0);
});

test.each([
  [{ imports: [root()], providers: [Words, Greeter], controllers: [Door] }, /Greeter\.greet in .* and Door\.greet in/],
  [{ imports: [root()], providers: [{ provide: 'g', useFactory: () => sleep(5).then(made) }] }, 'a factory hides'],
  [{ imports: [root(), KeelqTestingModule.forRoot()] }, 'imported twice'],
  [{ imports: [root({ worker: true })] }, "worker must be a worker's options, or false"],
  [{ imports: [root({ graceMs: '5' })] }, 'graceMs must be'],
  [{ imports: [root({ concurrency: 5 })] }, 'no option "concurrency"'],
])('a mistake is refused at start-up: %#', async (metadata, words) => {
  await expect(start(metadata)).rejects.toThrow(words);
});

test('a misplaced decorator is refused', () => {
  expect(() => Handles('greet')).toThrow('what defineCommand returns');
  expect(() => Handles(Greet)(Greeter, 'make', { value() {} })).toThrow('must be on an instance method');
});
