import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import readline from 'node:readline';

const LIMIT_MS = 120_000;

/**
 * Runs a program to its end, and throws unless it succeeds.
 * @returns {Promise<{args: string[], ms: number, stdout: string, stderr: string}>}
 */
export async function execute(program, args, options = {}) {
  const output = { stdout: [], stderr: [] };
  const start = performance.now();
  const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'], timeout: LIMIT_MS });
  for (const [name, chunks] of Object.entries(output)) child[name].on('data', (chunk) => chunks.push(chunk));
  const [status, signal] = await once(child, 'close');
  const ms = performance.now() - start;
  const [stdout, stderr] = Object.values(output).map((chunks) => Buffer.concat(chunks).toString());
  if (status !== 0) {
    const command = [path.basename(program), ...args].join(' ');
    throw new Error(`${command} ended with ${signal ?? status}: ${(stderr + stdout).slice(0, 1000)}`);
  }
  return { args, ms, stdout, stderr };
}

/**
 * Starts a program that keeps running, and waits for the first line that it prints.
 * @returns {Promise<{line: string, stop: () => Promise<unknown>}>}
 */
export async function startServer(program, args, options = {}) {
  const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'ignore'] });
  const ended = once(child, 'exit');
  const [line] = await Promise.race([
    once(readline.createInterface(child.stdout), 'line'),
    ended.then(([status]) => Promise.reject(new Error(`${program} ${args.join(' ')} ended with ${status}`))),
  ]);
  const stop = () => {
    child.kill();
    return ended;
  };
  return { line, stop };
}
