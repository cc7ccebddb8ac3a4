import { defineRepeatableScript, type RepeatableScript } from '@keelq/resilient-client/bare';
import { KEY_NAMES, type KeyName, type QueueKeys } from '../format/keys.js';

/** Lua source and the pieces whose locals it uses. It names a queue's keys as `K.pending`, `K.ready` and so on. */
export interface Lua {
  readonly needs: readonly Lua[];
  readonly source: string;
}

/** Only numbers can be interpolated, and only as the module loads: no run-time value becomes Lua. */
export function lua(...needs: Lua[]): (text: TemplateStringsArray, ...constants: number[]) => Lua {
  return (text, ...constants) => ({ needs, source: String.raw(text, ...constants) });
}

/** Every script here is safe to repeat: it carries a receipt, or running it twice does what running it once does. */
export interface Script {
  readonly repeatable: RepeatableScript;
  /** The keys it uses. A call may add more, which the Lua finds after `KEYS[QUEUE_KEYS]`. */
  keysIn(keys: QueueKeys): readonly string[];
}

export function defineScript(main: Lua): Script {
  const names: KeyName[] = [];
  const source = [...piecesOf(main, new Set())]
    .map((piece) => piece.source.replace(/^\s*(--.*\n)?/gm, ''))
    .join('\n')
    .replace(/\bK\.(\w+)/g, (_, name: KeyName) => {
      if (!KEY_NAMES.includes(name)) throw new Error(`A script uses K.${name}, which is not a key`);
      return `KEYS[${names.indexOf(name) + 1 || names.push(name)}]`;
    })
    .replaceAll('QUEUE_KEYS', () => String(names.length));
  const cache = new WeakMap<QueueKeys, readonly string[]>();
  return {
    repeatable: defineRepeatableScript(source),
    keysIn(keys) {
      if (!cache.has(keys))
        cache.set(
          keys,
          names.map((name) => keys[name]),
        );
      return cache.get(keys) as readonly string[];
    },
  };
}

function piecesOf(piece: Lua, found: Set<Lua>): Set<Lua> {
  for (const need of piece.needs) piecesOf(need, found);
  return found.add(piece);
}
