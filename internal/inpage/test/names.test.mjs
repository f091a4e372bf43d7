// The parts of naming that read only an element's own fields. The rest needs a DOM, and is tested in e2e.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { load } from './load.mjs';

const { transformed, buttonCaption } = load(['base/text.js', 'describe/names.js'], {
  STYLE: { textTransform: (style) => style.textTransform },
  watched: (read, from) => read(from),
});

for (const [textTransform, text, want] of [
  ['none', 'Save draft', 'Save draft'],
  ['uppercase', 'Straße', 'STRASSE'],
  ['uppercase', 'удалить', 'УДАЛИТЬ'],
  ['uppercase', '削除 חדש', '削除 חדש'],
  ['lowercase', 'ΟΔΟΣ', 'οδος'],
  ['capitalize', 'état civil', 'État Civil'],
  ['capitalize', "don't stop iOS", "Don't Stop IOS"],
  ['capitalize', 'новый\nзаказ', 'Новый\nЗаказ'],
]) {
  test(`${textTransform}: ${JSON.stringify(text)}`, () => assert.equal(transformed(text, { textTransform }), want));
}

for (const [{ value = null, ...input }, want] of [
  [{ type: 'submit' }, 'Submit'],
  [{ type: 'submit', value: '送信' }, '送信'],
  [{ type: 'submit', value: '' }, ''],
  [{ type: 'reset' }, 'Reset'],
  [{ type: 'button', value: 'إرسال' }, 'إرسال'],
  [{ type: 'image', alt: 'Suchen', value: 'go', title: 'Los' }, 'Suchen'],
  [{ type: 'image', title: 'Los' }, 'Los'],
  [{ type: 'file', multiple: true }, 'Choose Files'],
  [{ type: 'password', value: 'hunter2' }, ''],
]) {
  test(`an input's own caption: ${JSON.stringify({ ...input, value })}`, () =>
    assert.equal(buttonCaption({ ...input, getAttribute: () => value }), want));
}
