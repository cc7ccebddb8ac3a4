// Usage: node send-mail.js. Sends confirmations until Ctrl-C or SIGTERM. Its bus has the outbox, so it also relays what
// producers committed and did not stay to relay.
import { once } from 'node:events';
import { createCommandBus, handle, startWorker } from '@keelq/core';
import { close, outbox, repository, SendConfirmation } from './shop.js';

const sendConfirmation = handle(SendConfirmation, ({ orderId, to }) => {
  console.log(`Mailed ${to} about order ${orderId}`);
});

const worker = await startWorker(createCommandBus({ repository, outbox, handlers: [sendConfirmation] }));
await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
await worker.stop();
await close();
