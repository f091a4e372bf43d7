import assert from 'node:assert/strict';
import { test } from 'node:test';
import { load } from './load.mjs';

const { tidy, shorten, skeleton, withoutGlyphs } = load(['base/text.js']);

for (const [name, text, want] of [
  ['runs of white space', ' Save \t\n  changes\r\n', 'Save changes'],
  ['a single line break', 'Save\nchanges', 'Save changes'],
  ['a no-break space stays', '10\u00a0€', '10\u00a0€'],
  ['an ideographic space stays', '山田\u3000太郎', '山田\u3000太郎'],
  ['a Persian half space stays', 'می\u200cخواهم', 'می\u200cخواهم'],
]) {
  test(`tidy: ${name}`, () => assert.equal(tidy(text), want));
}

for (const [name, text, limit, want] of [
  ['what fits is whole', 'Speichern', 9, 'Speichern'],
  ['the mark counts', 'Speichern', 8, 'Speiche…'],
  ['no space before the mark', 'Save all changes', 6, 'Save…'],
  ['Japanese', '変更を保存しますか', 5, '変更を保…'],
  ['an emoji is not cut in half', 'ab😀cd', 4, 'ab…'],
  ['nor is a rare Han character', '𠮷野家の牛丼', 2, '…'],
  ['an emoji that fits', 'a😀bcd', 4, 'a😀…'],
]) {
  test(`shorten: ${name}`, () => assert.equal(shorten(text, limit), want));
}

for (const [a, b, alike] of [
  ['Order 1041', 'Order 7', true],
  ['1 item', '12 items', true],
  ['$1,299.00', '$5', true],
  ['1.299,00 €', '5 €', true],
  ['1\u202f299,00 €', '999,00 €', true],
  ['9:59', '10:00:01', true],
  ['طلب ١٢', 'طلب ٣', true],
  ['ऑर्डर १२', 'ऑर्डर ७', true],
  ['注文１２', '注文３', true],
  ['Order 1041', 'Invoice 1041', false],
  ['Account', 'Accounts', false],
  ['Заказ 5', 'Счёт 5', false],
  ['2 Kasım', '2 Kaım', false],
  ['Seats 1 2', 'Seats 12', false],
]) {
  test(`skeleton: "${a}" and "${b}" ${alike ? 'differ only in numbers' : 'differ in words'}`, () =>
    assert.equal(skeleton(a) === skeleton(b), alike));
}

for (const [name, text, want] of [
  ['an icon font', '\uf1f8 Delete', ' Delete'],
  ['an icon beyond the first plane', '\u{f01b4}Удалить', 'Удалить'],
  ['an emoji stays', '🗑 削除', '🗑 削除'],
  ['Korean and Arabic ligatures stay', '삭제 ﷲ', '삭제 ﷲ'],
]) {
  test(`withoutGlyphs: ${name}`, () => assert.equal(withoutGlyphs(text), want));
}
