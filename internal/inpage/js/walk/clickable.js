// Controls that no role declares: a listener, a hand cursor or a tab stop is their only sign.

/** What each element listens for, as Go learns from Chrome. @type {WeakMap<Element, string>} */
const listeners = new WeakMap();
/** Elements with a listening descendant. @type {WeakSet<Element>} */
const holdsListener = new WeakSet();
/** By Chrome's node id, so that Go can take one back. @type {Map<number, WeakRef<Element>>} */
const listenersById = new Map();

/** @param {{added: {node: number, use: string}[], removed: number[]}} change @param {Node[]} nodes */
function adoptListeners({ added, removed }, nodes) {
  for (const id of removed) {
    const el = listenersById.get(id)?.deref();
    listenersById.delete(id);
    if (el && listeners.delete(el) && el.isConnected) markChanged(el);
  }
  nodes.forEach((el, index) => {
    if (!(el instanceof Element) || el.ownerDocument !== document) return;
    listeners.set(el, added[index].use);
    listenersById.set(added[index].node, new WeakRef(el));
    for (let up = parentOf(el); up && !holdsListener.has(up); up = parentOf(up)) holdsListener.add(up);
    if (!CONTROL_ROLES.has(roleOf(el))) markChanged(el);
  });
}

/** Whether a listener on this element serves its children, as on a list or a board.
 * @param {Element} el @param {string} tag @param {number} context */
function delegates(el, tag, context) {
  if (context & DELEGATED && (tag === 'tbody' || el.role === 'rowgroup')) return true;
  if (listeners.get(el) !== 'clickable' || tag === 'body' || tag === 'html' || tag === 'tr') return false;
  if (/^(ul|ol|menu|table|tbody)$/.test(tag) || /^(grid|treegrid|table|rowgroup|list|menu)$/.test(el.role ?? ''))
    return true;
  const [first, second, third] = el.children;
  if (!second || first.localName !== second.localName || first.classList[0] !== second.classList[0]) return false;
  const keyed = (/** @type {Element} */ child) => child.getAttributeNames().some((name) => /^data-(?!v-)/.test(name));
  return (keyed(first) && keyed(second)) || (Boolean(first.className) && third?.className === second.className);
}

/**
 * @typedef {object} Use
 * @property {string} state clickable, draggable, droppable or hoverable
 * @property {boolean} sure whether the sign is strong enough for an element that holds other controls
 */

/** @param {Element} el @param {string} tag @param {string} cursor the hand that starts at this element
 * @param {number} context @param {number} inner @returns {Use | null} */
function useOf(el, tag, cursor, context, inner) {
  if (tag === 'body' || tag === 'html' || tag === 'slot') return null;
  const heard = listeners.get(el);
  if (context & IN_CONTROL && (heard !== 'clickable' || watched(letsPointerThrough, el))) return null;
  if (heard === 'droppable') return { state: heard, sure: true };
  if (inner & DELEGATED) return null;
  if (el.getAttribute('draggable') === 'true' || (cursor && cursor !== 'pointer'))
    return { state: 'draggable', sure: true };
  if (cursor) return { state: 'clickable', sure: true };
  if (heard) return { state: heard, sure: heard === 'clickable' && (tag === 'tr' || tag === 'li') };
  const tabIndex = Number.parseInt(el.getAttribute('tabindex') ?? '', 10);
  const tabStop = tabIndex >= 0 || (tabIndex === -1 && !CELL_ROLES.has(roleOf(el)) && watched(roves, el));
  const own =
    tabStop &&
    !/^(pre|main|section|table|h\d)$/.test(tag) &&
    !/panel|region|dialog/.test(el.getAttribute('role') ?? '');
  return own || context & DELEGATED ? { state: 'clickable', sure: false } : null;
}

/** Whether the element takes turns at being a list's one tab stop. @param {Element} el */
function roves(el) {
  let [list, path] = [el.parentElement, el.localName];
  for (let level = 0; list && level < 3; level++, path = `${list.localName}>${path}`, list = list.parentElement) {
    if (!holdsAtLeast(list, 2) || list === document.body) continue;
    const selector = `:scope>${CSS.escape(path).replaceAll('\\>', '>')}`;
    if (list.querySelector(`${selector}[tabindex="0"]`)) return true;
  }
  return false;
}

/** @param {Element} el */
function letsPointerThrough(el) {
  return getComputedStyle(el).pointerEvents === 'none';
}

/** Not a pane, and not a backdrop that fills the screen. @param {Element} el */
function isPressableBox(el) {
  const box = boxOf(el);
  const backdrop = box.width * box.height > innerWidth * innerHeight * 0.6 && window === top;
  return (hasArea(box) || isStroke(el)) && !backdrop && !canScroll(el, getComputedStyle(el), 'y');
}

/** @param {Element} el @param {string} role @param {Use} use @param {RopeList} rope @param {number} context */
function clickableLine(el, role, use, rope, context) {
  if (/dialog|alert|status|^main$/.test(role)) return null;
  if (!watched(isPressableBox, el)) return null;
  const children = fold(rope, false, false);
  const nested = holdsControl(children);
  const words = wordsOf(nested ? children.filter((child) => !child.control || child.role === 'link') : children, 300);
  const wrapper = nested && (!words || (children.length === 1 && children[0].control)) && use.state !== 'droppable';
  if ((wrapper && use.state !== 'draggable') || (!use.sure && (nested || words.length > 300))) return null;

  const plain = role === 'none' || role === 'paragraph' || !STRUCTURE_ROLES.has(role);
  const line = newControl(el, plain ? 'generic' : role, el, context);
  const whole = !nested && words.length <= 120;
  const declared = isLabelled(el) || !words ? line.name : '';
  line.name = declared || (whole ? words : shorten(words, 60));
  line.hint = hintOf(el, role, line.name);
  line.states = [...line.states, use.state, ...(context & FADED ? ['transparent'] : [])];
  if (role === 'heading' && !el.ariaLevel) line.states.unshift(`level=${Number(el.localName[1]) || 2}`);
  const marked = /(^|[\s_-])(?<!not-)(selected|active)($|\s)/.test(el.getAttribute('class') ?? '');
  if (marked && !line.states.includes('selected') && !el.hasAttribute('aria-selected')) line.states.push('selected');
  if (!whole || role === 'row') line.children = children;
  else if (!line.name.includes(words)) line.text = words;
  return line;
}
