import assert from 'node:assert/strict';
import { test } from 'node:test';
import { load } from './load.mjs';

const FILES = ['base/text.js', 'identity/clock.js'];
const { readTime, steady, passedByClock } = load(FILES);
const [MINUTE, HOUR, DAY] = [60, 3600, 86400];

for (const [text, age, rest = ''] of [
  ['5 minutes ago', 5 * MINUTE],
  ['5 min ago', 5 * MINUTE],
  ['5m ago', 5 * MINUTE],
  ['1 day ago', DAY],
  ['an hour ago', HOUR],
  ['just now', 0],
  ['Yesterday', DAY],
  ['in 3 hours', -3 * HOUR],
  ['in 1 day', -DAY],
  ['Build 41, 2 hours ago', 2 * HOUR, 'build 41,'],
  ['vor 5 Minuten', 5 * MINUTE],
  ['vor 1 Tag', DAY],
  ['il y a 2 heures', 2 * HOUR],
  ['il y a 1 jour', DAY],
  ['hace 3 días', 3 * DAY],
  ['1 dzień temu', DAY],
  ['22 минуты назад', 22 * MINUTE],
  ['5 минут назад', 5 * MINUTE],
  ['πριν από 5 λεπτά', 5 * MINUTE],
  ['3 dakika önce', 3 * MINUTE],
  ['قبل 5 دقائق', 5 * MINUTE],
  ['قبل ٥ دقائق', 5 * MINUTE],
  ['לפני 5 דקות', 5 * MINUTE],
  ['5 मिनट पहले', 5 * MINUTE],
  ['5 分前', 5 * MINUTE],
  ['5分前', 5 * MINUTE],
  ['更新于5分钟前', 5 * MINUTE, '更新于'],
  ['5분 전', 5 * MINUTE],
  ['5 phút trước', 5 * MINUTE],
]) {
  test(`"${text}" is a time`, () => {
    const time = readTime(text);
    assert.deepEqual([time?.age + 0, time?.rest], [age, rest]);
  });
}

for (const text of [
  'Order 1041',
  'Snow boots',
  'Nowak',
  '5 minutes',
  '12:30',
  'Room B-12 A',
  'Сегодняшний',
  '注文 5',
]) {
  test(`"${text}" is no time`, () => assert.equal(steady(text), text));
}

test("the page's own language is read too", () => {
  const hungarian = load(FILES, { document: { documentElement: { lang: 'hu-HU' } } });
  assert.equal(readTime('5 perccel ezelőtt'), null);
  assert.equal(hungarian.readTime('5 perccel ezelőtt').age, 5 * MINUTE);
});

for (const [was, is, elapsed, want] of [
  ['2 min ago', '3 min ago', 1, true],
  ['just now', '1 minute ago', 1, true],
  ['59 minutes ago', '1 hour ago', 1, true],
  ['44 minutes ago', 'an hour ago', 1, true],
  ['21 hours ago', 'a day ago', 1, true],
  ['today', 'yesterday', 1, true],
  ['in 3 minutes', 'in 2 minutes', 1, true],
  ['vor 23 Stunden', 'vor 1 Tag', 1, true],
  ['1 минуту назад', '2 минуты назад', 1, true],
  ['2 min ago', '40 min ago', 38 * MINUTE, true],
  ['2 min ago', '40 min ago', 1, false],
  ['3 min ago', '2 min ago', 1, false],
  ['Backup, 2 days ago', 'Backup, 5 days ago', 1, false],
  ['1 year ago', '4 years ago', 1, false],
  ['just now', '1 hour ago', 1, false],
  ['2 days ago', 'last month', 1, false],
  ['2 weeks ago', 'last year', 1, false],
  ['3日前', '6日前', 1, false],
  ['Order 7, 2 min ago', 'Order 8, 3 min ago', 60, false],
  ['Order 7', 'Order 8', 60, false],
]) {
  test(`the clock ${want ? 'explains' : 'does not explain'} "${was}" → "${is}" after ${elapsed} s`, () =>
    assert.equal(passedByClock(was, is, elapsed), want));
}
