import { createRequire } from 'node:module';
import { CommanderError } from 'commander';
import { exit } from './cli/exit.js';
import { createProgram } from './cli/program.js';
import { onWarning, printCrashesSafely } from './cli/terminal/node-reports.js';
import { printProblem, printWarning } from './cli/terminal/output.js';

const USAGE_STATUS = 2;

async function run(): Promise<number> {
  try {
    await createProgram(createRequire(import.meta.url)('../package.json').version).parseAsync();
    return Number(process.exitCode ?? 0);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : USAGE_STATUS;
    printProblem(error);
    // By name, since the bundled and the unbundled verbs each have the class.
    return error instanceof Error && error.name === 'UsageError' ? USAGE_STATUS : 1;
  }
}

printCrashesSafely();
onWarning(({ message }) => printWarning(message));
// A reader that leaves early, as `head` does, must not interrupt the work.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}
await exit(await run());
