import { PAGE_SETS } from '../pages.mjs';
import { atMostShare, cells } from '../report.mjs';
import { tokens } from '../tokenizer.mjs';

const GOALS = { 'snapshot -i': atMostShare(0.95), 'snapshot --brief': atMostShare(0.35), snapshot: atMostShare(0.7) };

/** The peers have no brief snapshot, so it is held against their -i. */
const wordsFor = (tool, command) => (tool.name === 'skeg' ? command : command.replace('--brief', '-i')).split(' ');

async function rowsOf(bench, set, names) {
  const tools = bench.tools.filter((tool) => tool.interactiveSnapshot.includes('-i'));
  const counts = [];
  for (const page of names) {
    await bench.byTool((tool) => tool.open(bench.page(page)), tools);
    for (const command of Object.keys(GOALS)) {
      const count = async (tool) => tokens((await tool.run(...wordsFor(tool, command))).stdout);
      counts.push({ page, command, figures: await bench.byTool(count, tools) });
    }
  }
  const rows = [];
  for (const [command, goal] of Object.entries(GOALS)) {
    const pages = counts.filter((count) => count.command === command);
    const totals = await bench.byTool(({ name }) => pages.reduce((sum, { figures }) => sum + figures[name], 0), tools);
    for (const { page, figures } of pages) rows.push({ work: `\`${command}\`, ${page}`, ...cells(figures) });
    rows.push({ work: `**\`${command}\`, all of ${set}**`, ...cells(totals), ...goal(totals) });
  }
  return rows;
}

export default async function snapshotTokens(bench) {
  const rows = [];
  for (const [set, pages] of Object.entries(PAGE_SETS)) {
    const names = Object.keys(pages);
    if (names.length) rows.push(...(await rowsOf(bench, set, names)));
  }
  return {
    title: 'Snapshot tokens',
    rows,
    note: 'Counted with the o200k tokenizer. The group `checkout` counts a whole task.',
  };
}
