// What the groups share: the tools, the pages, Chrome's raw costs and the way of timing.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { HAS_SAVED_PAGES, LARGE_PAGES, PAGES, SHARED } from './pages.mjs';
import { execute, startServer } from './process.mjs';
import { PEERS, Skeg } from './tools.mjs';

const REAL_PAGES = path.join(SHARED, 'pages', 'real');
const FLOOR = path.join(SHARED, 'floor.mjs');
const SMALL_PAGE = `<!doctype html><title>Small</title>
<button id="go" onclick="count.textContent++">Go</button> <p>Clicks: <b id="count">0</b></p>
<label>Note <input id="note"></label>`;

/** Thrown by a group that cannot run here. */
export class Skip extends Error {}

/** Throws unless `text` holds `wanted`, so that no figure comes from work that was not done. */
export function expectText(tool, text, wanted) {
  if (!text.includes(wanted)) throw new Error(`${tool.name} did not show ${wanted}: ${text.slice(0, 500)}`);
}

export function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

function figureIn(lines, pattern) {
  const line = lines.find((text) => pattern.test(text));
  if (!line) throw new Error(`floor.mjs printed nothing like ${pattern}`);
  return Number(line.match(/([\d.]+)( ms)?$/)[1]);
}

function servePage(request, response) {
  const html = PAGES[path.basename(request.url)];
  response.setHeader('content-type', 'text/html; charset=utf-8');
  if (request.url.startsWith('/small')) response.end(SMALL_PAGE);
  else if (html) response.end(html);
  else response.writeHead(404).end();
}

export class Bench {
  #cleanups = [];
  #floor;

  static async start(browser, peers) {
    const bench = new Bench();
    bench.browser = browser;
    bench.directory = fs.mkdtempSync('/tmp/skeg-bench-'); // short, because sockets live in it
    bench.onClose(() => fs.rmSync(bench.directory, { recursive: true, force: true, maxRetries: 10 }));
    const server = http.createServer(servePage).listen(0, '127.0.0.1').unref();
    await once(server, 'listening');
    bench.origin = `http://127.0.0.1:${server.address().port}`;
    bench.smallPage = `${bench.origin}/small`;
    bench.tools = [Skeg, ...peers.map((name) => PEERS[name])].map((kind) => bench.newTool(kind));
    bench.skeg = bench.tools[0];
    return bench;
  }

  /** Returns another installation of a tool, skeg by default, with no browser yet. */
  newTool(Kind = Skeg) {
    const tool = new Kind(fs.mkdtempSync(path.join(this.directory, 't')), this.browser);
    this.onClose(() => tool.stop());
    return tool;
  }

  /** Starts a program that runs until it is stopped or the bench closes. */
  async startServer(program, args, options) {
    const server = await startServer(program, args, options);
    this.onClose(server.stop);
    return server;
  }

  /** Serves a new copy of the practice site, and returns its origin. */
  async startDemoSite() {
    const { line } = await this.startServer(this.skeg.program, ['demo', '--serve', '--port', '0']);
    return line.match(/http:\/\/localhost:\d+/)[0];
  }

  page(name) {
    if (!(name in PAGES)) throw new Error(`there is no page ${name}`);
    return `${this.origin}/${name}`;
  }

  /** Runs `work` for each tool in turn, and returns the results by tool name. */
  async byTool(work, tools = this.tools) {
    const results = {};
    for (const tool of tools) results[tool.name] = await work(tool);
    return results;
  }

  /**
   * Samples `work` for each tool, interleaved and with a different tool first in each round.
   * @param {(tool: object, round: number) => Promise<{ms: number}>} work Rounds count from 1.
   * @returns {Promise<Record<string, number>>} The median milliseconds by tool name.
   */
  async time(rounds, work, tools = this.tools) {
    const samples = new Map(tools.map((tool) => [tool, []]));
    for (let round = 1; round <= rounds; round++) {
      for (const i of tools.keys()) {
        const tool = tools[(i + round) % tools.length];
        if (round <= tool.maxSamples) samples.get(tool).push((await work(tool, round)).ms);
      }
    }
    return Object.fromEntries(tools.map((tool) => [tool.name, median(samples.get(tool))]));
  }

  /** Returns Chrome's raw cost in ms for the line of floor.mjs that matches, or undefined without ../shared. */
  async floor(pattern) {
    if (!HAS_SAVED_PAGES) return undefined;
    this.#floor ??= this.#runFloor(LARGE_PAGES);
    return figureIn(await this.#floor, pattern);
  }

  /** Measures a page's bare walk afresh, since a machine's speed can drift from one minute to the next. */
  async bareWalk(page) {
    return HAS_SAVED_PAGES ? figureIn(await this.#runFloor([page]), /in-page walk/) : undefined;
  }

  async #runFloor(names) {
    // The script takes no flags, and Chromium refuses to run as root without this one.
    const flags = process.getuid() === 0 ? '--no-sandbox' : '';
    const launcher = path.join(this.directory, 'browser');
    fs.writeFileSync(launcher, `#!/bin/sh\nexec "$BENCH_BROWSER" ${flags} "$@"\n`, { mode: 0o755 });
    const pages = names.map((name) => path.join(REAL_PAGES, `${name}.html`));
    const env = { ...process.env, HOME: this.directory, BENCH_BROWSER: this.browser };
    return (await execute(process.execPath, [FLOOR, launcher, ...pages], { env })).stdout.split(os.EOL);
  }

  async versions() {
    const names = [];
    for (const { name, program, env } of [
      ...this.tools,
      { name: path.basename(this.browser), program: this.browser },
    ]) {
      const { stdout } = await execute(program, ['--version'], { env });
      names.push(`${name} ${stdout.match(/\d+\.\d\S*/)?.[0] ?? stdout.trim()}`);
    }
    return names.join(', ');
  }

  onClose(cleanup) {
    this.#cleanups.push(cleanup);
  }

  async close() {
    for (const cleanup of this.#cleanups.splice(0).reverse()) {
      try {
        await cleanup();
      } catch (error) {
        console.error(`Could not clean up: ${error.message}`);
      }
    }
  }
}
