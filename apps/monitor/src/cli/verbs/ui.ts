import { withConnection } from '../../config/connection.js';
import { openLog } from '../../runtime/log.js';
import { createMetrics, serve } from '../../runtime/serve.js';
import { trapSignals, whenAborted } from '../../runtime/signals.js';
import { type CommonFlags, type ServerFlags, UsageError } from '../flags.js';

export function ui(flags: CommonFlags & ServerFlags): Promise<void> {
  if (flags.queue) throw new UsageError('The dashboard shows every queue, so ui does not take --queue');
  return withConnection(flags, async (connection) => {
    const { stop } = trapSignals();
    // A wrong URL or password is told now, and not left to look like an outage.
    await connection.inspector.queues();
    const server = await serve({
      flags: { ...flags, ui: true },
      connection,
      metrics: createMetrics(connection),
    });
    server.announce(await openLog(flags));
    await whenAborted(stop);
    await server.close();
  });
}
