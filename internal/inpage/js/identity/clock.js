// Times that the clock alone changes, such as "5 min ago", as Intl writes them. Nothing here touches the DOM.

/** Pages often declare another language than they use, so the page's own is only the first of these. */
const CLOCK_LOCALES = 'en de fr es it pt nl sv da nb fi pl cs ru uk tr el ar he hi ja ko zh zh-Hant vi id th';
const UNIT_SECONDS = { second: 1, minute: 60, hour: 3600, day: 86400, week: 604800, month: 2592000, year: 31536000 };

/**
 * @typedef {object} TimePhrase
 * @property {string} before the words before its number, or all its words if it has none
 * @property {string} after
 * @property {number} unit in seconds
 * @property {number} age in units for a phrase with no number; else 1 for the past and -1 for the future
 * @property {boolean} counted whether it has a number
 */

/** Made on first use, which takes some tens of milliseconds. @type {TimePhrase[] | undefined} */
let timePhrases;

/** Sites leave out the full stops of short units, and some write Arabic or wide digits. @param {string} text */
function plainTime(text) {
  return text
    .toLowerCase()
    .replace(/[٠-٩۰-۹０-９]/g, (digit) => String(digit.charCodeAt(0) % 16))
    .replace(/\.(?!\d)/g, '')
    .replace(/\s+/g, ' ');
}

/** @returns {TimePhrase[]} */
function listTimePhrases() {
  /** @type {Map<string, TimePhrase>} */
  const found = new Map();
  /** @param {TimePhrase} phrase */
  const add = (phrase) => {
    const key = `${phrase.before}|${phrase.after}`;
    if (!found.has(key)) found.set(key, phrase);
  };
  const own = globalThis.document?.documentElement?.lang.match(/^[a-z]{2,3}\b/i) ?? [];
  for (const locale of new Set([...own, ...CLOCK_LOCALES.split(' ')])) {
    for (const style of /** @type {const} */ (['long', 'short', 'narrow', undefined])) {
      const format = new Intl.RelativeTimeFormat(locale, { style, numeric: style ? 'auto' : 'always' });
      for (const [name, unit] of Object.entries(UNIT_SECONDS)) {
        // One count for each plural form. Where "auto" says "yesterday", "always" says "1 day ago".
        for (const count of style ? [0, -1, -2, -3, -5, -11, -21, 1, 3, 5] : [-1, 1]) {
          const text = plainTime(format.format(count, /** @type {Intl.RelativeTimeFormatUnit} */ (name)));
          const [before, after] = text.split(/\p{Nd}+/u);
          if (after === undefined) add({ before, after: '', unit, age: -count, counted: false });
          // The narrow "-12 a" would also be found in "Room B-12 A".
          else if (count && !/^[-−+]$/.test(before))
            add({ before, after, unit, age: -Math.sign(count), counted: true });
        }
      }
    }
  }
  // Intl has no spelling for these, which the common date libraries write.
  for (const [name, unit] of Object.entries(UNIT_SECONDS)) {
    add({ before: `${name === 'hour' ? 'an' : 'a'} ${name} ago`, after: '', unit, age: 1, counted: false });
  }
  add({ before: '', after: ' mins ago', unit: 60, age: 1, counted: true });
  for (const before of ['just now', 'a few seconds ago']) add({ before, after: '', unit: 1, age: 0, counted: false });
  return [...found.values()];
}

/** Whether a word runs on across this place. Scripts without spaces have no such ends.
 * @param {string} text @param {number} at */
function splitsWord(text, at) {
  return at > 0 && /^[\p{sc=Latn}\p{sc=Cyrl}\p{sc=Grek}]{2}/u.test(text.slice(at - 1, at + 1));
}

/** The longest relative time in a text, and the text without it.
 * @param {string} original @returns {{rest: string, age: number, unit: number} | null} age and unit are in seconds */
function readTime(original) {
  const text = plainTime(original);
  const numbers = [...text.matchAll(/\d+/g)];
  let best = null;
  timePhrases ??= listTimePhrases();
  for (const { before, after, unit, age, counted } of timePhrases) {
    const number = counted
      ? numbers.find(({ 0: n, index }) => text.startsWith(after, index + n.length) && text.endsWith(before, index))
      : undefined;
    const start = number ? number.index - before.length : counted ? -1 : text.indexOf(before);
    const end = start + before.length + (number?.[0].length ?? 0) + after.length;
    if (start < 0 || splitsWord(text, start) || splitsWord(text, end)) continue;
    const rest = text.slice(0, start) + text.slice(end);
    if (!best || rest.length < best.rest.length) best = { rest, age: age * unit * Number(number?.[0] ?? 1), unit };
  }
  return best && { ...best, rest: best.rest.trim() };
}

/** The text without the part that changes by the clock. @param {string} text */
function steady(text) {
  return readTime(text)?.rest ?? text;
}

/** Whether time alone explains the change: it has gone forward, and by no more than a page's own clock may be out.
 * @param {string} was @param {string} is @param {number} elapsed in seconds */
function passedByClock(was, is, elapsed) {
  const [a, b] = [readTime(was), readTime(is)];
  if (!a || !b || a.rest !== b.rest || b.age < a.age) return false;
  const oldest = a.age + elapsed + Math.max(a.unit, 300);
  // Date libraries round up to the next unit early: "44 minutes ago" is followed by "an hour ago".
  return oldest >= (b.age === b.unit ? b.age * 0.75 : b.age);
}
