import { defineRepeatableScript, type RepeatableScript } from '@keelq/resilient-client/bare';
import type { QueueKeys } from '../format/keys.js';
import { type AssembledScript, assemble, type LuaConstants, type LuaFile, luaFile } from './assemble.js';

/**
 * A script of a queue. Each is safe to repeat: it carries a write token, or running it twice does what running it once
 * does. It is assembled on first use, since most processes use only a few.
 */
export class Script {
  readonly #main: LuaFile;
  readonly #constants: LuaConstants | undefined;
  readonly #keys = new WeakMap<QueueKeys, readonly string[]>();
  #assembled: AssembledScript | undefined;
  #repeatable: RepeatableScript | undefined;

  /** `main` is the name of a file in `lua/scripts`, or a file of another package. */
  constructor(main: string | LuaFile, constants?: LuaConstants) {
    this.#main = typeof main === 'string' ? luaFile(`scripts/${main}.lua`) : main;
    this.#constants = constants;
  }

  get assembled(): AssembledScript {
    this.#assembled ??= assemble(this.#main, this.#constants);
    return this.#assembled;
  }

  get repeatable(): RepeatableScript {
    this.#repeatable ??= defineRepeatableScript(this.assembled.source);
    return this.#repeatable;
  }

  keysIn(keys: QueueKeys): readonly string[] {
    let used = this.#keys.get(keys);
    if (!used) {
      used = this.assembled.keys.map((name) => keys[name]);
      this.#keys.set(keys, used);
    }
    return used;
  }

  /** Adds the file and line of the source to an error that the script raised. */
  locate(error: unknown): unknown {
    const line = error instanceof Error ? /user_script:(\d+)/.exec(error.message)?.[1] : undefined;
    const origin = this.assembled.origins[Number(line) - 1];
    if (origin) (error as Error).message += ` (${origin})`;
    return error;
  }
}
