import { timed } from '../process/clock.js';
import { addInLists } from './items.js';
import { type QueueParams, Rig } from './rig.js';
import { openServerInfo } from './server-info.js';
import { perSecond, type Session, withCallers } from './workload.js';

export interface DrainParams extends QueueParams {
  /** Set when the filling is reported too: it then has to fit the sample's time as well. Default: lists. */
  readonly dispatch?: 'lists' | 'callers';
}

const CALLERS = 100;

/**
 * Fills a paused queue, then times from resuming it until the last command is settled. Timing from the first handler
 * call would leave out the first claim, which with large payloads is much of the work.
 */
export async function open(params: DrainParams): Promise<Session> {
  const rig = await Rig.open(params);
  const { producer, consumer, ledger } = rig;
  const server = params.keeps ? await openServerInfo(params.place.url) : undefined;

  const session = rig.session(async (size) => {
    const items = rig.items(size);
    const bytesBefore = (await server?.memoryBytes()) ?? 0;
    const dispatchMs = await timed(() =>
      params.dispatch === 'callers'
        ? withCallers(CALLERS, items, producer.add)
        : addInLists(producer, items, params.shape),
    );
    const settled = ledger.untilSettled(size);
    const resumedAt = await consumer.resume();
    const drainMs = (await settled) - resumedAt;
    const kept = server && { keptBytes: Math.max(0, (await server.memoryBytes()) - bytesBefore) / size };
    const readings = { rate: perSecond(size, drainMs), dispatchRate: perSecond(size, dispatchMs), ...kept };
    return { spanMs: params.dispatch ? Math.max(drainMs, dispatchMs) : drainMs, readings };
  });

  return { sample: session.sample, close: () => session.close().then(() => server?.close()) };
}
