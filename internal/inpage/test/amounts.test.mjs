import assert from 'node:assert/strict';
import { test } from 'node:test';
import { load } from './load.mjs';

const { amountsIn } = load(['see/amounts.js']);

for (const [text, want] of [
  ['Pay €9', ['€9']],
  ['Total: $1,299.50.', ['$1,299.50']],
  ['1 299,00 € inkl. MwSt.', ['1 299,00 €']],
  ['2 €39 €78', ['€39', '€78']],
  ['NOK 94 or 12 USD', ['NOK 94', '12 USD']],
  ['kr. 49, then 980円', ['kr. 49', '980円']],
  ['Order 1041 of 3 krakens, 5 min ago', []],
]) {
  test(`the amounts in ${text}`, () => assert.deepEqual([...amountsIn(text)], want));
}

test('a sum is found whole among other words', () => {
  for (let seed = 1, round = 0; round < 300; round++) {
    seed = (seed * 48271) % 2147483647;
    const locale = ['en-US', 'de-DE', 'fr-FR', 'nb-NO', 'de-CH'][seed % 5];
    const currency = ['EUR', 'NOK', 'CHF'][seed % 3];
    const sum = ((seed % 10 ** (2 + (seed % 7))) / 100).toLocaleString(locale, { style: 'currency', currency });
    assert.deepEqual([...amountsIn(`Pay ${sum} now`)], [sum]);
  }
});
