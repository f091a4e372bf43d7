// The scripts have no exports, so a test runs them in one scope, as a page does, but with no DOM.

import { readFileSync } from 'node:fs';
import { createContext, runInContext } from 'node:vm';

/** Runs the scripts, and gives each name that they declare. `globals` stand for what a page would have. */
export function load(files, globals = {}) {
  const scope = createContext(globals);
  for (const file of files) {
    const source = readFileSync(new URL(`../js/${file}`, import.meta.url), 'utf8');
    runInContext(`'use strict';${source}`, scope, { filename: file });
  }
  return new Proxy({}, { get: (_, name) => runInContext(name, scope) });
}
