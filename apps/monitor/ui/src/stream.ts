import { useEffect, useState } from 'preact/hooks';
import { type Query, readSteps, toQueryString } from './api.js';

interface Streamed<Line> {
  readonly line?: Line;
  readonly done?: boolean;
  readonly error?: Error;
}

/** The latest line of a reply that comes in steps. The server stops when the component goes. */
export function useSteps<Line>(path: string, query: Query): Streamed<Line> {
  const address = path + toQueryString(query);
  const [state, setState] = useState<Streamed<Line> & { address?: string }>({});
  useEffect(() => {
    const stopper = new AbortController();
    const update = (change: Streamed<Line>): void => {
      if (!stopper.signal.aborted)
        setState((before) => ({ ...(before.address === address && before), ...change, address }));
    };
    readSteps<Line>(address, stopper.signal, (line) => update({ line })).then(
      () => update({ done: true }),
      (error: Error) => update({ error }),
    );
    return () => stopper.abort();
  }, [address]);
  return state.address === address ? state : {};
}
