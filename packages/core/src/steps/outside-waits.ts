/*
 * Rescues a handler that was suspended while it awaited something other than a step.
 *
 * A run is suspended when one step waits and none is at work. If another step has just ended, it cannot be seen whether
 * the handler still awaits the first: that may have lost a race, and the handler may have gone on to a query of its own.
 * It shows only later, when the suspended handler takes another step or ends. The command is then woken with a
 * notification that says where that was and how long it took, and later runs give the handler time there.
 *
 * A handler that has taken a step since it last heard of one is taken to await that step. Otherwise a plain promise
 * could win a race against a step, and the next start, which has no record of that, could take the other branch.
 */
import { clearTimeout, setTimeout } from 'node:timers';
import { afterPromiseCallbacks } from '../after-promise-callbacks.js';
import { warn } from '../bus/events.js';
import { messageOf } from '../errors.js';
import type { StepScope } from './step-outcome.js';
import { parseEntry } from './step-record.js';

/** No topic of a user's can be this one, because theirs are escaped. */
const TOPIC = '@went-on';
/** A run hears of nothing while it gives its handler time, so that is kept in proportion to what the handler has needed. */
const PATIENCE = { leastMs: 200, factor: 3 };
/** A handler that needs more than this is not woken. */
const MOST = { ms: 20_000, wakes: 3 };

/** One time that a suspended handler went on by itself. It is the value of the notification that wakes it. */
interface Sighting {
  /** How many steps the handler had taken, and how many of those were open. A later run knows the place by that. */
  readonly place: string;
  readonly tookMs: number;
}

export class OutsideWaits {
  readonly #scope: StepScope;
  /** What earlier runs have seen. */
  #sightings: Sighting[] | undefined;
  /** Where the handler stands still, and since when. Undefined once it has moved. */
  #halt: { readonly place: string; readonly since: number } | undefined;
  #run: 'going' | 'unwinding' | 'suspended' = 'going';
  /** Whether the handler has heard of a step since it last took one. Only then can it await something else. */
  #heardLast = false;
  #endPatience: (() => void) | undefined;

  constructor(scope: StepScope) {
    this.#scope = scope;
  }

  /** The handler has heard how a step ended. */
  noteTold(): void {
    this.#heardLast = true;
  }

  /** The handler has taken a step, or has ended. */
  noteMove(): void {
    if (this.#run === 'unwinding') return;
    const halt = this.#halt;
    this.#halt = undefined;
    this.#heardLast = false;
    this.#endPatience?.();
    if (!halt || this.#run !== 'suspended') return;
    const tookMs = Math.ceil(performance.now() - halt.since);
    this.#wake({ place: halt.place, tookMs }).catch((error) => this.#warn(messageOf(error)));
  }

  /** Returns what the run must wait for before it may be suspended at this place, if anything. */
  beforeSuspending(place: string): Promise<void> | undefined {
    if (!this.#heardLast || place === this.#halt?.place) return undefined;
    this.#halt = { place, since: performance.now() };
    // Each notification is a signal, so a journal without signals need not be read.
    return this.#scope.journal.signals > 0 ? this.#giveTime(place) : undefined;
  }

  /** Middleware hears of a suspension at once, and a step that it takes in answer says nothing about the handler. */
  noteSuspended(): void {
    this.#run = 'unwinding';
    afterPromiseCallbacks(() => {
      this.#run = 'suspended';
    });
  }

  async #giveTime(place: string): Promise<void> {
    this.#sightings ??= (await this.#scope.journal.readAll(`note/${TOPIC}/`)).map(([key, text]) =>
      parseEntry<Sighting>(key, text),
    );
    const latest = this.#seenAt(place).at(-1);
    if (!latest || place !== this.#halt?.place) return;
    await new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, PATIENCE.leastMs + PATIENCE.factor * latest.tookMs).unref();
      this.#endPatience = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }

  #seenAt(place: string): Sighting[] {
    return this.#sightings?.filter((sighting) => sighting.place === place) ?? [];
  }

  async #wake(sighting: Sighting): Promise<void> {
    if (sighting.tookMs > MOST.ms) throw new Error(`that took more than ${MOST.ms} ms`);
    if (this.#seenAt(sighting.place).length >= MOST.wakes) throw new Error('that took longer on each start');
    const { host } = this.#scope;
    const { queue, id, name } = host;
    await host.wake({ queue, id, name, topic: TOPIC, value: JSON.stringify(sighting) });
  }

  #warn(reason: string): void {
    const { name, id } = this.#scope.host;
    warn(
      'KEELQ_AWAIT_OUTSIDE_STEP',
      `"${name}" (id ${id}) awaited something other than a step while a step waited, and may not go on until that ` +
        `step ends: ${reason}. Put that work in step.run`,
    );
  }
}
