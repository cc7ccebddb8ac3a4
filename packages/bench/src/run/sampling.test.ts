import { expect, test } from 'vitest';
import { planOf } from './plan.js';
import { sampleInTurn } from './sampling.js';

const FULL = planOf({ quick: false, scale: 1 });

function subject(name, msEach, calls = []) {
  async function sample(size) {
    calls.push(name);
    return { spanMs: size * msEach, readings: {} };
  }
  return { name, cold: false, sample };
}

test('each contender gets the size that lasts the sample time, within the bounds', async () => {
  const subjects = [subject('fast', 0.01), subject('slow', 0.1), subject('glacial', 10)];
  const series = await sampleInTurn(subjects, { size: { min: 100, max: 1e6, sampleMs: 200 }, rounds: 2 }, FULL);
  expect(series.map(({ size }) => size)).toEqual([20_000, 2000, 100]);
  expect(series.map(({ samples }) => samples.map(({ spanMs }) => spanMs))).toEqual([
    [200, 200],
    [200, 200],
    [1000, 1000],
  ]);
});

test('contenders take turns after their warm-up, and each round starts with another', async () => {
  const calls = [];
  const subjects = ['a', 'b', 'c'].map((name) => subject(name, 1, calls));
  await sampleInTurn(subjects, { size: { min: 100, max: 1000, sampleMs: 100 }, rounds: 3 }, FULL);
  expect(calls.join('')).toBe('abc' + 'abc' + 'bca' + 'cab');
});

test('a sample of seconds needs no warm-up, and none is taken beyond the allowance', async () => {
  for (const [quick, samples] of [
    [false, 3],
    [true, 1],
  ]) {
    const calls = [];
    const [series] = await sampleInTurn(
      [subject('a', 5000, calls)],
      { size: 1, rounds: 5 },
      planOf({ quick, scale: 1 }),
    );
    expect([calls.length, series.samples.length]).toEqual([samples, samples]);
  }
});

test('a check that fails after the warm-up ends the scenario', async () => {
  let calls = 0;
  const sample = async () => (++calls > 2 ? Promise.reject(new Error('lost one')) : { spanMs: 100, readings: {} });
  const options = { size: { min: 1, max: 2, sampleMs: 100 }, rounds: 3 };
  await expect(sampleInTurn([{ name: 'a', cold: false, sample }], options, FULL)).rejects.toThrow('lost one');
});
