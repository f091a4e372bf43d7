// Measures whole CLI calls of skeg and its peers, and prints Markdown tables. `make bench` runs it.
// A group is a file in groups/ whose default export takes the Bench and returns a Table. List it in GROUPS.
import fs from 'node:fs';
import os from 'node:os';
import { parseArgs } from 'node:util';
import { Bench, Skip } from './bench.mjs';
import { HAS_SAVED_PAGES } from './pages.mjs';
import { markdown } from './report.mjs';
import { PEERS } from './tools.mjs';

// The groups that count tokens come last: the tokenizer's tables make every later spawn slower.
const GROUPS = 'first snapshots actions basics tabs http idle checkout scale frames voice tokens'.split(' ');

/** Returns the known names that a comma-separated list asks for, or all of them if it is empty. */
function choose(list, known, what) {
  const wanted = list.toLowerCase().match(/[^\s,]+/g) ?? known;
  const unknown = wanted.find((name) => !known.includes(name));
  if (unknown) {
    console.error(`Unknown ${what} "${unknown}". Choose from: ${known.join(', ')}`);
    process.exit(2);
  }
  return known.filter((name) => wanted.includes(name));
}

/** Seconds for which a virtual machine's host has kept its processors waiting, summed over them. */
function stolenSeconds() {
  return process.platform === 'linux' ? Number(fs.readFileSync('/proc/stat', 'utf8').split(/\s+/)[8]) / 100 : 0;
}

const { values: options } = parseArgs({
  options: {
    browser: { type: 'string', default: 'chromium' },
    only: { type: 'string', default: '' },
    peers: { type: 'string', default: '' },
  },
});
const groups = choose(options.only, GROUPS, 'group');
const peers = choose(options.peers, [...Object.keys(PEERS), 'none'], 'peer').filter((name) => name !== 'none');

const bench = await Bench.start(options.browser, peers);
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => bench.close().finally(() => process.exit(1)));

const load = os.loadavg()[0].toFixed(1);
console.log(`${await bench.versions()}. ${os.availableParallelism()} cores (${os.cpus()[0].model}), load ${load}.`);
console.log('Medians of whole CLI calls, headless unless said. Goals that name a peer mean agent-browser.');
if (!HAS_SAVED_PAGES) console.log('Without ../shared, large pages are generated and raw Chrome is not timed.');
for (const name of groups) {
  try {
    const [startedAt, stolenBefore] = [process.uptime(), stolenSeconds()];
    const { default: measure } = await import(`./groups/${name}.mjs`);
    console.log(`\n${markdown(await measure(bench))}`);
    const stolen = (stolenSeconds() - stolenBefore) / (process.uptime() - startedAt) / os.availableParallelism();
    if (stolen >= 0.01) console.log(`\nThe host withheld ${(100 * stolen).toFixed(0)}% of the processors' time.`);
  } catch (error) {
    console.log(`\n**${name} ${error instanceof Skip ? 'skipped' : 'FAILED'}:** ${error.message}`);
    if (!(error instanceof Skip)) process.exitCode = 1;
  }
}
await bench.close();
console.log(`\nThe run took ${process.uptime().toFixed(0)} s.`);
