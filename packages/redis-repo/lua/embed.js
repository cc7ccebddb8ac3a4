// Copies the Lua files into one TypeScript module, so that the package needs no files at run time and can be bundled.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

const here = new URL('./', import.meta.url);
const paths = readdirSync(here, { recursive: true })
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => path.endsWith('.lua'))
  .sort();
// Comments and indentation go, but every line stays, so that a line number still leads to the source.
const strip = (text) => text.replaceAll('\r', '').replace(/^ *(--.*)?/gm, '');
const files = Object.fromEntries(paths.map((path) => [path, strip(readFileSync(new URL(path, here), 'utf8'))]));
writeFileSync(
  new URL('../src/lua/files.generated.ts', here),
  `export const LUA_FILES: Readonly<Record<string, string>> = ${JSON.stringify(files, null, 2)};\n`,
);
