/** The durable steps of a handler. */
export interface Steps {
  run<Value>(name: string, work: () => Value | PromiseLike<Value>): Promise<Value>;
}
