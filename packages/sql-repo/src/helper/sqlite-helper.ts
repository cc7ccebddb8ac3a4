// The helper process, which runs SQLite for one repository in a worker thread. Its argument is the file's path.
// It ends by itself once the channel has closed, which also happens when the thread is terminated or its process dies.
import type { StorageError } from '@keelq/core';
import type { InputOf, Operation } from '../operations.js';
import { Transactions } from '../transactions.js';
import { IGNORED_SIGNALS, type Reply, type Request } from './messages.js';

for (const signal of IGNORED_SIGNALS) process.on(signal, () => {});

const transactions = new Transactions(process.argv[2] as string);

function reply(message: Reply): void {
  // Without a callback, a reply to a thread that is gone would be an uncaught error.
  process.send?.(message, () => {});
}

process.on('message', ({ id, name, input }: Request) => {
  transactions.run(name, ...(input as InputOf<Operation>)).then(
    (result) => reply({ id, result }),
    ({ code, message, outcome }: StorageError) => reply({ id, error: { code, message, outcome } }),
  );
});
