import { defineRepeatableScript, type RepeatableScript } from '@keelq/resilient-client/bare';
import type { QueueKeys } from '../format/keys.js';
import { type AssembledScript, type AssemblyOptions, assemble, type LuaConstants } from './assemble.js';
import { type LuaFile, luaFile } from './link.js';

/**
 * A script of a queue. Each is safe to repeat: it carries a write token, or running it twice does what running it once
 * does. It is assembled on first use, since most processes use only a few.
 */
export class Script {
  readonly #main: LuaFile;
  readonly #options: AssemblyOptions;
  readonly #keys = new WeakMap<QueueKeys, readonly string[]>();
  #assembled: AssembledScript | undefined;
  #repeatable: RepeatableScript | undefined;

  /** `main` is the name of a file in `lua/scripts`, or a file of another package. See `AssemblyOptions` for the rest. */
  constructor(main: string | LuaFile, constants?: LuaConstants, { eager }: Pick<AssemblyOptions, 'eager'> = {}) {
    this.#main = typeof main === 'string' ? luaFile(`scripts/${main}.lua`) : main;
    this.#options = { constants, eager };
  }

  get assembled(): AssembledScript {
    this.#assembled ??= this.assemble(false);
    return this.#assembled;
  }

  /** With its modules whole, for a linter. */
  get unabridged(): AssembledScript {
    return this.assemble(true);
  }

  protected assemble(whole: boolean): AssembledScript {
    return assemble(this.#main, { ...this.#options, whole });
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
