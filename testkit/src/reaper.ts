import { type ChildProcess, spawn } from 'node:child_process';
import { chmodSync, mkdtempSync } from 'node:fs';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

// Each input line lists the live children. The input ends when this process does, however it ends,
// which no exit handler can promise. A dying child may still write, hence the second removal.
const SCRIPT = `
while read -r line; do pids=$line; done
[ -z "$pids" ] || kill -9 $pids
rm -rf "$1" || { sleep 1; rm -rf "$1"; }`;

interface Reaper {
  folder: string;
  input: Socket;
}

const livePids = new Set<number>();
let reaper: Reaper | undefined;

function startReaper(): Reaper {
  const folder = mkdtempSync(join(tmpdir(), 'keelq-'));
  // A server that runs as another user must be able to reach a folder that it was given. The rest stay private.
  chmodSync(folder, 0o711);
  const shell = spawn('/bin/sh', ['-c', SCRIPT, 'keelq-reaper', folder], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const input = shell.stdin as Socket;
  shell.unref();
  input.unref();
  return { folder, input };
}

/** Makes an empty folder that is removed when this process ends. */
export function tempDir(): string {
  reaper ??= startReaper();
  return mkdtempSync(join(reaper.folder, 'dir-'));
}

/** Calls `spawnChild`, and has that child killed when this process ends, even by SIGKILL. */
export function reaped<Child extends ChildProcess>(spawnChild: () => Child): Child {
  reaper ??= startReaper();
  const { input } = reaper;
  const report = (): boolean => input.write(`${[...livePids].join(' ')}\n`);
  const child = spawnChild();
  const { pid } = child;
  if (pid === undefined) return child;
  livePids.add(pid);
  report();
  return child.once('exit', () => {
    livePids.delete(pid);
    report();
  });
}
