// A thread in every child process, so that one stuck in a busy loop still dies with its parent.
import { workerData as parentId } from 'node:worker_threads';

const CHECK_EVERY_MS = 200;

// Windows keeps the id of a dead parent, and ends its children by itself.
setInterval(() => {
  if (process.ppid !== parentId) process.kill(-process.pid, 'SIGKILL');
}, CHECK_EVERY_MS);
