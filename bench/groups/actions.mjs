import { expectText } from '../bench.mjs';
import { LARGE_PAGES } from '../pages.mjs';
import { atMostSlower, timeRow, timesFaster } from '../report.mjs';
import { findRef } from '../tools.mjs';

const COUNTER =
  '<button onclick="this.nextSibling.textContent = &quot;Counted &quot; + ++window.clicks">Count</button><p>Counted 0</p>';

/** Returns each tool's targets for the controls with these labels. */
const findTargets = (bench, ...labels) =>
  bench.byTool(async (tool) => {
    const { stdout } = await tool.run(...tool.interactiveSnapshot);
    for (const label of labels) expectText(tool, stdout, label);
    return labels.map((label) => tool.target(findRef(stdout, label)));
  });

async function onSmallPage(bench) {
  const rounds = 15;
  await bench.byTool((tool) => tool.open(bench.smallPage));
  const targets = await findTargets(bench, 'button "Go"', 'textbox "Note"');
  const click = await bench.time(rounds, (tool) => tool.run('click', targets[tool.name][0]));
  const fill = await bench.time(rounds, (tool, round) =>
    tool.run('fill', targets[tool.name][1], `sample text ${round}`),
  );
  await bench.byTool(async (tool) => {
    const last = Math.min(rounds, tool.maxSamples);
    const { stdout } = await tool.evaluate('count.textContent + " clicks, " + note.value');
    expectText(tool, stdout, `"${last} clicks, sample text ${last}"`);
  });
  return [
    timeRow('`click`, small page', click, await bench.floor(/^click, pipelined/), atMostSlower(34)),
    timeRow('`fill`, small page', fill, undefined, atMostSlower(34)),
  ];
}

async function onLargePage(bench) {
  await bench.byTool(async (tool) => {
    await tool.open(bench.page(LARGE_PAGES[0]));
    await tool.evaluate(`(window.clicks = 0, document.body.insertAdjacentHTML('afterbegin', '${COUNTER}'))`);
  });
  const targets = await findTargets(bench, 'button "Count"');
  const times = await bench.time(7, async (tool, round) => {
    const click = await tool.run('click', targets[tool.name][0]);
    const look = await tool.lookAfter(click);
    expectText(tool, look.stdout, `Counted ${round}`);
    return { ms: click.ms + look.ms };
  });
  return timeRow(
    `\`click\` and see the change, ${LARGE_PAGES[0]}`,
    times,
    await bench.floor(/^click, pipelined/),
    timesFaster(4),
  );
}

export default async function actions(bench) {
  return {
    title: 'Actions',
    rows: [await onLargePage(bench), ...(await onSmallPage(bench))],
    note:
      'skeg always reports the effect. On the large page agent-browser adds a `snapshot`, and playwright-cli has written one ' +
      "to a file; on the small page the peers' calls are bare.",
  };
}
