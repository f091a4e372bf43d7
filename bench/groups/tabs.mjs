import { expectText } from '../bench.mjs';
import { verdict } from '../report.mjs';

const TABS = Array.from({ length: 8 }, (_, i) => `tab${i}`);
const CYCLES = 32;
const cycle = (tab) => [
  ['click', '#go'],
  ['fill', '#note', tab],
  ['snapshot', '-i'],
  ['get', 'url'],
];

/** Shares the cycles among the tabs, which work at the same time, and returns the calls made per second. */
async function throughput(bench, skeg, tabs) {
  const inEach = (work) => Promise.all(tabs.map((tab) => work((...args) => skeg.run('--tabname', tab, ...args), tab)));
  const cyclesEach = CYCLES / tabs.length;
  await inEach(async (run) => {
    await run('open', bench.smallPage);
    await run('snapshot', '-i');
  });
  const start = performance.now();
  await inEach(async (run, tab) => {
    for (let i = 0; i < cyclesEach; i++) for (const command of cycle(tab)) await run(...command);
  });
  const seconds = (performance.now() - start) / 1000;
  await inEach(async (run, tab) => {
    const { stdout } = await run('eval', 'count.textContent + " clicks in " + note.value');
    expectText(skeg, stdout, `"${cyclesEach} clicks in ${tab}"`);
  });
  return (CYCLES * cycle('').length) / seconds;
}

async function compare(bench, mode, env) {
  const skeg = bench.newTool();
  Object.assign(skeg.env, env);
  const { stderr } = await skeg.open(bench.smallPage);
  if (env.SKEG_HEADED && /headless/i.test(stderr)) throw new Error(`skeg did not run headed: ${stderr}`);
  const one = await throughput(bench, skeg, TABS.slice(0, 1));
  const eight = await throughput(bench, skeg, TABS);
  await skeg.stop();
  return {
    mode,
    '1 tab': `${one.toFixed(0)} calls/s`,
    '8 tabs': `${eight.toFixed(0)} calls/s`,
    ...verdict('at least 1×', eight >= one, `${(eight / one).toFixed(2)}×`),
  };
}

async function headed(bench) {
  if (process.platform !== 'linux') return compare(bench, 'headed', { SKEG_HEADED: 'true' });
  const xvfb = await bench.startServer('Xvfb', ['-displayfd', '1', '-screen', '0', '1920x1080x24', '-nolisten', 'tcp']);
  const row = await compare(bench, 'headed, Xvfb', {
    SKEG_HEADED: 'true',
    DISPLAY: `:${xvfb.line}`,
    WAYLAND_DISPLAY: '',
  });
  await xvfb.stop();
  return row;
}

export default async function tabs(bench) {
  return {
    title: "skeg's tabs at once",
    rows: [await compare(bench, 'headless', {}), await headed(bench)],
    note: 'Each tab repeats `click`, `fill`, `snapshot -i` and `get url` on a small page.',
  };
}
