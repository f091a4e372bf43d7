// The timeline, and what the page's scripts share. Whatever comes from a page is only ever set as text.

/**
 * @typedef {object} Entry
 * @property {string} time
 * @property {string} face
 * @property {string} tab
 * @property {string} tabId
 * @property {string} command
 * @property {string} arguments
 * @property {number} ms
 * @property {boolean} handsOver
 * @property {string[] | null} effect
 * @property {{code: string, message: string} | null} error
 */

const MAX_ENTRIES = 300;

/** @param {string} selector @param {ParentNode} within */
function part(selector, within = document) {
  return /** @type {HTMLElement} */ (within.querySelector(selector));
}

/** @param {string} selector */
function field(selector) {
  return /** @type {HTMLInputElement} */ (part(selector));
}

/** @param {string} selector of a template */
function stamp(selector) {
  const { content } = /** @type {HTMLTemplateElement} */ (part(selector));
  return /** @type {HTMLElement} */ (content.children[0].cloneNode(true));
}

/** Leaves the same text alone, so that a screen reader does not hear it again.
 * @param {HTMLElement} el @param {string} text */
function setText(el, text) {
  if (el.textContent !== text) el.textContent = text;
}

/** Each tab keeps one colour, wherever it is named. @param {HTMLElement} el @param {string} name @param {string} id */
function showName(el, name, id) {
  setText(el, name === 'ZEROTABPAGE' ? 'default' : name || id);
  el.style.setProperty('--hue', String((Number(id.slice(1)) * 105 + 95) % 360));
}

/** @param {string} line */
function effectLine(line) {
  const item = document.createElement('li');
  item.textContent = line.replaceAll(/ \[ref=e\d+\]/g, '');
  return item;
}

/** @param {Entry} entry */
function entryItem(entry) {
  const item = stamp('#entry');
  const byPerson = entry.face === 'viewer';
  item.dataset.tab = entry.tabId;
  if (entry.error) item.className = 'failed';
  else if (byPerson || entry.handsOver) item.className = 'person';
  else if (!entry.effect?.length) item.className = 'quiet';
  part('b', item).textContent = byPerson ? `A person ${entry.command}` : entry.command;
  part('.what span', item).textContent = entry.arguments;
  part('ul', item).append(...(entry.error ? [`✗ ${entry.error.message}`] : (entry.effect ?? [])).map(effectLine));
  showName(part('.name', item), entry.tab, entry.tabId);
  const took = entry.ms < 1000 ? `${Math.round(entry.ms)} ms` : `${(entry.ms / 1000).toFixed(1)} s`;
  part('.face', item).textContent = byPerson ? '' : `${entry.face} · ${took}`;
  part('time', item).textContent = new Date(entry.time).toLocaleTimeString([], { hourCycle: 'h23' });
  return item;
}

/** The newest stands first. @param {Entry[]} entries */
function addEntries(entries) {
  const timeline = part('#timeline');
  timeline.prepend(...entries.map(entryItem).reverse());
  while (timeline.children.length > MAX_ENTRIES) timeline.lastElementChild?.remove();
}

/** @param {string} front the id of the tab in front */
function filterTimeline(front) {
  const only = field('#only').checked;
  for (const item of part('#timeline').children) {
    if (item instanceof HTMLElement) item.hidden = only && item.dataset.tab !== front;
  }
}
