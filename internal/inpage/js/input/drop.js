// Where a dragged element has ended.

/** @type {{held: Element, onto: Element, words: string, place: string} | null} */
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

/** @param {{id: number, onto: number}} drag */
function watchDrag({ id, onto }) {
  const [held, destination] = [elementOf(id), elementOf(onto)];
  carried = held && destination && { held, onto: destination, words: tidy(shownText(held)), place: placeOf(held) };
}

/** @returns {'there' | 'elsewhere' | 'unmoved' | 'unknown'} where the element, or one with its words, now is */
function readDrop() {
  if (!carried) return 'unknown';
  const { onto, words, place } = carried;
  const same = (/** @type {Element} */ el) => el.isConnected && tidy(shownText(el)) === words;
  const held = same(carried.held) ? carried.held : lastAction.identity?.el;
  carried = null;
  if (!held || !same(held) || !onto.isConnected) return 'unknown';
  if (placeOf(held) === place) return 'unmoved';
  const [own, goal] = [held, onto].map((el) => el.getBoundingClientRect());
  const near = touches(new DOMRect(own.x - 24, own.y - 24, own.width + 48, own.height + 48), goal);
  return encloses(onto, held) || near ? 'there' : 'elsewhere';
}
