import { AsyncLocalStorage } from 'node:async_hooks';
import { defineCommand, handle, type Middleware } from '@keelq/core';
import { createTestBus } from '@keelq/core/testing';

const requestId = new AsyncLocalStorage<unknown>();
const carryRequestId: Middleware = {
  dispatch({ metadata }, next) {
    metadata.requestId = requestId.getStore();
    return next();
  },
  execute: ({ metadata }, next) => requestId.run(metadata.requestId, next),
};
const Resize = defineCommand('resize');
const resize = handle(Resize, () => console.log(`resizing for ${requestId.getStore()}`));
const bus = createTestBus({ handlers: [resize], middleware: [carryRequestId] });

await requestId.run('request 7', () => bus.dispatch(Resize()));
await bus.drain(); // => resizing for request 7
