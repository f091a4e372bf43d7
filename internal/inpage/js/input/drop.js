// Where a dragged element has ended.

/** @type {{held: Element, onto: Element, point: Point | null, words: string, place: string} | null} */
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

/** @param {{id: number, onto: number, point: Point | null}} drag */
function watchDrag({ id, onto, point }) {
  const [held, destination] = [elementOf(id), elementOf(onto)];
  carried = held &&
    destination && { held, onto: destination, point, words: tidy(shownText(held)), place: placeOf(held) };
}

/** @returns {'there' | 'elsewhere' | 'unmoved' | 'unknown'} where the element, or one with its words, now is */
function readDrop() {
  if (!carried) return 'unknown';
  const { onto, point, words, place } = carried;
  const same = (/** @type {Element} */ el) => el.isConnected && tidy(shownText(el)) === words;
  const held = same(carried.held) ? carried.held : lastAction.identity?.el;
  carried = null;
  if (!held || !same(held) || !onto.isConnected) return 'unknown';
  if (placeOf(held) === place) return 'unmoved';
  const own = held.getBoundingClientRect();
  const goal = point ? new DOMRect(point.x, point.y, 1, 1) : onto.getBoundingClientRect();
  const near = touches(new DOMRect(own.x - 24, own.y - 24, own.width + 48, own.height + 48), goal);
  return (!point && encloses(onto, held)) || near ? 'there' : 'elsewhere';
}
