// A dropdown's list that scrolls, and may draw only the options in view.

const MOST_LISTED = 500;
const DRAW_PATIENCE_MS = 600;

/** @typedef {{box: Element, choices: Choice[]}} List */

/** The box that scrolls the options. A virtual list may hide its overflow and draw its own bar. @param {List} list */
function paneOf({ box: list, choices }) {
  /** @param {Element} box */
  const holdsMore = (box) =>
    box.scrollHeight > box.clientHeight + 4 && /auto|scroll|hidden/.test(getComputedStyle(box).overflowY);
  const pane = climb(parentOf(/** @type {Element} */ (choices[0].line.el)), holdsMore);
  return pane && pane !== document.documentElement && (pane === list || !encloses(pane, lastAction.el)) ? pane : null;
}

/** From where to where a pane has drawn something, and the height of one option. @param {Element} pane @param {List} list */
function drawnPartOf(pane, { choices }) {
  const first = /** @type {Element} */ (choices[0].line.el);
  let { top, bottom, height: row } = first.getBoundingClientRect();
  for (const line of linesInside(pane)) {
    const el = anchorOf(line);
    if (!el || encloses(el, first)) continue;
    const box = el.getBoundingClientRect();
    if (hasArea(box)) [top, bottom] = [Math.min(top, box.top), Math.max(bottom, box.bottom)];
  }
  return { top, bottom, row };
}

/** How many screens long a list is that keeps room for rows which it has not drawn, and 0 for any other. @param {List} list */
function screensIfPartial(list) {
  const pane = list.choices.length <= MOST_LISTED && paneOf(list);
  if (!pane) return 0;
  const { top, bottom, row } = drawnPartOf(pane, list);
  return pane.scrollHeight - (bottom - top) > 3 * row ? Math.ceil(pane.scrollHeight / pane.clientHeight) : 0;
}

function openListNow() {
  refresh(false);
  const control = dropdownNow();
  const list = control && listOf(control);
  const pane = list && paneOf(list);
  return pane && { pane, ...drawnPartOf(pane, list) };
}

/** Scrolls the open list to its start, or past what it has drawn, and waits until it has filled its view.
 * @param {{rewind: boolean}} request @returns {Promise<'moved' | 'end' | 'blank'>} */
async function scrollList({ rewind }) {
  const before = openListNow();
  if (!before) return 'blank';
  const { pane, bottom, row } = before;
  const from = pane.scrollTop;
  const step = rewind ? -from : Math.max(bottom - pane.getBoundingClientRect().top - row, row);
  pane.scrollBy({ top: step, behavior: 'instant' });
  const moved = rewind || pane.scrollTop !== from;
  for (const deadline = performance.now() + DRAW_PATIENCE_MS; performance.now() < deadline; ) {
    await nextFrame();
    const [now, view] = [openListNow(), pane.getBoundingClientRect()];
    const slack = Math.min(1.5 * row, view.height / 3);
    if (now && now.top <= view.top + slack && now.bottom >= view.bottom - slack) return moved ? 'moved' : 'end';
  }
  return 'blank';
}
