/*
 * The migrator's Lua, from the files in `lua/`.
 *
 * Those in `target/` run on a queue of keelq. They are assembled as redis-repo's own are, and change the queue only
 * through its modules. What several of them share is in `parts/`, and is put before their text. A dry run may call
 * only those marked `READ_ONLY`, since calling any other upgrades a queue of format 1.
 *
 * Those in `sources/` know nothing of keelq and are sent as they are, because on a cluster their keys lie in other
 * slots than any queue's.
 */
import { LIMITS } from '@keelq/core/storage';
import { type AssembledScript, type LuaConstants, Script } from '@keelq/redis-repo/layout';
import { defineRepeatableScript } from '@keelq/resilient-client/bare';
import { LUA_FILES } from './files.generated.js';

/** How long a copy stays known while its source may still exist, and after that is gone. */
const CONSTANTS = { MARK_HELD_MS: LIMITS.delayMs, MARK_RELEASED_MS: 3_600_000 };

/** For a script that writes nothing, and reads only what an upgrade leaves as it is, such as the records and the marks. */
const READ_ONLY = { ACCEPTS_OLDER_FORMAT: true };

function textOf(path: string): string {
  const text = LUA_FILES[path];
  if (text === undefined) throw new Error(`There is no Lua file ${path}`);
  return text;
}

class TargetScript extends Script {
  readonly #paths: readonly string[];

  constructor(name: string, parts: readonly string[] = [], ownConstants: LuaConstants = {}) {
    const paths = [...parts.map((part) => `parts/${part}.lua`), `target/${name}.lua`];
    super({ path: 'joined', text: paths.map(textOf).join('\n') }, { ...CONSTANTS, ...ownConstants });
    this.#paths = paths;
  }

  /** The assembler saw one text, so its lines are traced back here to the files that were joined. */
  protected override assemble(unabridged: boolean): AssembledScript {
    const whole = super.assemble(unabridged);
    const lines = this.#paths.flatMap((path) =>
      textOf(path)
        .split('\n')
        .map((_, index) => `migrator/lua/${path}:${index + 1}`),
    );
    const origins = whole.origins.map((origin) => lines[Number(/^joined:(\d+)$/.exec(origin)?.[1]) - 1] ?? origin);
    return { ...whole, origins };
  }
}

export const MOVE_KEYS: Script = new TargetScript('moveKeys', ['landing', 'arrivals']);
export const MOVE_FIELDS: Script = new TargetScript('moveFields', ['landing', 'arrivals', 'placed']);
export const FIND_PLACED: Script = new TargetScript('findPlaced', ['placed']);
export const COPY: Script = new TargetScript('copy', ['landing', 'arrivals']);
export const RELEASE: Script = new TargetScript('release');
export const PREVIEW: Script = new TargetScript('preview', ['arrivals'], READ_ONLY);
export const CLOCK: Script = new TargetScript('clock', [], READ_ONLY);
export const DELETE_FAILED: Script = new TargetScript('deleteFailed');
export const IS_MIGRATED: Script = new TargetScript('isMigrated');
export const RECORD_PASS: Script = new TargetScript('recordPass');

export const READ_KEYS = defineRepeatableScript(textOf('sources/readKeys.lua'));
export const DELETE_KEYS = defineRepeatableScript(textOf('sources/deleteKeys.lua'));
export const DELETE_FIELDS = defineRepeatableScript(textOf('sources/deleteFields.lua'));
export const READ_JOBS = defineRepeatableScript(textOf('sources/readJobs.lua'));
export const REMOVE_JOBS = defineRepeatableScript(textOf('sources/removeJobs.lua'));
