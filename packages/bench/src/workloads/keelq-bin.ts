import { type Child, startNode } from '@keelq/testkit';

const BIN = new URL('../bin/keelq.js', import.meta.resolve('@keelq/monitor'));

const TOKEN = 'a-token-for-the-benchmark-alone';

/** With extra certificates, Node reads its whole certificate store before it runs any program. */
export const WITHOUT_EXTRA_CERTIFICATES = { NODE_EXTRA_CA_CERTS: '' };

/** Starts the `keelq` command as a user would. */
export function startKeelq(url: string, args: readonly string[]): Child {
  return startNode(BIN, {
    args: [...args, '--url', url, '--json'],
    env: { ...WITHOUT_EXTRA_CERTIFICATES, KEELQ_TOKEN: TOKEN },
  });
}

export async function outputOf(child: Child): Promise<string> {
  const { code } = await child.exited;
  if (code !== 0) throw new Error(`The process ended with status ${code}: ${child.stderr.trim()}`);
  return child.stdout;
}

export async function stop(child: Child): Promise<void> {
  await child.kill();
  await outputOf(child);
}
