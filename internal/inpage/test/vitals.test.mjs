import assert from 'node:assert/strict';
import { test } from 'node:test';
import { load } from './load.mjs';

const { worstBurst, slowestOf } = load(['services/vitals.js']);

const shifts = (...times) => times.map((startTime) => ({ startTime, value: 1 }));

for (const [name, list, want] of [
  ['nothing has moved', [], 0],
  ['a second apart is another burst', shifts(0, 999, 1999), 2],
  ['a burst ends after five seconds', shifts(0, 900, 1800, 2700, 3600, 4500, 5000, 5100), 6],
  ['a later burst may be worse', shifts(0, 3000, 3100), 2],
  ['what follows input is excused', [...shifts(0), { startTime: 1, value: 9, hadRecentInput: true }], 1],
]) {
  test(`worstBurst: ${name}`, () => assert.equal(worstBurst(list).value, want));
}

test('slowestOf: an interaction is its slowest event, with any target that it has', () => {
  const events = [
    { interactionId: 1, duration: 24, target: 'link' },
    { interactionId: 0, duration: 900, target: 'hovered' },
    { interactionId: 2, duration: 16, target: 'button' },
    { interactionId: 2, duration: 300, target: null },
  ];
  assert.equal(`${slowestOf(events).map(({ duration, target }) => `${duration} ${target}`)}`, '300 button,24 link');
});
