// Answers that stay true for the length of one call from Go, and are dear to get again.

const perCall = {
  /** @type {Map<Node, Map<Element, HTMLLabelElement[]>>} */
  labels: new Map(),
  /** @type {Set<Element> | 'any' | null} */
  decorated: null,
  /** @type {Map<Element, DOMRect>} */
  boxes: new Map(),
  /** @type {Map<Node, (string | null)[]>} */
  active: new Map(),
  /** @type {Set<Element> | null} */
  editors: null,
};

function forgetPerCall() {
  perCall.labels.clear();
  perCall.decorated = perCall.editors = null;
  perCall.boxes.clear();
  perCall.active.clear();
}

/** The element's box as of the last refresh or the start of the call, so never for use after scrolling or waiting.
 * @param {Element} el */
function boxOf(el) {
  const box = perCall.boxes.get(el) ?? el.getBoundingClientRect();
  perCall.boxes.set(el, box);
  return box;
}
