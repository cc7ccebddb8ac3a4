import { writeSync } from 'node:fs';

/** Synchronous, so that a line is out before the process is killed or blocks. */
export function print(event) {
  for (let rest = Buffer.from(`${JSON.stringify(event)}\n`); rest.length > 0; ) {
    try {
      rest = rest.subarray(writeSync(1, rest));
    } catch (error) {
      // The pipe is full until the test has read from it.
      if (error.code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

export function measureOnSignal(more = () => ({})) {
  process.on('SIGUSR2', () => {
    // Buffers that one collection finds dead are freed in the background, which the next one waits for.
    globalThis.gc();
    globalThis.gc();
    const { heapUsed, external } = process.memoryUsage();
    print({ type: 'measured', heapBytes: heapUsed + external, ...more() });
  });
}
