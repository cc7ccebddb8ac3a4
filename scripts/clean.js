// Removes the build of the package that it is run in. tsc leaves the output of a deleted source file, which would ship.
// So does a build that turbo restores from its cache, which is why packing and publishing build with `--force`.
import { rmSync } from 'node:fs';

rmSync('dist', { recursive: true, force: true });
