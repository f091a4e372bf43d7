import { binaryPath } from './binary.js';
import { type CallOptions, exchange, type Reply } from './call.js';
import { Commands } from './commands.js';

export { binaryPath } from './binary.js';
export type { CallOptions, Reply } from './call.js';
export type * from './commands.js';
export { SkegError } from './error.js';

export interface TabOptions {
  /** Settings as the command line takes them, such as `['--isolated', '--headed', 'false']`. */
  flags?: string[];
  /** A skeg program to use in place of the one that was installed with this package. */
  binary?: string;
}

/** A named tab of the logged-in browser. The first command starts the daemon, or joins the one that runs. */
export class Tab extends Commands {
  readonly #binary: string;
  readonly #flags: string[];

  /** @param name by default that of the command line's tab */
  constructor(name?: string, { flags = [], binary = binaryPath() }: TabOptions = {}) {
    super();
    this.#binary = binary;
    this.#flags = name === undefined ? [...flags] : [...flags, `--tabname=${name}`];
  }

  protected async call<Data>(command: string, args: object, options: CallOptions = {}): Promise<Reply<Data>> {
    const { timeoutMs, signal, ...named } = options;
    const limit = timeoutMs === undefined ? [] : [`--timeout=${timeoutMs}`];
    const words = ['call', command, '--json', ...this.#flags, ...limit];
    return exchange(this.#binary, words, { ...args, ...named }, signal);
  }
}
