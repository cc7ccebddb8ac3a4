// Copies the Lua files of the package that it is run in into one TypeScript module, so that the package needs no files
// at run time and can be bundled. An install from git runs it too, so it imports only Node's own modules.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

const paths = readdirSync('lua', { recursive: true })
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => path.endsWith('.lua'))
  .sort();
// Comments go, and indentation shrinks to the one space that tells a nested function from one at the top level. Every
// line stays, so that a line number still leads to the source.
const strip = (text) =>
  text
    .replaceAll('\r', '')
    .replace(/^ *--.*/gm, '')
    .replace(/^ +/gm, ' ');
const files = Object.fromEntries(paths.map((path) => [path, strip(readFileSync(`lua/${path}`, 'utf8'))]));
writeFileSync(
  'src/lua/files.generated.ts',
  `export const LUA_FILES: Readonly<Record<string, string>> = ${JSON.stringify(files, null, 2)};\n`,
);
