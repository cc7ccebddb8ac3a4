/** `n` tells one command from another. */
export interface Payload {
  readonly n: number;
}

const ABOUT_ONE_LINE = 100;

function email(): object {
  return { to: 'ada@example.com', template: 'welcome', userId: 48_213, locale: 'en-GB', urgent: false };
}

function text(bytes: number): object {
  return { body: 'The quick brown fox jumps over the lazy dog. '.repeat(bytes / 40).slice(0, bytes) };
}

function order(bytes: number): object {
  const lines = Array.from({ length: bytes / ABOUT_ONE_LINE }, (_, line) => ({
    sku: `SKU-${100_000 + line}`,
    title: `Article number ${line}`,
    quantity: 1 + (line % 7),
    price: (199 + line * 37) / 100,
    tags: ['new', `t${line % 50}`],
  }));
  return { customer: email(), lines };
}

const SHAPES = {
  small: email,
  '1kb-text': () => text(1000),
  '10kb-records': () => order(10_000),
  '1mb-text': () => text(1_000_000),
  '1mb-records': () => order(1_000_000),
};

export type Shape = keyof typeof SHAPES;

/** Makes plain JSON values, which every contender can carry. The small one is about 100 bytes. */
export function payloadMaker(shape: Shape = 'small'): (n: number) => Payload {
  const fields = SHAPES[shape]();
  return (n) => ({ n, ...fields });
}
