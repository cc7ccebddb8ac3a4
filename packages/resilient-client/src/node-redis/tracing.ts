import { channel } from 'node:diagnostics_channel';
import { CHANNELS } from '@redis/client';
import { native } from './members.js';

const TRACES = ['start', 'end', 'asyncStart', 'asyncEnd', 'error']
  .map((event) => channel(`tracing:${CHANNELS.TRACE_COMMAND}:${event}`))
  .concat(channel(CHANNELS.COMMAND_REPLY));

/**
 * Whether anyone watches node-redis' commands: through its diagnostics channels or, as OpenTelemetry's
 * instrumentation does, by wrapping `sendCommand`. Either can begin at any time, so this is asked for each call.
 */
export function isTraced(): boolean {
  return '__wrapped' in native.sendCommand || TRACES.some((trace) => trace.hasSubscribers);
}
