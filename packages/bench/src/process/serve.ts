export interface Reply {
  readonly answer?: unknown;
  readonly error?: string;
}

/** Answers the requests of a parent's `Channel`, and ends the process when the parent lets go or dies. */
export function serve<Request>(answerTo: (request: Request) => Promise<unknown>): void {
  process.on('message', async (request: Request) => {
    const reply: Reply = await answerTo(request).then(
      (answer) => ({ answer }),
      (error) => ({ error: error?.message || String(error) }),
    );
    // The parent may have let go meanwhile, because another contender failed.
    process.send?.(reply, (error: Error | null) => error && process.exit());
  });
  process.on('disconnect', () => process.exit());
}
