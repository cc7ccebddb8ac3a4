import { Bench } from 'tinybench';
import type { Sample } from '../workloads/workload.js';
import type { Plan } from './plan.js';

/** A sample's size: fixed, or whatever lasts `sampleMs`, within bounds. */
export type Size = number | { readonly min: number; readonly max: number; readonly sampleMs: number };

export interface Subject {
  readonly name: string;
  /** A new process needs longer to warm up. */
  readonly cold: boolean;
  sample(size: number): Promise<Sample>;
}

/** A subject, the size chosen for it and the samples that count. */
export interface Series {
  readonly subject: Subject;
  readonly size: number;
  readonly samples: Sample[];
}

const LONG_ENOUGH_TO_WARM_ITSELF_MS = 2000;
const COLD_FACTOR = 3;
const MOST_GROWTH = 10;

/** Finds the subject's pace with short samples, and from it the size of a full one. */
async function warmUp(subject: Subject, size: Size, plan: Plan): Promise<Series> {
  const { min, max, sampleMs } = typeof size === 'number' ? { min: size, max: size, sampleMs: plan.sampleMs } : size;
  const trialMs = Math.min(sampleMs, plan.sampleMs);
  const neededMs = trialMs * (subject.cold ? COLD_FACTOR : 1);
  const bounded = (wanted: number): number => Math.max(min, Math.min(max, roundSize(wanted)));
  let [next, spentMs] = [min, 0];
  for (;;) {
    const start = performance.now();
    const sample = await subject.sample(next);
    const tookMs = Math.max(sample.spanMs, performance.now() - start);
    if (min === max && tookMs > LONG_ENOUGH_TO_WARM_ITSELF_MS) return { subject, size: min, samples: [sample] };
    spentMs += next === max ? tookMs : sample.spanMs;
    const perMs = next / sample.spanMs;
    if (spentMs >= neededMs) return { subject, size: bounded(perMs * sampleMs), samples: [] };
    next = bounded(Math.min(next * MOST_GROWTH, perMs * trialMs));
  }
}

/** Whole hundreds, so that the last list or batch is no odd one out. */
function roundSize(size: number): number {
  return size > 200 ? Math.round(size / 100) * 100 : Math.round(size);
}

/** Warms every subject up, then samples them in turn. Each round starts with a different one. */
export async function sampleInTurn(
  subjects: readonly Subject[],
  { size, rounds }: { size: Size; rounds: number },
  plan: Plan,
): Promise<Series[]> {
  const all: Series[] = [];
  for (const subject of subjects) all.push(await warmUp(subject, size, plan));
  const wantsMore = ({ samples }: Series): boolean =>
    samples.length < rounds && samples.reduce((sum, { spanMs }) => sum + spanMs, 0) < plan.allowanceMs;
  for (let round = 0; all.some(wantsMore); round++) {
    const first = round % all.length;
    await runRound([...all.slice(first), ...all.slice(0, first)].filter(wantsMore));
  }
  return all;
}

/** One sample of each subject, all at once and with no warm-up: for figures that do not depend on the CPU. */
export function sampleTogether(subjects: readonly Subject[], size: number): Promise<Series[]> {
  return Promise.all(subjects.map(async (subject) => ({ subject, size, samples: [await subject.sample(size)] })));
}

async function runRound(order: readonly Series[]): Promise<void> {
  const bench = new Bench({ iterations: 1, time: 0, warmup: false, throws: true });
  for (const { subject, size, samples } of order) {
    bench.add(subject.name, async () => {
      const sample = await subject.sample(size);
      samples.push(sample);
      return { overriddenDuration: sample.spanMs };
    });
  }
  await bench.run();
}
