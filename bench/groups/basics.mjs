import fs from 'node:fs';
import path from 'node:path';
import { expectText } from '../bench.mjs';
import { atMostSlower, timeRow } from '../report.mjs';

async function showing(tool, call, wanted) {
  const result = await call;
  expectText(tool, result.stdout, wanted);
  return result;
}

async function screenshot(tool, round) {
  const file = path.join(tool.directory, `${round}.png`);
  const result = await tool.screenshot(file);
  expectText(tool, fs.readFileSync(file).toString('latin1', 0, 4), 'PNG');
  return result;
}

export default async function basics(bench) {
  const page = bench.smallPage;
  const coldStart = async ({ constructor: kind }) => {
    const tool = bench.newTool(kind);
    const result = await showing(tool, tool.open(page), 'Small');
    await tool.stop();
    return result;
  };
  const firstSnapshot = async (tool) => {
    await tool.open(page);
    return showing(tool, tool.run(...tool.interactiveSnapshot), 'button "Go"');
  };
  const work = [
    ['`get url`', 31, /^evaluate/, (tool) => showing(tool, tool.getURL(), page), 1],
    ['`eval`', 31, /^evaluate/, (tool) => showing(tool, tool.evaluate('6 * 7'), '42'), 1],
    ['`screenshot`', 9, /^screenshot/, screenshot],
    ['`open`', 15, undefined, (tool, round) => showing(tool, tool.open(`${page}?${round}`), 'Small')],
    ['the first `snapshot -i`', 15, undefined, firstSnapshot],
    ['cold start to first page', 3, /^launch/, coldStart],
  ];

  await bench.byTool((tool) => tool.open(page));
  const rows = [];
  for (const [name, rounds, floor, call, margin = 0] of work) {
    rows.push(timeRow(name, await bench.time(rounds, call), floor && (await bench.floor(floor)), atMostSlower(margin)));
  }
  return { title: 'Basics', rows, note: 'On a small page. Each cold start has a new profile.' };
}
