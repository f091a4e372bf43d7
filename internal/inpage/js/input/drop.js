// Where a dragged element has ended.

/** @type {{held: Element, onto: Element, point: Point | null, words: string, place: string, by: Point | null, box: DOMRect} | null} */
let carried = null;

/** Where an element stands among its neighbours and on the page. @param {Element} el */
function placeOf(el) {
  const { x, y } = el.getBoundingClientRect();
  let [left, top] = [x, y];
  climb(parentOf(el), (box) => {
    [left, top] = [left + box.scrollLeft, top + box.scrollTop];
  });
  return `${Math.round(left / 8)} ${Math.round(top / 8)}`;
}

/** @param {{id: number, onto: number, point: Point | null, by: Point | null}} drag */
function watchDrag({ id, onto, point, by }) {
  const [held, destination] = [elementOf(id), elementOf(onto)];
  carried = held &&
    destination && {
      held,
      onto: destination,
      point,
      words: tidy(shownText(held)),
      place: placeOf(held),
      by,
      box: held.getBoundingClientRect(),
    };
}

/** @returns {string} where the element, or one with its words, now is: there, elsewhere, unmoved, unknown, or by DX,DY */
function readDrop() {
  if (!carried) return 'unknown';
  const { onto, point, words, place, by, box } = carried;
  const same = (/** @type {Element} */ el) => el.isConnected && tidy(shownText(el)) === words;
  const held = same(carried.held) ? carried.held : lastAction.identity?.el;
  carried = null;
  if (!held || !same(held)) return 'unknown';
  if (by) {
    const now = held.getBoundingClientRect();
    const [dx, dy] = [Math.round(now.x - box.x), Math.round(now.y - box.y)];
    if (!dx && !dy) return 'unmoved';
    return Math.hypot(dx - by.x, dy - by.y) < 2 ? 'there' : `by ${dx},${dy}`;
  }
  if (!onto.isConnected) return 'unknown';
  if (placeOf(held) === place) return 'unmoved';
  const own = held.getBoundingClientRect();
  const goal = point ? new DOMRect(point.x, point.y, 1, 1) : onto.getBoundingClientRect();
  const near = touches(new DOMRect(own.x - 24, own.y - 24, own.width + 48, own.height + 48), goal);
  return (!point && encloses(onto, held)) || near ? 'there' : 'elsewhere';
}
