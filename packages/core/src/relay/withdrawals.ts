import type { UnconfirmedWrite } from '../dispatch/write-batcher.js';
import { LIMITS } from '../limits.js';
import type { CommandWriter, Write } from '../storage/writer.js';

/** Asks once for each write in doubt whether the queue took it. One that it did not take can no longer arrive. */
export function confirmer(
  writer: CommandWriter,
  queue: string,
): (doubt: UnconfirmedWrite) => Promise<Write | undefined> {
  const answers = new Map<string, Promise<Write | undefined>>();
  return ({ receipt }) => {
    const answer = answers.get(receipt) ?? writer.confirm(queue, receipt);
    answers.set(receipt, answer);
    return answer;
  };
}

/** A command that ran inline, although the queue may have taken a copy. */
export interface Withdrawal {
  readonly id: string;
  readonly doubt: UnconfirmedWrite;
}

/** Removes the copies that the queue did take. Each withdrawal leaves the list once it is done. */
export async function withdrawAll(writer: CommandWriter, queue: string, withdrawals: Withdrawal[]): Promise<void> {
  while (withdrawals.length > 0) {
    const confirm = confirmer(writer, queue);
    const page = withdrawals.slice(0, LIMITS.batchCount);
    await Promise.all(
      page.map(async ({ id, doubt }) => {
        const write = await confirm(doubt);
        if (write && !write.duplicates.includes(doubt.position)) await writer.withdraw(queue, id, write.at);
      }),
    );
    withdrawals.splice(0, page.length);
  }
}
