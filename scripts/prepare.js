// npm installs only the root of a git repository. This builds the packages and joins them into the root's dist.
import { execSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { PUBLISHED, ROOT, withRootNames } from './workspaces.js';

const DIST = join(ROOT, 'dist');

function buildPackages() {
  const links = join(ROOT, 'node_modules/@keelq');
  mkdirSync(links, { recursive: true });
  try {
    for (const { folder, manifest } of PUBLISHED) {
      execSync(manifest.scripts.build, { cwd: join(ROOT, folder), stdio: ['ignore', 2, 2] });
      symlinkSync(join(ROOT, folder), join(ROOT, 'node_modules', manifest.name), 'junction');
    }
  } finally {
    rmSync(links, { recursive: true });
  }
}

function joinPackages() {
  rmSync(DIST, { recursive: true, force: true });
  for (const { folder } of PUBLISHED) {
    cpSync(join(ROOT, folder, 'dist'), join(DIST, basename(folder)), { recursive: true });
  }
  for (const name of readdirSync(DIST, { recursive: true }).filter((name) => /\.(js|ts)$/.test(name))) {
    const code = withRootNames(readFileSync(join(DIST, name), 'utf8'));
    // Each file now lies one folder further from its package.json.
    writeFileSync(join(DIST, name), code.replace(/(?<=['"])(\.\.\/)+package\.json(?=['"])/g, '../$&'));
  }
  writeFileSync(join(DIST, 'keelq.js'), "#!/usr/bin/env node\nimport './monitor/cli.js';\n", { mode: 0o755 });
}

// pnpm runs this after every install of the workspace, which has no use for the result.
if (!existsSync(join(ROOT, 'node_modules/.pnpm'))) {
  buildPackages();
  joinPackages();
  execSync('node scripts/commonjs.js', { cwd: ROOT, stdio: ['ignore', 2, 2] });
}
