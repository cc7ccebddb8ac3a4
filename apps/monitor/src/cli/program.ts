import { Command } from 'commander';
import { duration, oneOf, wholeNumber, word, words } from './flags.js';
import { printProblem } from './terminal/output.js';

/** A verb takes its flags, then its arguments, and resolves with the exit status if that is not 0. */
type Verb = (flags: never, ...args: never[]) => Promise<number | undefined> | Promise<void>;

const LISTED_STATES = ['pending', 'ready', 'running', 'delayed', 'blocked', 'failed'];

export function createProgram(version: string): Command {
  const program = new Command('keelq')
    .description('Works off, inspects and repairs keelq queues')
    .version(version)
    .option('--url <url>', "the Redis server (default: the config's, else $REDIS_URL)")
    .option('--tls-ca <file>', 'trust the certificates in this PEM file, for a rediss:// server')
    .option('--tls-servername <name>', "the name in the server's certificate (default: the URL's host)", word)
    .option('--tls-insecure', 'accept any certificate from the server, as Heroku requires')
    .option('--prefix <prefix>', 'the prefix of the keys (default: the config\'s, else "command")', word)
    .option('-q, --queue <name>', 'only this queue; may be repeated', words)
    .option('-c, --config <file>', 'the config file (default: keelq.config.ts, .js or .mjs)')
    .option('--no-config', 'do not load a config file')
    .option('--json', 'print JSON')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: (text) => printProblem(text.replace(/^error: /, '')) })
    .exitOverride();
  addWorkVerbs(program.commandsGroup('Work:'));
  addLookVerbs(program.commandsGroup('Look:'));
  addChangeVerbs(program.commandsGroup('Change:'));
  addSetUpVerbs(program.commandsGroup('Set up:'));
  return program.helpCommand(true);
}

/** A verb's modules load only when it runs, so that a quick one starts quickly. */
function add(program: Command, usage: string, summary: string, examples: string[], load: () => Promise<Verb>): Command {
  const command = program.command(usage).description(summary);
  command.addHelpText('after', `\nExamples:\n${examples.map((example) => `  keelq ${example}`).join('\n')}`);
  return command.action(async () => {
    const verb = await load();
    process.exitCode = (await verb(command.optsWithGlobals() as never, ...(command.processedArgs as never[]))) ?? 0;
  });
}

function addServerFlags(command: Command): Command {
  return command
    .option('--port <number>', 'the HTTP port; 0 picks a free one (default: 7420)', wholeNumber(0, 65_535))
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1)')
    .option('--read-only', 'the dashboard can look but not change');
}

function addWorkVerbs(program: Command): void {
  const monitor = add(
    program,
    'monitor',
    'work off the queues until SIGINT or SIGTERM',
    ['monitor --ui', 'monitor --processes 4 --metrics --host 0.0.0.0', 'monitor --isolate --queue video'],
    async () => (await import('./verbs/monitor.js')).monitor,
  )
    .option('--concurrency <number>', 'commands at once in each worker', wholeNumber(1, 100_000))
    .option('--processes <number>', 'supervise this many worker processes', wholeNumber(1, 256))
    .option('--isolate', 'run each command alone in a child process, five at a time')
    .option('--no-migrate', 'do not take over commands in the old layout')
    .option('--ui', 'serve the dashboard, /healthz and /metrics')
    .option('--metrics', 'serve /healthz and /metrics alone');
  addServerFlags(monitor);
  add(
    program,
    'handle [id]',
    'run one pending command here, or the next one',
    ['handle', 'handle order-1042'],
    async () => (await import('./verbs/handle.js')).handleOne,
  );
  add(
    program,
    'dispatch [name] [json]',
    'store one command, or many from JSON Lines',
    [
      `dispatch send-email '{"to":"ada@example.com"}'`,
      'dispatch send-email --file payloads.jsonl',
      'dispatch < commands.jsonl',
    ],
    async () => (await import('./verbs/dispatch.js')).dispatch,
  )
    .option('-f, --file <file>', 'JSON Lines: payloads if a name is given, else {"name", "payload"}; - is stdin')
    .option('--no-payload', 'dispatch the name with no payload')
    .option('--id <id>', 'the id of a single command (default: generated)')
    .option('--delay <time>', 'wait this long first, such as 30s or 2h', duration)
    .option('--priority <number>', 'higher runs first (default: 0)', wholeNumber(-(2 ** 21), 2 ** 21))
    .option('--ordering-key <key>', 'commands with the same key run one at a time, in order');
}

function addLookVerbs(program: Command): void {
  add(
    program,
    'status',
    'counts, rates and workers of each queue',
    ['status', 'status --watch --queue mail'],
    async () => (await import('./verbs/status.js')).status,
  ).option('-w, --watch', 'refresh every second');
  add(
    program,
    'list',
    'list commands, a page at a time',
    ['list --state failed', 'list --name send-email --limit 200'],
    async () => (await import('./verbs/list.js')).list,
  )
    .option('-s, --state <state>', `one of ${LISTED_STATES.join(', ')} (default: all)`, oneOf(LISTED_STATES))
    .option('-n, --name <name>', 'only commands with this name', word)
    .option('--limit <number>', 'commands on a page', wholeNumber(1, 1000), 50)
    .option('--cursor <cursor>', 'where the last page ended');
  add(
    program,
    'show <id>',
    "a command's payload, attempts, error and stack",
    ['show order-1042'],
    async () => (await import('./verbs/show.js')).show,
  );
  add(
    program,
    'schedules',
    'the schedules of live workers, and their next runs',
    ['schedules'],
    async () => (await import('./verbs/schedules.js')).schedules,
  );
  const examples = ['ui', 'ui --port 8080 --read-only'];
  addServerFlags(
    add(program, 'ui', 'serve the dashboard, with no worker', examples, async () => (await import('./verbs/ui.js')).ui),
  );
}

function addChangeVerbs(program: Command): void {
  const addAction = (verb: 'retry' | 'delete' | 'cancel', summary: string, which: string): Command =>
    add(
      program,
      `${verb} [ids...]`,
      summary,
      [`${verb} order-1042`, `${verb} --name send-email`, `${verb} --all --queue mail`],
      async () => (await import('./verbs/actions.js')).actions[verb],
    )
      .option('-n, --name <name>', `every ${which} command with this name`, word)
      .option('--all', `every ${which} command`)
      .option('-y, --yes', 'never ask first');
  addAction('retry', 'run failed commands again, with fresh attempts', 'failed');
  addAction('delete', 'remove commands at once', 'failed').option(
    '-s, --state <state>',
    'what --name and --all apply to: failed or pending (default: failed)',
    oneOf(['failed', 'pending']),
  );
  addAction('cancel', 'remove waiting commands, and abort running ones', 'pending');
  for (const [verb, summary] of [
    ['pause', 'stop workers from starting commands'],
    ['resume', 'let workers start commands again'],
  ] as const) {
    const load = async (): Promise<Verb> => (await import('./verbs/pause.js'))[verb];
    add(program, verb, summary, [verb, `${verb} mail`], load).argument('[queues...]', 'default: all', words);
  }
}

function addSetUpVerbs(program: Command): void {
  add(program, 'init', 'write a starter config', ['init'], async () => (await import('./verbs/init.js')).init);
  add(
    program,
    'doctor',
    'check the server, and say how to fix what is wrong',
    ['doctor --url redis://localhost:6379'],
    async () => (await import('./verbs/doctor.js')).doctor,
  );
  add(
    program,
    'migrate',
    'take over commands in the old layout, or a BullMQ or Bull queue',
    ['migrate --dry-run', 'migrate --from bullmq --source emails --queue mail'],
    async () => (await import('./verbs/migrate.js')).migrate,
  )
    .option('--from <system>', 'keys, or bullmq (also for Bull)', oneOf(['keys', 'bullmq']), 'keys')
    .option('--source <name>', 'the BullMQ queue to move', word)
    .option('--bullmq-prefix <prefix>', 'the prefix of BullMQ\'s keys (default: "bull")', word)
    .option('--dry-run', 'count, and change nothing');
}
