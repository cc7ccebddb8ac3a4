import { defineConfig } from 'vitest/config';
import base from '../../vitest.base.js';

export default defineConfig({
  test: {
    // This is the longest suite, and turbo may start it last. One file at a time, it would leave a core idle.
    maxWorkers: 2,
    projects: [
      // These start no server, so they share one process instead of each loading core again.
      { test: { ...base.test, name: 'unit', include: ['src/**/*.test.ts'], isolate: false } },
      // A test may start a dozen processes, beside four other tests that do the same.
      { test: { ...base.test, name: 'integration', include: ['test/**/*.test.ts'], testTimeout: 180_000 } },
    ],
  },
});
