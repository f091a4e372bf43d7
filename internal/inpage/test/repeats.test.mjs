import assert from 'node:assert/strict';
import { test } from 'node:test';
import { load } from './load.mjs';

const { withoutRepeats } = load(['see/repeats.js']);

const lineOf = (name) => ({ name, sentAt: 0 });
const wireOf = (lines) => lines.map(({ name }) => ({ r: 'button', n: name }));

function rebuild(held, { lines, repeats }) {
  const all = [...lines];
  for (const { at, from, count } of repeats) all.splice(at, 0, ...held.slice(from, from + count));
  return all;
}

test('only the changed lines are sent again', () => {
  const page = ['a', 'b', 'c', 'd'].map(lineOf);
  const { edition } = withoutRepeats(wireOf(page), page, undefined);
  page.unshift(lineOf('new'));
  page[3].name = 'renamed';
  const answer = withoutRepeats(wireOf(page), page, edition);
  assert.deepEqual(
    answer.lines.map(({ n }) => n),
    ['new', 'renamed'],
  );
  assert.equal(answer.repeats.length, 2);
});

test('the receiver has the page after any edits, also when answers are lost', () => {
  let seed = 7;
  const below = (limit) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  const page = [];
  let held = { edition: 0, lines: [] };
  for (let round = 0; round < 2000; round++) {
    const taken = page.splice(below(page.length + 1), below(3));
    if (taken.length && below(2)) taken[0].name = `${below(4)}`;
    page.splice(below(page.length + 1), 0, ...(below(2) && page.length < 30 ? [...taken, lineOf(`${below(4)}`)] : []));
    const answer = withoutRepeats(wireOf(page), page, held.edition);
    if (!below(5)) continue;
    held = { edition: answer.edition, lines: rebuild(held.lines, answer) };
    assert.deepEqual(held.lines, wireOf(page), `round ${round}`);
  }
});
