import { expectText } from '../bench.mjs';
import { HAS_SAVED_PAGES, PAGE_SETS } from '../pages.mjs';
import { atMostShare, timeRow } from '../report.mjs';

const ROUNDS = 3;
const SETS = HAS_SAVED_PAGES ? ['pages/real', 'pages/more'] : ['generated'];

/** Returns the median times of `open`, and of the `snapshot -i` that follows it at once, by tool name. */
async function visit(bench, page, tools) {
  const opens = Object.fromEntries(tools.map(({ name }) => [name, []]));
  const snapshot = await bench.time(
    ROUNDS,
    async (tool, round) => {
      await tool.open(`${bench.smallPage}?${round}`); // so that leaving a large page is not timed
      opens[tool.name].push(await tool.open(bench.page(page)));
      const result = await tool.run(...tool.interactiveSnapshot);
      expectText(tool, result.stdout, 'ref=');
      return result;
    },
    tools,
  );
  return { snapshot, open: await bench.time(ROUNDS, (tool, round) => opens[tool.name][round - 1], tools) };
}

const sum = (figures) =>
  Object.fromEntries(Object.keys(figures[0]).map((name) => [name, figures.reduce((all, each) => all + each[name], 0)]));

export default async function firstLook(bench) {
  const tools = bench.tools.filter((tool) => tool.interactiveSnapshot.includes('-i'));
  const pages = SETS.flatMap((set) => Object.keys(PAGE_SETS[set]));
  const visits = [];
  for (const page of pages) visits.push({ page, ...(await visit(bench, page, tools)) });
  const [opens, snapshots] = [visits.map(({ open }) => open), visits.map(({ snapshot }) => snapshot)];
  const rows = [
    ...visits.flatMap(({ page, open, snapshot }) => [
      timeRow(`\`open\`, ${page}`, open),
      timeRow(`the first \`snapshot -i\`, ${page}`, snapshot),
    ]),
    timeRow(`**\`open\`, all ${pages.length} pages**`, sum(opens)),
    timeRow('**the first `snapshot -i`, all**', sum(snapshots), undefined, atMostShare(0.25)),
    timeRow('**both together**', sum([...opens, ...snapshots]), undefined, atMostShare(0.7)),
  ];
  return { title: 'A new page', rows, note: 'The snapshot follows `open` with no pause.' };
}
