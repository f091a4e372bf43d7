#!/usr/bin/env node
// Runs the program in this one's place: with its streams, its signals and its exit status.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { binaryPath } from './binary.js';
import { SkegError } from './error.js';

try {
  // The program can answer, and its caller send a signal, before spawn has returned.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => program.kill(signal));
  const program = spawn(binaryPath(), process.argv.slice(2), { stdio: 'inherit' });
  const [status, signal] = (await once(program, 'exit')) as [number | null, NodeJS.Signals];
  process.exitCode = status ?? 128 + constants.signals[signal];
} catch (error) {
  console.error(error instanceof SkegError ? `✗ ${error.message}\n  next: ${error.next}` : `✗ ${error}`);
  process.exitCode = 1;
}
