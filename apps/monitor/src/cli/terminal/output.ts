import { messageOf } from '@keelq/core/storage';
import type { CommonFlags } from '../flags.js';
import { printable, printableJson } from './text.js';

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** A verb's answer: one line of JSON under `--json`, else text for people. */
export function printResult<Result>({ json }: CommonFlags, result: Result, render: (result: Result) => string): void {
  print(json ? printableJson(JSON.stringify(result)) : render(result));
}

/** Always one line. */
export function printProblem(problem: unknown): void {
  const lines = messageOf(problem)
    .split('\n')
    .map((line) => line.trim());
  process.stderr.write(`keelq: ${printable(lines.filter(Boolean).join(' '))}\n`);
}

export function printWarning(message: string): void {
  printProblem(`warning: ${message}`);
}
