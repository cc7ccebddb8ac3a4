import type { PayloadCodec } from '../codec/payload.js';
import type { Dispatcher } from '../dispatch/dispatcher.js';
import { invalidOption } from '../limits.js';
import type { BusConfig } from './config.js';

/** What workers and the bus's own features need of a bus, and users do not see. */
export interface BusInternals {
  readonly config: BusConfig;
  readonly dispatcher: Dispatcher;
}

/** A registered symbol, so that a worker from another copy of this package finds it. */
export const INTERNALS = Symbol.for('keelq.bus');

export function internalsOf(bus: object): BusInternals {
  const internals = (bus as { [INTERNALS]?: BusInternals } | undefined)?.[INTERNALS];
  if (!internals) throw invalidOption('bus', 'what createCommandBus returns', bus);
  return internals;
}

/** For code that moves a bus's values between processes. */
export function codecOf(bus: object): PayloadCodec {
  return internalsOf(bus).config.codec;
}
