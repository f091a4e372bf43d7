// The programs under test, each behind the same few verbs.
import fs from 'node:fs';
import path from 'node:path';
import { execute } from './process.mjs';

const here = (...parts) => path.join(import.meta.dirname, ...parts);

/** One installation with a browser of its own. It keeps all its files, and its home, in `directory`. */
class Tool {
  /** How many times a piece of work is timed, at most. */
  maxSamples = Infinity;
  interactiveSnapshot = ['snapshot', '-i'];
  /** What makes an action show the page that it leads to. */
  lookFlags = [];
  /** Whether one command sets several fields. Neither peer's command line has such a one. */
  hasForm = false;
  /** Whether its snapshot takes `--grep`. */
  canSearch = false;

  constructor(directory) {
    this.directory = directory;
    const inherited = Object.entries(process.env).filter(([name]) => !/^(SKEG_|AGENT_BROWSER_|XDG_|CDP_)/.test(name));
    this.env = { ...Object.fromEntries(inherited), HOME: directory };
  }

  run(...args) {
    this.used = true;
    return execute(this.program, args, { env: this.env, cwd: this.directory });
  }

  /** What stands for the element with this ref on the command line. */
  target(ref) {
    return `@${ref}`;
  }

  open(url, ...flags) {
    return this.run('open', url, ...flags);
  }

  getURL() {
    return this.run('get', 'url');
  }

  getTitle() {
    return this.run('get', 'title');
  }

  evaluate(expression) {
    return this.run('eval', expression);
  }

  screenshot(file) {
    return this.run('screenshot', file);
  }

  async stop() {
    if (this.used) await this.run(this.stopCommand);
    this.used = false;
  }
}

export class Skeg extends Tool {
  name = 'skeg';
  stopCommand = 'kill';
  lookFlags = ['--look'];
  hasForm = true;
  canSearch = true;

  constructor(directory, browser) {
    super(directory);
    // Installed, as the peers are: a file that the linker has just written starts a millisecond later than a copy of it.
    this.program = path.join(directory, '..', 'skeg');
    if (!fs.existsSync(this.program)) fs.copyFileSync(here('..', 'bin', 'skeg'), this.program);
    Object.assign(this.env, { SKEG_SOCKET_DIR: directory, SKEG_EXECUTABLE_PATH: browser, SKEG_HEADED: 'false' });
  }

  /** Returns what shows the page after an action, and the time that this takes beyond the action's own. */
  lookAfter(action) {
    return { ms: 0, stdout: action.stdout };
  }
}

class AgentBrowser extends Tool {
  name = 'agent-browser';
  // The native program, without the Node.js launcher that npm puts in front of it.
  program = here('node_modules', 'agent-browser', 'bin', `agent-browser-${process.platform}-${process.arch}`);
  stopCommand = 'close';

  constructor(directory, browser) {
    super(directory);
    fs.chmodSync(this.program, 0o755);
    Object.assign(this.env, {
      AGENT_BROWSER_SOCKET_DIR: directory,
      AGENT_BROWSER_EXECUTABLE_PATH: browser,
      AGENT_BROWSER_NO_VERSION_CHECK: '1',
    });
  }

  lookAfter() {
    return this.run('snapshot');
  }
}

class Playwright extends Tool {
  name = 'playwright-cli';
  program = here('node_modules', '.bin', 'playwright-cli');
  stopCommand = 'close';
  // Each call starts Node.js and takes about a second, which varies little.
  maxSamples = 2;
  // It has one kind of snapshot.
  interactiveSnapshot = ['snapshot'];

  constructor(directory, browser) {
    super(directory);
    this.env.NO_UPDATE_NOTIFIER = '1';
    const launchOptions = { executablePath: browser, headless: true, chromiumSandbox: process.getuid() !== 0 };
    const contextOptions = { viewport: { width: 1280, height: 720 } };
    fs.mkdirSync(path.join(directory, '.playwright'));
    fs.writeFileSync(
      path.join(directory, '.playwright', 'cli.config.json'),
      JSON.stringify({ browser: { browserName: 'chromium', launchOptions, contextOptions } }),
    );
  }

  target(ref) {
    return ref;
  }

  lookAfter(action) {
    const [, file] = action.stdout.match(/\[Snapshot\]\((.+)\)/);
    return { ms: 0, stdout: fs.readFileSync(path.join(this.directory, file), 'utf8') };
  }

  // Its `open` always starts a new browser.
  open(url) {
    return this.run(this.used ? 'goto' : 'open', url);
  }

  getURL() {
    return this.evaluate('location.href');
  }

  getTitle() {
    return this.evaluate('document.title');
  }

  evaluate(expression) {
    return this.run('--raw', 'eval', expression);
  }

  screenshot(file) {
    return this.run('screenshot', '--filename', file);
  }
}

export const PEERS = { 'agent-browser': AgentBrowser, 'playwright-cli': Playwright };

/**
 * Finds a control in a snapshot of any of the tools.
 * @param {string} label The start of its line, such as `button "Go"`.
 * @param {string} [from] Lines before the first one that holds this are passed over.
 * @returns {string | undefined} Its ref.
 */
export function findRef(snapshot, label, from = '') {
  const lines = snapshot.split('\n');
  const start = lines.findIndex((line) => line.includes(from));
  if (start < 0) return undefined;
  return lines
    .slice(start)
    .find((line) => line.includes(label))
    ?.match(/ref=(\w+)/)?.[1];
}
