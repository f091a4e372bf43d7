import { execFile } from 'node:child_process';
import type { ErrorCode } from './commands.js';
import { type ErrorDetails, SkegError } from './error.js';

/** What every method takes. */
export interface CallOptions {
  /** The time limit of this command. */
  timeoutMs?: number;
  /** Stops the command, and leaves the tab usable. */
  signal?: AbortSignal;
}

/** What a command gives. */
export interface Reply<Data> {
  data: Data;
  /** What the command line prints, which is also what a model should read. */
  text: string;
  /** Warnings and side facts. */
  notes: string[];
}

interface Answer<Data> extends ErrorDetails {
  success: boolean;
  data: { data: Data; text: string };
  error: string;
  code: ErrorCode;
}

function answerIn<Data>(output: string): Answer<Data> | undefined {
  try {
    return JSON.parse(output);
  } catch {
    return undefined;
  }
}

/** Runs the program once. The arguments go by its input, where other users cannot see them. */
export function exchange<Data>(binary: string, words: string[], args: object, signal?: AbortSignal) {
  const input = JSON.stringify(args);
  return new Promise<Reply<Data>>((resolve, reject) => {
    if (signal?.aborted) throw new SkegError('canceled', 'the command was cancelled before it began');
    const options = { signal, maxBuffer: Infinity, windowsHide: true };
    const program = execFile(binary, words, options, (failure, output, complaint) => {
      const answer = answerIn<Data>(output);
      if (answer?.success) resolve({ ...answer.data, notes: answer.notes ?? [] });
      else if (answer?.code) reject(new SkegError(answer.code, answer.error, { ...answer, data: answer.data?.data }));
      else if (signal?.aborted) reject(new SkegError('canceled', 'the command was cancelled', { acted: true }));
      else {
        const message = `${binary} gave no answer: ${complaint.trim() || failure?.message || output}`;
        reject(new SkegError('daemon_error', message, { next: 'skeg doctor', acted: program.pid !== undefined }));
      }
    });
    // If it ends without reading, its answer says why.
    program.stdin?.on('error', () => {}).end(input);
  });
}
