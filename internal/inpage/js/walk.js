// The walk of the composed DOM: what a person can see, as ropes. lines.js decides what each element says.

// What an element inherits from the walk above it.
const POINTER = 1; // the parent already shows a hand
const CLIPPED = 2; // inside a box with no room
const CLIPS_ABSOLUTE = 4; // that box also holds absolutely positioned descendants
const FADED = 8; // opacity is zero
const MUTED = 16; // text here is not seen, though controls may be used
const IN_CONTROL = 32;
const INERT = 64;
const PREFORMATTED = 128;
const LAYOUT_TABLE = 256;
const DELEGATED = 512; // the parent listens on behalf of its children
const LIVE = 1024; // inside a live region, whose text counts even when only screen readers get it

const UNDRAWN = wordSet('script style noscript template head meta link title datalist source track param wbr');
const SHADOW_HOSTS = wordSet(
  'article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span',
);
const FULLY_VISIBLE = { visibilityProperty: true, opacityProperty: true };

/** @type {WeakMap<Element, {context: number, rope: Rope}>} */
const ropes = new WeakMap();
/** Elements already asked about a closed shadow root, with their height then if empty. @type {WeakMap<Element, number>} */
const vetted = new WeakMap();
let shadowsSeen = false;

/**
 * @typedef {object} Walk
 * @property {boolean} prose for reading: keeps inline marks and spacing, and leaves the model alone
 * @property {boolean} reuse whether unchanged elements may keep their ropes
 * @property {Set<Element>} changed elements whose whole subtree must be walked again
 * @property {Set<Element>} above elements that only need their children gathered again
 * @property {Element[]} floating positioned boxes, which may cover others
 * @property {Element[]} suspects elements that may hide a closed shadow root
 * @property {number} count
 */

/** @param {Partial<Walk>} options @returns {Walk} */
function newWalk(options) {
  const empty = { changed: new Set(), above: new Set(), floating: [], suspects: [], count: 0 };
  return { prose: false, reuse: false, ...empty, ...options };
}

/** @param {Element} el @param {number} context @param {Walk} walk @returns {Rope} */
function visit(el, context, walk) {
  const { reuse } = walk;
  if (reuse) {
    const kept = ropes.get(el);
    if (walk.changed.has(el)) walk.reuse = false;
    else if (kept?.context === context && !walk.above.has(el)) return kept.rope;
  }
  const rope = inspect(el, context, walk);
  walk.reuse = reuse;
  if (!walk.prose) ropes.set(el, { context, rope });
  return rope;
}

/** @param {Element} el @param {number} inherited @param {Walk} walk @returns {Rope} */
function inspect(el, inherited, walk) {
  const tag = el.localName;
  if (UNDRAWN.has(tag) || el === marksLayer) return '';
  if (tag === 'br') return inherited & PREFORMATTED || walk.prose ? '\n' : ' ';
  walk.count++;
  const style = getComputedStyle(el);
  const { display } = style;
  let context = inherited;
  let drawn = true;
  if (!el.checkVisibility(FULLY_VISIBLE)) {
    if (!display) suspect(el.parentElement, -1, walk); // outside the flat tree: a shadow root leaves it unslotted
    if (display !== 'contents' && !el.checkVisibility()) return standInLine(el, context, walk) ?? '';
    drawn = style.visibility === 'visible';
    if (style.opacity === '0' && !isAppearing(el)) {
      if (style.pointerEvents === 'none') return standInLine(el, context, walk) ?? '';
      // Below the screen, pages fade text in as it arrives.
      const waiting = style.position !== 'fixed' && el.getBoundingClientRect().top > innerHeight;
      context |= waiting ? 0 : FADED | MUTED;
    }
  }
  const inline = display === 'inline' || display === 'contents';
  let scrolls = false;
  if (!inline) {
    const { position, overflowY } = style;
    if (position !== 'static') context = placed(el, position, style, context, walk);
    if (overflowY !== 'visible' && tag !== 'html' && tag !== 'body') {
      if (el.clientHeight < 2 || el.clientWidth < 2) context |= CLIPPED | (position === 'static' ? 0 : CLIPS_ABSOLUTE);
      else scrolls = canScroll(el, style, 'y') || canScroll(el, style, 'x');
    }
  }
  const rope = describeElement(el, { tag, style, drawn: drawn && !(context & CLIPPED), scrolls }, context, walk);
  if (inline || context & PREFORMATTED) return rope;
  return display.startsWith('inline') ? [' ', rope, ' '] : [null, rope, null];
}

/** @param {Element} el */
function isAppearing(el) {
  return el.getAnimations().some((animation) => animation.playState === 'running');
}

/** The context inside a positioned box, which may escape a clip or lie where nobody can scroll to.
 * @param {Element} el @param {string} position @param {CSSStyleDeclaration} style
 * @param {number} context @param {Walk} walk */
function placed(el, position, style, context, walk) {
  if (position === 'relative') return context & CLIPPED ? context | CLIPS_ABSOLUTE : context;
  const escapes = position === 'fixed' || (position === 'absolute' && !(context & CLIPS_ABSOLUTE));
  const inner = escapes ? context & ~(CLIPPED | CLIPS_ABSOLUTE) : context;
  const box = el.getBoundingClientRect();
  const outside =
    position === 'fixed'
      ? hasArea(box) && !touches(box, viewportBox()) && !(el instanceof HTMLElement && el.offsetParent)
      : hasArea(box) && (box.right + Math.abs(scrollX) <= 0 || box.bottom + scrollY <= 0) && !scrollerAround(el);
  const cutAway = position === 'absolute' && /^rect\([01]px, [01]px, [01]px/.test(style.clip);
  if ((outside && !isAppearing(el)) || cutAway) return inner | CLIPPED | CLIPS_ABSOLUTE;
  walk.floating.push(el);
  return inner;
}

/** @param {Element} el @param {number} context @param {boolean} drawn @param {Walk} walk @returns {RopeList} */
function visitChildren(el, context, drawn, walk) {
  const root = shadowOf(el);
  if (root) watchRoot(root);
  const assigned = el instanceof HTMLSlotElement ? el.assignedNodes() : NOTHING;
  const speaks = (drawn || (context & LIVE && context & CLIPPED)) && !(context & MUTED);
  /** @type {RopeList} */
  const rope = [];
  let index = 0;
  /** @type {Node | null | undefined} */
  let child = assigned[0] ?? (root ?? el).firstChild;
  for (; child; child = assigned.length ? assigned[++index] : child.nextSibling) {
    const type = child.nodeType;
    if (type === Node.ELEMENT_NODE) rope.push(visit(/** @type {Element} */ (child), context, walk));
    else if (type === Node.TEXT_NODE && speaks) rope.push(/** @type {Text} */ (child));
  }
  return rope;
}

/** No script can see a closed shadow root, so note each possible host once for Go to ask Chrome about.
 * Attaching a root fires no event: an empty or undefined host is asked about again when its height changes.
 * @param {Element} el @param {string} tag @param {Walk} walk */
function suspectHost(el, tag, walk) {
  const custom = tag.includes('-');
  if (custom || SHADOW_HOSTS.has(tag)) {
    suspect(el, custom || !el.firstChild ? /** @type {HTMLElement} */ (el).offsetHeight : 0, walk);
  }
}

/** @param {Element | null} el @param {number} sign @param {Walk} walk */
function suspect(el, sign, walk) {
  const known = el && vetted.get(el);
  if (!el || known === sign || known === -1 || shadowOf(el)) return;
  vetted.set(el, sign);
  walk.suspects.push(el);
}
