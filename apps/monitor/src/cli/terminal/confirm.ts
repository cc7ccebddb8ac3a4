import { createInterface } from 'node:readline';

/** Returns only if the operator agrees. Ctrl-C and the end of input mean no. */
export async function confirm(question: string): Promise<void> {
  if (!process.stdin.isTTY) throw new Error(`${question} There is no terminal to ask on, so pass --yes`);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>((resolve) => {
    terminal.once('close', () => resolve('')).question(`${question} [y/N] `, resolve);
  });
  terminal.close();
  if (!/^\s*y(es)?\s*$/i.test(answer)) throw new Error('Nothing was changed');
}
