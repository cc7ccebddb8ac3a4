import type { Tick } from '../storage/schedules.js';
import type { NewCommand } from '../storage/writer.js';
import { debounceKeyOf, type Entry, isCancelling } from './entry.js';

/** The last command of a debounce key, and when the first of those that it replaced came. */
interface Burst {
  readonly entry: Entry;
  readonly startedAt: number;
}

/** The pending commands that decide what becomes of a later one: those of a debounce key, and a schedule's ticks. */
export class Successions {
  readonly #bursts = new Map<string, Burst>();
  readonly #ticks = new Map<string, Set<Entry>>();

  add(entry: Entry): void {
    const { tick } = entry.command;
    if (!tick || tick.overlap === 'allow') return;
    this.#ticks.set(tick.schedule, (this.#ticks.get(tick.schedule) ?? new Set<Entry>()).add(entry));
  }

  delete(entry: Entry): void {
    const key = debounceKeyOf(entry.command) ?? '';
    if (this.#bursts.get(key)?.entry === entry) this.#bursts.delete(key);
    const schedule = entry.command.tick?.schedule ?? '';
    const ticks = this.#ticks.get(schedule);
    ticks?.delete(entry);
    if (ticks?.size === 0) this.#ticks.delete(schedule);
  }

  /** The burst that a debounced command joins, by replacing its last command. */
  openBurst(command: NewCommand): Burst | undefined {
    const burst = this.#bursts.get(debounceKeyOf(command) ?? '');
    return burst?.entry.claim || burst?.entry.journal ? undefined : burst;
  }

  setBurst(burst: Burst): void {
    this.#bursts.set(debounceKeyOf(burst.entry.command) as string, burst);
  }

  /** Whether the commands of earlier ticks make this one a duplicate. */
  overlaps({ schedule, overlap }: Tick): boolean {
    if (overlap === 'allow') return false;
    const earlier = [...(this.#ticks.get(schedule) ?? [])];
    return earlier.some((entry) => (overlap === 'skip' ? !isCancelling(entry) : !entry.claim));
  }
}
