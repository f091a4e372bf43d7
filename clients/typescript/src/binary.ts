import { createRequire } from 'node:module';
import { SkegError } from './error.js';

/** The path of the skeg program, which npm has installed as a package of this platform's own. */
export function binaryPath(): string {
  const holder = `skeg-${process.platform}-${process.arch}`;
  try {
    return createRequire(import.meta.url).resolve(`${holder}/${process.platform === 'win32' ? 'skeg.exe' : 'skeg'}`);
  } catch {
    throw new SkegError('daemon_error', `the package ${holder}, which holds the program, is not installed`, {
      next: `npm install the file ${holder}-VERSION.tgz, which make release puts beside this package's`,
    });
  }
}
