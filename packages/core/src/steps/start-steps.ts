import type { BusConfig } from '../bus/config.js';
import type { Command } from '../command/definition.js';
import { checkKnown, checkName, checkTypes, invalidOption } from '../limits.js';
import { callStep } from './call-step.js';
import { readHeldKeys } from './held-keys.js';
import { runStep } from './run-step.js';
import { Sleepers } from './sleepers.js';
import type { StepHost } from './step-host.js';
import { StepJournal } from './step-journal.js';
import type { StepScope } from './step-outcome.js';
import { StepRunner } from './step-runner.js';
import type { CallManyOptions, CallOptions, Children, StepContext, Steps, WaitOptions } from './steps.js';
import { checkDuration, checkSleep, sleepStep, waitStep } from './wait-steps.js';

export interface RunningSteps {
  readonly step: Steps;
  /** Whether the error comes from a step's recorded failure, which every further attempt would only meet again. */
  isFinal(error: unknown): boolean;
  /** The journal's keys to erase when the command fails for good with this error. */
  keysToErase(error: unknown): readonly string[];
}

/** What lies behind a `context.step`, for a handler that runs in another process. */
export interface StepsBehind {
  readonly host: StepHost;
  readonly heldKeys: StepScope['heldKeys'];
  /** What that process has said about the error that its handler is about to end with. */
  failure?: { readonly final: boolean; readonly erase: readonly string[] };
}

/** A registered symbol, so that another copy of this package finds it. */
const BEHIND = Symbol.for('keelq.steps');

export function behind(step: Steps): StepsBehind {
  return (step as Steps & { [BEHIND]: StepsBehind })[BEHIND];
}

/** A worker calls this when a handler first reads `context.step`. Nothing is read until it takes a step. */
export function startSteps(host: StepHost, bus: BusConfig, heldKeys = () => readHeldKeys(bus, host)): RunningSteps {
  let runner: StepRunner | undefined;
  const take: StepRunner['take'] = (kind, name, check, act) => {
    runner ??= new StepRunner({ host, bus, journal: new StepJournal(host), sleepers: new Sleepers(host), heldKeys });
    return runner.take(kind, name, check, act);
  };
  const elsewhere: StepsBehind = { host, heldKeys };
  return {
    step: Object.defineProperty(stepsOver(take), BEHIND, { value: elsewhere }),
    isFinal: (error) => elsewhere.failure?.final ?? runner?.isFinal(error) ?? false,
    keysToErase: (error) => elsewhere.failure?.erase ?? runner?.keysToErase(error) ?? [],
  };
}

function stepsOver(take: StepRunner['take']): Steps {
  return {
    run(name: string, work: (context: StepContext) => unknown) {
      const check = (): void => {
        if (typeof work !== 'function') throw invalidOption(`The work of step "${name}"`, 'a function', work);
      };
      return take<never>('run', name, check, (scope, step) => runStep(scope, step, work));
    },
    sleep(name: string, duration: number | Date) {
      const check = (): void => checkSleep(duration);
      return take<void>('sleep', name, check, (scope, step) => sleepStep(scope, step, duration));
    },
    waitFor(name: string, options: WaitOptions = {}) {
      const check = (): void => checkWait(options);
      return take<never>('waitFor', name, check, (scope, step) =>
        waitStep(scope, step, options.topic ?? name, options.timeoutMs),
      );
    },
    call(name: string, command: Command, options?: CallOptions) {
      const call = { children: [command], options, settled: false };
      // The command and its options are checked as the child is prepared.
      const check = (): void => undefined;
      return take<never>('call', name, check, (scope, step) => callStep(scope, step, call));
    },
    callMany(name: string, children: Children, given: CallManyOptions = {}) {
      const check = (): void => checkCallMany(name, children, given);
      return take<never>('callMany', name, check, (scope, step) => {
        const { settled = false, ...shared } = given;
        const options = Object.keys(shared).length > 0 ? shared : undefined;
        return callStep(scope, step, { children, options, settled });
      });
    },
  };
}

function checkWait(options: WaitOptions): void {
  checkKnown('waitFor', options, ['timeoutMs', 'topic']);
  if (options.timeoutMs !== undefined) checkDuration('timeoutMs', options.timeoutMs);
  if (options.topic !== undefined) checkName('topic', options.topic);
}

function checkCallMany(name: string, children: Children, options: CallManyOptions): void {
  const isList =
    typeof children === 'object' && [Symbol.iterator, Symbol.asyncIterator].some((key) => key in Object(children));
  if (!isList) throw invalidOption(`The children of step "${name}"`, 'a list or another iterable', children);
  if (typeof options !== 'object' || options === null)
    throw invalidOption('The options of callMany', 'an object', options);
  const { id } = options as CallOptions;
  if (id !== undefined) throw invalidOption('id', 'given per child, as { command, options }', id);
  checkTypes('boolean', { settled: options.settled });
}
