import type { OperatorAction } from '@keelq/core';
import { Command } from 'commander';
import { SOURCES } from '../operations/actions.js';
import { duration, oneOf, orNone, rate, wholeNumber, word, words } from './flags.js';
import { printProblem } from './terminal/output.js';

/** A verb takes its flags, then its arguments, and resolves with the exit status if that is not 0. */
type Verb = (flags: never, ...args: never[]) => Promise<number | undefined> | Promise<void>;

const LISTED_STATES = SOURCES.delete;
const EVENT_TYPES = ['succeeded', 'retrying', 'failed', 'cancelled'];
const SCHEDULE_ACTIONS = ['pause', 'resume', 'trigger', 'remove'];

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
    .option('--no-redact', "print values and errors without the config's redact")
    .option('--json', 'print JSON')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: (text) => printProblem(text.replace(/^error: /, '')) })
    .exitOverride();
  addWorkVerbs(program.commandsGroup('Work:'));
  addLookVerbs(program.commandsGroup('Look:'));
  addChangeVerbs(program.commandsGroup('Change:'));
  addRuleVerbs(program);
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

function addFilterFlags(command: Command): Command {
  return command
    .option('-n, --name <name>', 'only commands with this name', word)
    .option('-t, --tenant <tenant>', "only this tenant's commands", word)
    .option('-e, --error <group>', 'only commands with this error, as "keelq failures" prints it', word);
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
    .option('--ordering-key <key>', 'commands with the same key run one at a time, in order')
    .option('-t, --tenant <tenant>', 'tenants are served in turn', word)
    .option(
      '--max-attempts <number>',
      "runs before it fails for good (default: the definition's)",
      wholeNumber(1, 1e9),
    );
}

function addLookVerbs(program: Command): void {
  add(
    program,
    'status',
    'counts, rates and workers of each queue',
    ['status', 'status --watch --queue mail'],
    async () => (await import('./verbs/status.js')).status,
  ).option('-w, --watch', 'refresh every second');
  const list = add(
    program,
    'list',
    'list commands, a page at a time',
    ['list --state failed', 'list --name send-email --limit 200'],
    async () => (await import('./verbs/list.js')).list,
  )
    .option('-s, --state <state>', `one of ${LISTED_STATES.join(', ')} (default: all)`, oneOf(LISTED_STATES))
    .option('--limit <number>', 'commands on a page', wholeNumber(1, 1000), 50)
    .option('--cursor <cursor>', 'where the last page ended');
  addFilterFlags(list);
  add(
    program,
    'show <id>',
    "a command's payload, result, steps, attempts, log and error",
    ['show order-1042'],
    async () => (await import('./verbs/show.js')).show,
  );
  const addReport = (usage: string, summary: string, examples: string[]): Command => {
    const verb = usage.split(' ')[0] as keyof typeof import('./verbs/reports.js');
    return add(program, usage, summary, examples, async () => (await import('./verbs/reports.js'))[verb]);
  };
  addReport('search', 'find an id, or the names that hold some text', ['search email']).argument(
    '<text>',
    'an id, or part of a name',
    word,
  );
  addReport('failures', 'failed commands, grouped by error', ['failures --queue mail']);
  addReport('names', "each name's rate, failures and durations", ['names']);
  addReport('tenants', 'the busiest tenants, or one', ['tenants', 'tenants acme']).argument(
    '[tenant]',
    'default: the busiest',
    word,
  );
  add(
    program,
    'tail',
    "follow every worker's outcomes",
    ['tail', 'tail --type failed --queue mail'],
    async () => (await import('./verbs/tail.js')).tail,
  )
    .option('-n, --name <name>', 'only commands with this name', word)
    .option('--type <type>', `one of ${EVENT_TYPES.join(', ')} (default: all)`, oneOf(EVENT_TYPES));
  const examples = ['ui', 'ui --port 8080 --read-only'];
  addServerFlags(
    add(program, 'ui', 'serve the dashboard, with no worker', examples, async () => (await import('./verbs/ui.js')).ui),
  );
}

function addChangeVerbs(program: Command): void {
  const addAction = (verb: OperatorAction, summary: string): void => {
    const examples = [`${verb} order-1042`, `${verb} --name send-email`, `${verb} --all --queue mail`];
    const command = add(program, `${verb} [ids...]`, summary, examples, async () =>
      (await import('./verbs/actions.js')).verbFor(verb),
    );
    const states = SOURCES[verb];
    addFilterFlags(command).option('--all', `every ${states[0]} command`).option('-y, --yes', 'never ask first');
    if (verb === 'delete' || verb === 'cancel')
      command.option(
        '-s, --state <state>',
        `one of ${states.join(', ')} (default: ${states[0]}; with ids, any)`,
        oneOf(states),
      );
  };
  addAction('retry', 'run failed commands again, with fresh attempts');
  addAction('run-now', 'make delayed commands ready');
  addAction('delete', 'remove commands at once');
  addAction('cancel', 'end commands that have yet to run, and abort running ones');
  for (const [verb, summary] of [
    ['pause', 'stop workers from starting commands'],
    ['resume', 'let workers start commands again'],
  ] as const) {
    const load = async (): Promise<Verb> => (await import('./verbs/pause.js'))[verb];
    add(program, verb, summary, [verb, `${verb} mail`, `${verb} --tenant acme`], load)
      .argument('[queues...]', 'default: all', words)
      .option('-t, --tenant <tenant>', 'only this tenant', word);
  }
}

function addRuleVerbs(program: Command): void {
  const count = orNone(wholeNumber(1, 1e9));
  add(
    program,
    'limits',
    "show or change a queue's or a tenant's limits",
    [
      'limits',
      'limits --queue api --rate 100/1m',
      'limits --queue api --tenant acme --concurrency 5',
      'limits --queue api --reset',
    ],
    async () => (await import('./verbs/limits.js')).limits,
  )
    .option('-t, --tenant <tenant>', "this tenant's own limits", word)
    .option('--concurrency <number>', 'commands at once over all workers, or none', count)
    .option('--rate <max/time>', 'starts in a span of time, such as 10/1s, or none', orNone(rate))
    .option('--tenant-concurrency <number>', 'as --concurrency, for each tenant', count)
    .option('--tenant-rate <max/time>', 'as --rate, for each tenant', orNone(rate))
    .option('--reset', 'go back to the declared limits');
  add(
    program,
    'schedules',
    'list schedules, or pause, resume, trigger or remove one',
    ['schedules', 'schedules trigger nightly-report'],
    async () => (await import('./verbs/schedules.js')).schedules,
  )
    .argument('[action]', `one of ${SCHEDULE_ACTIONS.join(', ')}`, oneOf(SCHEDULE_ACTIONS))
    .argument('[name]', "the schedule's name", word)
    .option('-n, --name <name>', 'list only the schedule with this name', word)
    .option('--limit <number>', 'schedules on a page', wholeNumber(1, 500), 50)
    .option('--cursor <cursor>', 'where the last page ended')
    .option('-y, --yes', 'never ask first');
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
