import { defineConfig } from 'vitest/config';
import base from '../../vitest.base.js';

const IN_BROWSER = ['test/dashboard/{acting,browser,features,truth}.test.ts'];

export default defineConfig({
  test: {
    // Turbo may start this suite last. One file at a time, it would then leave a core idle.
    maxWorkers: 2,
    projects: [
      // These start no server, so they share one process instead of each loading core again.
      { test: { ...base.test, name: 'unit', include: ['src/**/*.test.ts'], isolate: false } },
      // A test may start a dozen processes, beside four other tests that do the same.
      {
        test: {
          ...base.test,
          name: 'integration',
          include: ['test/**/*.test.ts'],
          exclude: IN_BROWSER,
          testTimeout: 180_000,
        },
      },
      // These need Chromium and much CPU, so they are a task of their own.
      { test: { ...base.test, name: 'browser', include: IN_BROWSER, testTimeout: 180_000 } },
    ],
  },
});
