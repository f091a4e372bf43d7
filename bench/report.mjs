/**
 * @typedef {object} Table
 * @property {string} title
 * @property {Record<string, string | undefined>[]} rows Cells by column heading.
 * @property {string} [note]
 */

const PEER = 'agent-browser';

export const milliseconds = (ms) => (ms === undefined ? undefined : `${ms.toFixed(ms < 100 ? 1 : 0)} ms`);

/** The last two cells of a row. */
export const verdict = (goal, met, figure) => ({ goal, result: `${met ? 'met' : '**missed**'}: ${figure}` });

/** Makes a goal that takes figures by tool name. `judge` gets skeg's and the peer's, and returns [met, figure]. */
function againstPeer(goal, judge) {
  return (figures) => (PEER in figures ? verdict(goal, ...judge(figures.skeg, figures[PEER])) : { goal });
}

export const timesFaster = (factor) =>
  againstPeer(`${factor}× faster`, (ours, theirs) => [theirs / ours >= factor, `${(theirs / ours).toFixed(1)}×`]);

export const atMostSlower = (ms) =>
  againstPeer(ms ? `at most ${ms} ms more` : 'no slower', (ours, theirs) => [
    ours - theirs <= ms,
    `${ours > theirs ? '+' : '−'}${milliseconds(Math.abs(ours - theirs))}`,
  ]);

export const atMostShare = (share) =>
  againstPeer(`at most ${share}`, (ours, theirs) => [ours / theirs <= share, (ours / theirs).toFixed(2)]);

/** One cell for each tool. */
export const cells = (figures, format = String) =>
  Object.fromEntries(Object.entries(figures).map(([name, figure]) => [name, format(figure)]));

/** A row of times by tool name, with Chrome's raw cost and the goal. */
export const timeRow = (work, times, floor, goal) => ({
  work,
  ...cells(times, milliseconds),
  'raw Chrome': milliseconds(floor),
  ...goal?.(times),
});

/** @param {Table} table */
export function markdown({ title, rows, note }) {
  const headings = [...new Set(rows.flatMap(Object.keys))];
  const body = rows.map((row) => headings.map((heading) => row[heading] ?? '–'));
  const widths = headings.map((heading, i) => Math.max(heading.length, ...body.map((row) => row[i].length)));
  const line = (row) => `| ${row.map((cell, i) => cell.padEnd(widths[i])).join(' | ')} |`;
  const lines = [headings, widths.map((width) => '-'.repeat(width)), ...body].map(line);
  return [`### ${title}`, lines.join('\n'), note].filter(Boolean).join('\n\n');
}
