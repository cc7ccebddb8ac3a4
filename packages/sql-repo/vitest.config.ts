import { defineConfig } from 'vitest/config';
import base from '../../vitest.base.js';

const shared = { ...base.test, execArgv: ['--disable-warning=KeelqWarning'] };

/** A repository in a worker thread asks a helper process, and must behave the same. */
const BOTH = ['test/contract.test.ts', 'test/format.test.ts'];
const THREAD_ONLY = ['test/helper.test.ts'];

export default defineConfig({
  test: {
    projects: [
      { test: { ...shared, name: 'main thread', exclude: THREAD_ONLY } },
      { test: { ...shared, name: 'worker thread', pool: 'threads', include: [...BOTH, ...THREAD_ONLY] } },
    ],
  },
});
