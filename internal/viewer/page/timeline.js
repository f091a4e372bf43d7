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
 * @property {boolean} waiting
 * @property {string[] | null} recoveries
 * @property {string[] | null} effect
 * @property {{code: string, message: string} | null} error
 */

const MAX_ENTRIES = 300;
const DAY = new Intl.DateTimeFormat([], { dateStyle: 'full' });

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

/** @type {Map<string, number>} */
const hues = new Map();

/** Each name keeps one colour, wherever it stands. @param {HTMLElement} el @param {string} name @param {string} id */
function showName(el, name, id) {
  const shown = name === 'ZEROTABPAGE' ? 'default' : name || id;
  if (shown && !hues.has(shown)) hues.set(shown, (hues.size * 105 + 200) % 360);
  setText(el, shown);
  el.hidden = !shown;
  el.style.setProperty('--hue', String(hues.get(shown)));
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
  Object.assign(item.dataset, { tab: entry.tabId, name: entry.tab, time: entry.time });
  if (entry.error) item.className = 'failed';
  else if (byPerson || entry.handsOver) item.className = 'person';
  else if (!entry.effect?.length) item.className = 'quiet';
  part('b', item).textContent = byPerson ? `A person ${entry.command}` : entry.command;
  part('.what span', item).textContent = entry.arguments;
  for (const note of entry.recoveries ?? []) {
    part('ul', item).appendChild(effectLine(`↻ ${note}`)).className = 'recovery';
  }
  part('ul', item).append(...(entry.error ? [`✗ ${entry.error.message}`] : (entry.effect ?? [])).map(effectLine));
  showName(part('.name', item), entry.tab, entry.tabId);
  const took = entry.ms < 1000 ? `${Math.round(entry.ms)} ms` : `${(entry.ms / 1000).toFixed(1)} s`;
  part('.face', item).textContent = byPerson ? '' : entry.face + (entry.ms ? ` · ${took}` : '');
  part('time', item).textContent = new Date(entry.time).toLocaleTimeString([], { hourCycle: 'h23' });
  return item;
}

function clearTimeline() {
  part('#timeline').replaceChildren();
}

/** The newest stands first. @param {Entry[]} entries */
function addEntries(entries) {
  const timeline = part('#timeline');
  timeline.prepend(...entries.map(entryItem).reverse());
  while (timeline.children.length > MAX_ENTRIES) timeline.lastElementChild?.remove();
  filterTimeline();
}

/** @param {Entry[]} entries the commands that run or wait */
function showUnfinished(entries) {
  const items = entries.map((entry) => {
    const item = entryItem(entry);
    item.className = entry.waiting ? 'waiting' : 'running';
    item.dataset.state = entry.waiting
      ? 'Waiting for its turn'
      : `Running${entry.handsOver ? ', until a person is done' : ''}`;
    part('ul', item).append(effectLine(''));
    return item;
  });
  part('#unfinished').replaceChildren(...items.reverse());
  filterTimeline();
}

/** @param {string} time @returns {string} nothing for today */
function dayOf(time) {
  const day = new Date(time);
  return day.toDateString() === new Date().toDateString() ? '' : DAY.format(day);
}

/** Also brings up to date what depends on the tabs and the clock: why a command waits, and where a day begins. */
function filterTimeline() {
  const only = field('#only').checked && frontTab();
  let dayAbove = '';
  for (const item of document.querySelectorAll('aside ol > li')) {
    if (!(item instanceof HTMLElement)) continue;
    const { tab, name, time = '', state } = item.dataset;
    item.hidden = only ? tab !== only.id && !(name && name === only.name) : false;
    if (state) {
      const held = item.className === 'waiting' && tabs.some((open) => open.paused && open.name === name);
      setText(part('ul li', item), held ? 'Waiting: the tab is paused' : state);
    } else if (!item.hidden) {
      const day = dayOf(time);
      setText(part('h3', item), day === dayAbove ? '' : day || 'Today');
      dayAbove = day;
    }
  }
}
