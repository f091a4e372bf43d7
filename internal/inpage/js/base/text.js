// Plain text. Nothing here touches the DOM.

/** Collapses ASCII white space, as layout does. @param {string} text */
function collapse(text) {
  return text.replace(/[\t\n\f\r ]{2,}|[\t\n\f\r]/g, ' ');
}

/** @param {string} text */
function tidy(text) {
  return collapse(text).trim();
}

/** It never leaves half of a surrogate pair. @param {string} text @param {number} limit */
function shorten(text, limit) {
  if (text.length <= limit) return text;
  const start = text.slice(0, limit - 1).replace(/\p{Cs}$/u, '');
  return `${start.trimEnd()}…`;
}

/** @param {string} list */
function wordSet(list) {
  return new Set(list.trim().split(/\s+/));
}

/** @param {string[]} items */
function tally(items) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** The text with every number alike, and without the s that English adds after one. @param {string} text */
function skeleton(text) {
  return text.replace(/\p{Nd}+(?:[.,:\u202f]\p{Nd}+)*/gu, '0').replace(/(0 \p{L}+)s(?![\p{L}\d])/gu, '$1');
}

/** Icon fonts draw their pictures with private-use characters, which say nothing. @param {string} text */
function withoutGlyphs(text) {
  return /[\ue000-\uf8ff\udb80-\udbff]/.test(text) ? text.replace(/\p{Co}+/gu, '') : text;
}

/** @param {string[]} a @param {string[]} b */
function isEqual(a, b) {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

/** Whether a computed colour paints nothing. @param {string} color */
function isClear(color) {
  return /^rgba\(.*, 0\)$|\/ 0\)$/.test(color);
}
