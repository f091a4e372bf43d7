import { atMostShare, cells } from '../report.mjs';
import { tokens } from '../tokenizer.mjs';

const GOALS = { snapshot: atMostShare(0.7), 'snapshot -i': atMostShare(1) };

export default async function snapshotTokens(bench) {
  const tools = bench.tools.filter((tool) => tool.interactiveSnapshot.includes('-i'));
  const counts = [];
  for (const page of bench.realPageNames()) {
    await bench.byTool((tool) => tool.open(bench.realPage(page)), tools);
    for (const command of Object.keys(GOALS)) {
      const count = async (tool) => tokens((await tool.run(...command.split(' '))).stdout);
      counts.push({ page, command, figures: await bench.byTool(count, tools) });
    }
  }
  const rows = [];
  for (const [command, goal] of Object.entries(GOALS)) {
    const pages = counts.filter((count) => count.command === command);
    const totals = await bench.byTool(({ name }) => pages.reduce((sum, { figures }) => sum + figures[name], 0), tools);
    for (const { page, figures } of pages) rows.push({ work: `\`${command}\`, ${page}`, ...cells(figures) });
    rows.push({ work: `**\`${command}\`, all pages**`, ...cells(totals), ...goal(totals) });
  }
  return { title: 'Snapshot tokens', rows, note: 'Counted with the o200k tokenizer.' };
}
