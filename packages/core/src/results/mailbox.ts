/**
 * Carries messages from callbacks to one reader that awaits them. A loop over `Promise.race` would do the same, but
 * leaves a reaction on every promise that stays pending, and so grows for as long as the loop runs.
 */
export class Mailbox<Message> {
  readonly #messages: Message[] = [];
  #failure: { readonly error: unknown } | undefined;
  #wake: (() => void) | undefined;
  #interrupt: ((error: unknown) => void) | undefined;

  get isEmpty(): boolean {
    return this.#messages.length === 0;
  }

  readonly put = (message: Message): void => {
    this.#messages.push(message);
    this.#wake?.();
  };

  /** Makes every later `take` reject, even if messages are left. The first error counts. */
  readonly fail = (error: unknown): void => {
    this.#failure ??= { error };
    this.#wake?.();
    this.#interrupt?.(error);
  };

  /** Lets the reader wait for something else, and still hear of a failure at once. */
  unlessFailed<Value>(work: Promise<Value>): Promise<Value> {
    return new Promise((resolve, reject) => {
      this.#interrupt = reject;
      if (this.#failure) reject(this.#failure.error);
      work.then(resolve, reject);
    });
  }

  async take(): Promise<Message> {
    while (this.isEmpty && !this.#failure) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    if (this.#failure) throw this.#failure.error;
    return this.#messages.shift() as Message;
  }
}
