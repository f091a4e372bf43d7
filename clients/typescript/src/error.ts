import type { ErrorCode } from './commands.js';

/** What an error tells besides its code and its cause. */
export interface ErrorDetails {
  next?: string;
  acted?: boolean;
  notes?: string[];
  data?: unknown;
}

/** Every failure of a command. */
export class SkegError extends Error {
  override readonly name = 'SkegError';
  /** Stable. Later versions may add more. */
  readonly code: ErrorCode;
  /** What to do about it, in the command line's words. */
  readonly next: string;
  /** Input may have reached the page, so a blind retry could act twice. */
  readonly acted: boolean;
  readonly notes: string[];
  /** What the command has to show all the same, or null. */
  readonly data: unknown;

  constructor(code: ErrorCode, message: string, details: ErrorDetails = {}) {
    super(message);
    this.code = code;
    this.next = details.next ?? '';
    this.acted = details.acted ?? false;
    this.notes = details.notes ?? [];
    this.data = details.data ?? null;
  }
}
