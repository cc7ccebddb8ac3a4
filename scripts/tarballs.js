import { execSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { PUBLISHED, ROOT } from './workspaces.js';

const folder = join(ROOT, 'tarballs');
const filters = PUBLISHED.map(({ manifest }) => `--filter=${manifest.name}`);

rmSync(folder, { recursive: true, force: true });
// Through a shell, because on Windows npm is a batch file.
execSync(`npm run pnpm -- ${filters.join(' ')} pack --pack-destination "${folder}"`, { cwd: ROOT });
console.log(`Packed ${PUBLISHED.length} packages. In your project, run:\n\n  npm install "${folder}"/*.tgz`);
