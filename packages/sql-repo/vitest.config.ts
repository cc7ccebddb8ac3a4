import { defineConfig } from 'vitest/config';
import base from '../../vitest.base.js';

/** A repository in a worker thread asks a helper process, and must behave the same. */
const BOTH = ['test/contract.test.ts', 'test/format.test.ts'];
const THREAD_ONLY = ['test/helper.test.ts'];

export default defineConfig({
  test: {
    projects: [
      { test: { ...base.test, name: 'main thread', exclude: THREAD_ONLY } },
      { test: { ...base.test, name: 'worker thread', pool: 'threads', include: [...BOTH, ...THREAD_ONLY] } },
    ],
  },
});
