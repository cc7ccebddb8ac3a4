import { expect, test } from 'vitest';
import { Lab } from '../dist/run/lab.js';
import { planOf } from '../dist/run/plan.js';
import { runSuite } from '../dist/run/suite.js';
import { allScenarios, select } from '../dist/scenarios/index.js';

const plan = planOf({ quick: true, scale: 0.02 });
const all = allScenarios(plan);

test('the page opens with ten rows, and every id is used once', () => {
  const opening = select(all, [' At a Glance ']).flatMap(({ metrics }) => metrics.filter(({ section }) => !section));
  expect(opening).toHaveLength(10);
  expect(new Set(all.map(({ id }) => id)).size).toBe(all.length);
});

test('a scenario whose server dies is reported, and the next one gets a new server', async () => {
  const [sound] = select(all, ['client/pipelined']);
  const doomed = {
    ...sound,
    id: 'doomed',
    async prepare(lab) {
      await (await lab.emptyServer()).kill();
      throw new Error('The server died');
    },
  };
  const lab = new Lab({ only: 'node-redis' });
  const outcomes = [];
  try {
    for await (const outcome of runSuite([doomed, sound], lab, plan)) outcomes.push(outcome);
  } finally {
    await lab.close();
  }
  expect(outcomes.map(({ error }) => error)).toEqual(['The server died', undefined]);
  expect(outcomes[1].rows[0].figures[0].median).toBeGreaterThan(0);
});
