// In doubt a ref is stale. The clock excuses a time, and the caller's action only what it edited or stepped.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { load } from './load.mjs';

const { Family, judgeRecord, isRenamed } = load(['base/text.js', 'identity/clock.js', 'identity/record.js']);

/** A row is written "piece | piece". `twin` is the row of another control with the same name. */
function judge(was, is, { twin, ...circumstances } = {}) {
  const pieces = (row) => row.split(' | ');
  const family = new Family([was, twin ?? []].flat().map(pieces));
  return judgeRecord(pieces(was), pieces(is), { family, ...circumstances });
}

const pressed = (name, more) => ({ deed: { name }, ...more });

for (const [name, was, is, circumstances] of [
  ['nothing changed', 'Alder | Oslo', 'Alder | Oslo'],
  ['a toolbar floats in', 'Alder | Oslo', 'Bold | Alder | Italic | Oslo | Share'],
  ['an error beside a lone control goes', 'Email | Required', 'Email', { loose: true }],
  ['a time, in English', 'Docs | 2 min ago', 'Docs | 3 min ago', { twin: 'App | 5 min ago' }],
  ['a time, in German', 'Doku | vor 59 Minuten', 'Doku | vor 1 Stunde', { twin: 'App | gestern' }],
  ['a time, in Russian', 'Сборка | 4 минуты назад', 'Сборка | 5 минут назад', { twin: 'Тест | вчера' }],
  ['a time, in Chinese', '文档 | 2分钟前', '文档 | 3分钟前', { twin: '应用 | 昨天' }],
  ["the row's own +", 'Tea | 1 | $4.00', 'Tea | 2 | $8.00', pressed('+', { twin: 'Milk | 1 | $2.00' })],
  ['a step, in Japanese', 'お茶 | 数量: 1', 'お茶 | 数量: 2', pressed('増やす', { twin: '牛乳 | 数量: 1' })],
  ['a count after its name', 'Rice, quantity 1', 'Rice, quantity 2', pressed('More', { twin: 'Tea, quantity 4' })],
  ['a count that a twin has too', 'Rice | Qty 1', 'Rice | Qty 2', pressed('More', { twin: 'Tea | Qty 1' })],
  ['the same count again', 'Rice | Qty 2', 'Rice | Qty 3', pressed('More', { twin: 'Tea | Qty 1', hasStepped: true })],
  ['a like', 'A post | 7 likes', 'A post | 8 likes', pressed('Like', { twin: 'Another | 2 likes' })],
  ['a lone counter', 'Count: 0', 'Count: 1', pressed('Increment')],
  ['what is left to type', '140 left', '128 left', { deed: { name: 'Note', edits: true }, loose: true }],
  ['an edit', 'Tea | $4.00', 'Tea | $20.00', { deed: { name: 'Amount', edits: true }, twin: 'Milk | $2.00' }],
]) {
  test(`the same record: ${name}`, () => assert.equal(judge(was, is, circumstances), 'same'));
}

for (const [name, was, is, circumstances] of [
  ['another name', 'Alder | Oslo', 'Birch | Oslo'],
  ['another name, in Greek', 'Νίκος | Αθήνα', 'Μαρία | Αθήνα'],
  ['another name, in Hebrew', 'דוד | חיפה', 'שרה | חיפה'],
  ['another name, in Thai', 'สมชาย', 'สมหญิง'],
  ['a piece has gone from a row', 'Alder | Oslo', 'Oslo', { twin: 'Birch | Oslo' }],
  ['the next order', 'Order 1041', 'Order 1042'],
  ['"Account" is no count', 'Account 7', 'Account 8'],
  ['nor after a press', 'Account 7', 'Account 8', pressed('Freeze')],
  ['the next order, in German', 'Bestellung 1041', 'Bestellung 1042', pressed('Stornieren')],
  ['the next order, in Russian', 'Заказ 1041', 'Заказ 1042', pressed('Отменить')],
  ['the next order, in Japanese', '注文1041', '注文1042', pressed('取り消す')],
  ['the next order, in Arabic digits', 'طلب ١٠٤١', 'طلب ١٠٤٢', pressed('إلغاء')],
  ['the next order, in Hindi', 'ऑर्डर 1041', 'ऑर्डर 1042', pressed('रद्द करें')],
  ['the next ticket', 'Ticket #7', 'Ticket #8', pressed('Escalate')],
  ['the next key', 'BUG-7', 'BUG-8', pressed('Escalate')],
  ['the next order, after a colon', 'Order: 1041', 'Order: 1042', pressed('Void')],
  ['the next order, in brackets', 'Invoice (1041)', 'Invoice (1042)', pressed('Void')],
  ['the next order, in a sentence', 'Order 7 placed', 'Order 8 placed', pressed('Void')],
  ['the next of bare numbers', '7', '8', pressed('Void')],
  ['the next ticket, under words that stay', 'Queue | Ticket 12', 'Queue | Ticket 13', pressed('Void')],
  ['the next day, under words that stay', 'Bookings | 2026-03-12', 'Bookings | 2026-03-11', pressed('Void')],
  ['the next number, just as old', '4 | 5 min ago', '5 | 5 min ago', pressed('Void', { twin: '3 | 6 min ago' })],
  ['the next number, in the same state', '4 | Open', '5 | Open', pressed('Void', { twin: '3 | Sent' })],
  [
    'the next ticket, in the same state',
    'Open | Ticket 4',
    'Open | Ticket 5',
    pressed('Void', { twin: 'Sent | Ticket 3' }),
  ],
  ['a step beside another order', 'Order 1041 | Items: 1', 'Order 1077 | Items: 2', pressed('+')],
  ['an edit beside another order', 'Order 1041', 'Order 1042', { deed: { name: 'Note', edits: true }, loose: true }],
  ['a numbered heading', 'Step: 1', 'Step: 2', pressed('+', { titles: ['Step: 1'] })],
  ['a count that nobody stepped', 'Tea | 1', 'Tea | 2', { twin: 'Milk | 1' }],
  ['a word that uses a record up', 'Left: 3', 'Left: 2', pressed('Löschen')],
  ['a time that goes back', 'Docs | 5 min ago', 'Docs | 2 min ago', { twin: 'App | 9 min ago' }],
  ['a time that alone tells rows apart', 'Backup | 2 min ago', 'Backup | 3 min ago', { twin: 'Backup | 9 min ago' }],
  ['a time that jumps', 'Backup | 2 days ago', 'Backup | 5 days ago'],
  ['a name that changes with a time', 'Alder, 2 min ago', 'Birch, 3 min ago'],
]) {
  test(`stale: ${name}`, () => assert.match(judge(was, is, circumstances), /^(other|doubtful)$/));
}

for (const [was, is, ticks, want] of [
  ['ACME | $10.00', 'ACME | $10.05', 0, 'doubtful'],
  ['ACME | $10.00', 'ACME | $10.05', 2, 'ticked'],
  ['ACME | 10,00 €', 'ACME | 10,05 €', 2, 'ticked'],
  ['Order 1041', 'Order 1042', 9, 'other'],
  ['old-3 €5', 'old-5 €5', 9, 'other'],
]) {
  test(`"${was}" → "${is}" after ${ticks} ticks is ${want}`, () => assert.equal(judge(was, is, { ticks }), want));
}

for (const [was, is, how, want] of [
  ['Play', 'Pause', { pressed: true }, true],
  ['再生', '一時停止', { pressed: true }, true],
  ['Show details', 'Hide details', { pressed: true, flipped: true }, true],
  ['Inbox (3)', 'Inbox (4)', {}, true],
  ['Входящие (3)', 'Входящие (4)', {}, true],
  ['Email', 'Email: required', { field: true }, true],
  ['Saved 2 min ago', 'Saved 3 min ago', {}, true],
  ['Play', 'Pause', {}, false],
  ['Play', 'Pause', { pressed: true, taken: (name) => name === 'Pause' }, false],
  ['Alder', 'Birch', { pressed: true, listed: true }, false],
  ['Delete Alder', 'Delete Birch', { pressed: true }, false],
  ['Удалить Анну', 'Удалить Бориса', { pressed: true }, false],
  ['山田を削除', '佐藤を削除', { pressed: true }, false],
  ['حذف أحمد', 'حذف سارة', { pressed: true }, false],
  ['Cancel order 1041', 'Cancel order 1042', { pressed: true }, false],
  ['Delete (3)', 'Delete (4)', {}, false],
  ['Copy (3)', 'Copy (4)', { numbered: true }, false],
  ['Address', 'Address 2', { field: true }, false],
  ['Order 1041 (3)', 'Order 1042 (3)', {}, false],
  ['Name', 'Name of spouse', { field: true }, false],
  ['Name', 'Names', { field: true }, false],
  ['Search', '', { field: true, pressed: true, taken: () => true }, true],
  ['Search', '', { field: true, taken: () => true }, false],
]) {
  test(`"${was}" → "${is}" (${Object.keys(how)}) is ${want ? 'the same control' : 'another'}`, () =>
    assert.equal(isRenamed(was, is, { taken: () => false, numbered: false, ...how }), want));
}
