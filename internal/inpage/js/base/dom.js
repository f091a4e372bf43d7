// The composed tree: the DOM as it is drawn, with shadow roots and slots resolved.

/** Closed roots, which Go finds over CDP. @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();

/** @param {Element} el */
function shadowOf(el) {
  return el.shadowRoot ?? closedRoots.get(el) ?? null;
}

/** @param {Node} node @returns {Element | null} */
function parentOf(node) {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const root = shadowOf(parent);
  if (!root) return parent;
  const slots = [...root.querySelectorAll('slot')];
  return /** @type {Element} */ (node).assignedSlot ?? slots.find((s) => s.assignedNodes().includes(node)) ?? parent;
}

/** @param {Element} el @returns {Node[]} */
function childrenOf(el) {
  if (el instanceof HTMLSlotElement) {
    const assigned = el.assignedNodes();
    if (assigned.length) return assigned;
  }
  const children = [];
  for (let child = (shadowOf(el) ?? el).firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

/** The element itself or its nearest ancestor that passes the test.
 * @param {Element | null} el @param {(el: Element) => unknown} test */
function climb(el, test) {
  while (el && !test(el)) el = parentOf(el);
  return el;
}

/** @param {Element} outer @param {Element | null} inner */
function encloses(outer, inner) {
  return climb(inner, (el) => el === outer) !== null;
}

/** Every element below the scope, those in shadow roots included.
 * @param {Element | Document | ShadowRoot} scope @param {Element[]} found */
function elementsUnder(scope, found = []) {
  const own = scope instanceof Element && shadowOf(scope);
  if (own) elementsUnder(own, found);
  for (const el of scope.querySelectorAll('*')) {
    found.push(el);
    const root = shadowOf(el);
    if (root) elementsUnder(root, found);
  }
  return found;
}

/** The document and every shadow root in it, drawn or not. @param {Document | ShadowRoot} root
 * @returns {(Document | ShadowRoot)[]} */
function allRoots(root = document) {
  const roots = [root];
  const all = root.querySelectorAll('*');
  for (let i = 0, { length } = all; i < length; i++) {
    const inner = shadowOf(all[i]);
    if (inner) roots.push(...allRoots(inner));
  }
  return roots;
}

/** @param {Node} node */
function rootOf(node) {
  const root = node.getRootNode();
  return root instanceof ShadowRoot ? root : document;
}

/** The elements that an attribute such as aria-labelledby points at.
 * @param {Element} el @param {string} attribute */
function referenced(el, attribute) {
  const ids = el.getAttribute(attribute)?.split(/\s+/) ?? [];
  if (ids.length) alwaysWalkAgain();
  return ids.flatMap((id) => rootOf(el).getElementById(id) ?? []);
}

function focusedElement() {
  let el = document.activeElement;
  for (let inner = el; inner; inner = shadowOf(inner)?.activeElement ?? null) el = inner;
  return el === document.body ? null : el;
}

/** The element that a pointer at this place would reach. @param {number} x @param {number} y */
function elementAt(x, y) {
  let el = document.elementFromPoint(x, y);
  for (let root = el && shadowOf(el); root; root = shadowOf(el)) {
    const scope = root;
    const direct = root.elementFromPoint(x, y);
    // Over slotted text Chrome names the host, though the event passes through the slot's ancestors.
    const inner = direct === el ? root.elementsFromPoint(x, y).find((e) => e.getRootNode() === scope) : direct;
    if (!inner || inner === el) break;
    el = inner;
  }
  return el;
}

/** Whether the element is drawn with some size. Opacity does not count: a transparent control works.
 * @param {Element} el @returns {boolean} */
function isShown(el) {
  if (!el.checkVisibility({ visibilityProperty: true })) {
    if (getComputedStyle(el).display !== 'contents') return false;
  } else if (hasArea(el.getBoundingClientRect()) || isStroke(el)) {
    return true;
  } else if (getComputedStyle(el).overflow !== 'visible') {
    return false;
  }
  return childrenOf(el).some((child) => (child instanceof Element ? isShown(child) : hasArea(textBox(child))));
}

/** A level or upright line is drawn, though its box has no area. @param {Element} el */
function isStroke(el) {
  if (!(el instanceof SVGGeometryElement)) return false;
  const { width, height } = el.getBoundingClientRect();
  return width + height > 0 && getComputedStyle(el).stroke !== 'none';
}

/** @param {Node} node */
function textBox(node) {
  const range = document.createRange();
  range.selectNodeContents(node);
  return range.getBoundingClientRect();
}

/** @param {DOMRect} box */
function hasArea(box) {
  return box.width > 0 && box.height > 0;
}

function viewportBox() {
  return new DOMRect(0, 0, visualViewport?.width ?? innerWidth, visualViewport?.height ?? innerHeight);
}

/** @param {DOMRect} a @param {DOMRect} b */
function overlap(a, b) {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  const [right, bottom] = [Math.min(a.right, b.right), Math.min(a.bottom, b.bottom)];
  return new DOMRect(left, top, Math.max(0, right - left), Math.max(0, bottom - top));
}

/** @param {DOMRect} a @param {DOMRect} b */
function touches(a, b) {
  return a.left < b.right && a.right > b.left && a.top < b.bottom && a.bottom > b.top;
}

/** How much of the viewport the box takes, from 0 to 1. @param {DOMRect} box */
function screenShare(box) {
  const screen = viewportBox();
  const seen = overlap(box, screen);
  return (seen.width * seen.height) / (screen.width * screen.height || 1);
}

/** The text that a person sees in the element, shadow roots included. @param {Element} el @returns {string} */
function shownText(el) {
  const composed = shadowOf(el) || el instanceof HTMLSlotElement || el.querySelector('slot');
  if (!composed) return el instanceof HTMLElement ? el.innerText : (el.textContent ?? '');
  const parts = childrenOf(el).map((child) => {
    if (child instanceof Element) return isShown(child) ? ` ${shownText(child)} ` : '';
    return child instanceof Text ? child.data : '';
  });
  return tidy(parts.join(''));
}

/** childElementCount goes through all the children, which each child of a long list would pay for.
 * @param {Element} el @param {number} count */
function holdsAtLeast(el, count) {
  return el.children.item(count - 1) !== null;
}
