/*
 * Rescues a handler that was suspended while it awaited something other than a step.
 *
 * A run is suspended when one step waits and none is at work. Whether the handler awaits that step cannot be seen: the
 * step may have lost a race, and the handler may have gone on to a query of its own. That shows only later, when the
 * suspended handler takes another step or ends. The command is then woken with a notification that names the place,
 * and every later run gives the handler time at that place before it suspends.
 */
import { clearTimeout, setTimeout } from 'node:timers';
import { afterPromiseCallbacks } from '../after-promise-callbacks.js';
import { warn } from '../bus/events.js';
import { messageOf } from '../errors.js';
import type { StepScope } from './step-outcome.js';

/** No topic of a user's can be this one, because theirs are escaped. */
const TOPIC = '@went-on';
/** It ends as soon as the handler goes on, so it matters only where a handler no longer does. */
const PATIENCE_MS = 60_000;

export class OutsideWaits {
  readonly #scope: StepScope;
  /** Where the handler of an earlier run went on by itself. */
  #knownPlaces: Set<string> | undefined;
  /** Where the handler stands still. Undefined once it has moved. */
  #place: string | undefined;
  #run: 'going' | 'unwinding' | 'suspended' = 'going';
  #endPatience: (() => void) | undefined;

  constructor(scope: StepScope) {
    this.#scope = scope;
  }

  /** Call it before suspending, with a text that tells the places of a run apart. Returns what to wait for first. */
  beforeSuspending(place: string): Promise<void> | undefined {
    if (place === this.#place) return undefined;
    this.#place = place;
    // Each notification is a signal, so a journal without signals need not be read.
    return this.#scope.journal.signals > 0 ? this.#giveTimeIfKnown(place) : undefined;
  }

  async #giveTimeIfKnown(place: string): Promise<void> {
    this.#knownPlaces ??= new Set((await this.#scope.journal.readAll(`note/${TOPIC}/`)).map(([, known]) => known));
    if (place !== this.#place || !this.#knownPlaces.has(place)) return;
    await new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, PATIENCE_MS).unref();
      this.#endPatience = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }

  /** Middleware hears of a suspension at once, and a step that it takes in answer says nothing about the handler. */
  noteSuspended(): void {
    this.#run = 'unwinding';
    afterPromiseCallbacks(() => {
      this.#run = 'suspended';
    });
  }

  /** The handler has taken a step, or has ended. */
  noteMove(): void {
    const place = this.#place;
    if (place === undefined || this.#run === 'unwinding') return;
    this.#place = undefined;
    this.#endPatience?.();
    if (this.#run === 'suspended') this.#wake(place).catch((error) => this.#warn(messageOf(error)));
  }

  async #wake(place: string): Promise<void> {
    if (this.#knownPlaces?.has(place)) throw new Error(`it took more than ${PATIENCE_MS} ms`);
    const { host } = this.#scope;
    await host.wake({ queue: host.queue, id: host.id, name: host.name, topic: TOPIC, value: place });
  }

  #warn(reason: string): void {
    const { name, id } = this.#scope.host;
    warn(
      'KEELQ_AWAIT_OUTSIDE_STEP',
      `"${name}" (id ${id}) awaited something other than a step while a step waited, and cannot go on until that ` +
        `step ends: ${reason}. Put that work in step.run`,
    );
  }
}
