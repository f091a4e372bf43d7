import { expectText } from '../bench.mjs';
import { LARGE_PAGES } from '../pages.mjs';
import { timeRow, timesFaster } from '../report.mjs';

let changes = 0;

/** Adds a button and times a snapshot that must show it, so that no cache is timed. */
async function changeAndSnapshot(tool, command) {
  const name = `Change ${++changes}`;
  await tool.evaluate(`document.body.insertAdjacentHTML('afterbegin', '<button>${name}</button>')`);
  const result = await tool.run(...command);
  expectText(tool, result.stdout, `button "${name}"`);
  return result;
}

export default async function snapshots(bench) {
  const withTwoKinds = bench.tools.filter((tool) => tool.interactiveSnapshot.includes('-i'));
  const rows = [];
  for (const page of LARGE_PAGES) {
    await bench.byTool((tool) => tool.open(bench.page(page)));
    const rounds = page === LARGE_PAGES.at(-1) ? 3 : 9; // there, each takes a peer seconds
    const whole = await bench.time(rounds, (tool) => changeAndSnapshot(tool, ['snapshot']));
    const short = await bench.time(rounds, (tool) => changeAndSnapshot(tool, tool.interactiveSnapshot), withTwoKinds);
    const walk = await bench.floor(new RegExp(`^${page} .*in-page walk`));
    rows.push(
      timeRow(`\`snapshot\`, ${page}`, whole, walk, timesFaster(4)),
      timeRow(`\`snapshot -i\`, ${page}`, short, walk, timesFaster(5)),
    );
  }
  return { title: 'Snapshots', rows, note: 'The DOM changes before each. Raw Chrome is a bare in-page walk.' };
}
