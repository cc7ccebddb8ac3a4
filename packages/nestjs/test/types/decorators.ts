import { type BatchItem, defineCommand, type HandlerContext } from '@keelq/core';
import { Handles, HandlesBatch } from '@keelq/nestjs';

const Count = defineCommand<{ text: string }>('count').returning<number>();

export class Counter {
  readonly lost: string[] = [];

  @Handles(Count, {
    onFailed(this: Counter, { text }) {
      this.lost.push(text);
    },
  })
  async right({ text }: { text: string }, _context: HandlerContext): Promise<number> {
    return text.length;
  }

  // @ts-expect-error The payload has no such field.
  @Handles(Count)
  wrongPayload({ words }: { words: string[] }): number {
    return words.length;
  }

  // @ts-expect-error The result is a number.
  @Handles(Count)
  wrongResult(): string {
    return '';
  }

  @HandlesBatch(Count, { maxSize: 2 })
  batch(_items: BatchItem<{ text: string }, number>[]): void {}

  // @ts-expect-error A batch is a list of items.
  @HandlesBatch(Count, { maxSize: 2 })
  wrongBatch(_payload: { text: string }): void {}
}
