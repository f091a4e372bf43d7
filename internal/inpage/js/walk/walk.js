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
const DISABLED = 2048; // an ancestor is aria-disabled
const IN_LIST = 4096; // inside a listbox or a menu

const UNDRAWN = wordSet('script style noscript template head meta link title datalist source track param wbr');
const SHADOW_HOSTS = wordSet(
  'article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span',
);
/** The walk is recursive, and the stack holds little more. */
const DEEPEST = 600;
const MOVING_PROPERTY =
  /^(opacity|transform|translate|scale|visibility|display|(max)?(height|width)|top|left|right|bottom|margin|inset|grid|clip)/i;
const FULLY_VISIBLE = { visibilityProperty: true, opacityProperty: true };

/** Elements already asked about a closed shadow root, with their height then if empty. @type {WeakMap<Element, number>} */
const vetted = new WeakMap();
let shadowsSeen = false;

/**
 * @typedef {object} Walk
 * @property {boolean} prose for reading: keeps inline marks and spacing, and leaves the model alone
 * @property {boolean} reuse whether unchanged elements may keep their ropes
 * @property {Set<Element>} changed elements whose whole subtree must be walked again
 * @property {Set<Element>} above elements that only need their children gathered again
 * @property {number} depth how many elements lie above the one being walked
 * @property {Element[]} suspects elements that may hide a closed shadow root
 */

/** @param {Partial<Walk>} options @returns {Walk} */
function newWalk(options) {
  return { prose: false, reuse: false, changed: new Set(), above: new Set(), suspects: [], depth: 0, ...options };
}

/** @param {Element} el @param {number} context @param {Walk} walk @returns {Rope} */
function walkElement(el, context, walk) {
  if (walk.prose) return inspect(el, context, walk);
  const [outer, { reuse }] = [keeping, walk];
  walk.reuse &&= !walk.changed.has(el);
  let own = walk.reuse && !walk.above.has(el) ? keptOf.get(el) : undefined;
  try {
    if (own?.context !== context || own.edition !== model.edition) {
      own = keeping = new Kept(el, context);
      own.rope = inspect(el, context, walk);
      keptOf.set(el, own);
    }
  } finally {
    keeping = outer;
  }
  walk.reuse = reuse;
  outer?.inner.push(own);
  return own.rope;
}

/** @param {Element} el @param {number} inherited @param {Walk} walk @returns {Rope} */
function inspect(el, inherited, walk) {
  const tag = el.localName;
  if (UNDRAWN.has(tag) || el === marksLayer) return '';
  if (tag === 'br') return inherited & PREFORMATTED || walk.prose ? '\n' : ' ';
  const style = getComputedStyle(el);
  const display = watched(STYLE.display, style);
  let context = inherited;
  let drawn = true;
  const visible = display !== 'none' && watched(isFullyVisible, el);
  if (keeping) keeping.visible = visible;
  if (visible) awaited?.delete(el);
  else {
    if (!display) suspect(el.parentElement, -1, walk); // outside the flat tree: a shadow root leaves it unslotted
    const laidOut = display === 'contents' || (display !== 'none' && watched(isLaidOut, el));
    if (!laidOut) return standInLine(el, context, walk) ?? '';
    drawn = watched(STYLE.visibility, style) === 'visible';
    const fading = watched(STYLE.opacity, style) === '0' && watched(fadingOf, el);
    if (fading === 'gone') return standInLine(el, context, walk) ?? '';
    if (fading === 'faded') context |= FADED | MUTED;
  }
  const inline = display === 'inline' || display === 'contents';
  let scrolls = false;
  if (!inline) {
    const position = watched(STYLE.position, style);
    if (position !== 'static') context = placed(el, position, context);
    const overflowY = watched(STYLE.overflowY, style);
    if (overflowY !== 'visible' && tag !== 'html' && tag !== 'body') {
      if (watched(hasNoRoom, el)) context |= CLIPPED | (position === 'static' ? 0 : CLIPS_ABSOLUTE);
      else scrolls = watched(isPane, el);
    }
  }
  if (keeping) keeping.putAway = Boolean(context & ~inherited & CLIPPED);
  if (walk.depth >= DEEPEST) return cutBranch(el, walk);
  walk.depth++;
  const rope = describeElement(el, { tag, style, drawn: drawn && !(context & CLIPPED), scrolls }, context, walk);
  walk.depth--;
  if (inline || context & PREFORMATTED) return rope;
  return display.startsWith('inline') ? [' ', rope, ' '] : [null, rope, null];
}

/** Stands for all that is below. It is an alert so that every view shows it. @param {Element} el @param {Walk} walk @returns {Rope} */
function cutBranch(el, walk) {
  const text = `not shown: what is nested more than ${DEEPEST} deep; selectors still reach it`;
  if (walk.prose) return [null, `[${text}]`, null];
  return Object.assign(new Line('alert', el), { text });
}

/** @param {Element} el */
function isFullyVisible(el) {
  return el.checkVisibility(FULLY_VISIBLE);
}

/** @param {Element} el */
function isLaidOut(el) {
  return el.checkVisibility();
}

/** @param {Element} el */
function hasNoRoom(el) {
  return el.clientHeight < 2 || el.clientWidth < 2;
}

/** @param {Element} el */
function isAppearing(el) {
  return el.getAnimations().some(movesContent);
}

/** Whether it is running, and shows, hides or moves something. @param {Animation} animation */
function movesContent({ playState, effect }) {
  const frames = playState === 'running' && effect instanceof KeyframeEffect ? effect.getKeyframes() : [];
  return frames.some((frame) => Object.keys(frame).some((property) => MOVING_PROPERTY.test(property)));
}

/** The elements that were expected to fade in, and have not been seen since. @type {WeakSet<Element> | undefined} */
let awaited;

/** What it means that the element has no opacity. @param {Element} el @returns {'arriving' | 'faded' | 'gone'} */
function fadingOf(el) {
  if (isAppearing(el)) return 'arriving';
  const { pointerEvents, position } = getComputedStyle(el);
  if (pointerEvents === 'none') return 'gone';
  // Below the screen, pages fade text in as it arrives.
  if (position === 'fixed' || boxOf(el).top <= innerHeight) return 'faded';
  awaited = (awaited ?? new WeakSet()).add(el);
  return 'arriving';
}

/** The context inside a positioned box, which may escape a clip or be out of sight.
 * @param {Element} el @param {string} position @param {number} context */
function placed(el, position, context) {
  if (position === 'relative') return context & CLIPPED ? context | CLIPS_ABSOLUTE : context;
  const escapes = position === 'fixed' || (position === 'absolute' && !(context & CLIPS_ABSOLUTE));
  const inner = escapes ? context & ~(CLIPPED | CLIPS_ABSOLUTE) : context;
  if (watched(isPutAway, el)) return inner | CLIPPED | CLIPS_ABSOLUTE;
  if (keeping) keeping.floats = true;
  return inner;
}

/** Whether a positioned box is cut to nothing, or lies where nobody can scroll to. @param {Element} el */
function isPutAway(el) {
  const { position, clip } = getComputedStyle(el);
  if (position === 'absolute' && /^rect\([01]px, [01]px, [01]px/.test(clip)) return true;
  const box = boxOf(el);
  const outside =
    position === 'fixed'
      ? !touches(box, viewportBox()) && !(el instanceof HTMLElement && el.offsetParent)
      : ((box.right <= 0 && box.right + Math.abs(scrollX) <= 0) || (box.bottom <= 0 && box.bottom + scrollY <= 0)) &&
        !scrollerAround(el);
  return outside && hasArea(box) && !isAppearing(el);
}

/** @param {Element} el @param {number} context @param {boolean} drawn @param {Walk} walk @returns {RopeList} */
function walkChildren(el, context, drawn, walk) {
  const root = watched(shadowOf, el);
  if (root) watchRoot(root);
  const assigned = el instanceof HTMLSlotElement ? el.assignedNodes() : NOTHING;
  if (assigned !== NOTHING) alwaysWalkAgain();
  /** @type {boolean | undefined} */
  let sized;
  const speaks = (drawn || (context & LIVE && context & CLIPPED)) && !(context & MUTED);
  /** @type {RopeList} */
  const rope = [];
  let index = 0;
  /** @type {Node | null | undefined} */
  let child = assigned[0] ?? (root ?? el).firstChild;
  for (; child; child = assigned.length ? assigned[++index] : child.nextSibling) {
    const type = child.nodeType;
    if (type === Node.ELEMENT_NODE) rope.push(walkElement(/** @type {Element} */ (child), context, walk));
    if (type !== Node.TEXT_NODE || !speaks) continue;
    const text = /** @type {Text} */ (child);
    if (sized === undefined && text.data.trim())
      sized = Boolean(context & LIVE) || getComputedStyle(el).fontSize !== '0px';
    if (sized !== false) rope.push(text);
  }
  return rope;
}

/** No script can see a closed shadow root, so note each possible host once for Go to ask Chrome about.
 * Attaching a root fires no event: an empty or undefined host is asked about again when its height changes.
 * @param {Element} el @param {string} tag @param {Walk} walk */
function suspectHost(el, tag, walk) {
  const custom = tag.includes('-');
  if (custom || SHADOW_HOSTS.has(tag)) suspect(el, custom || !el.firstChild ? watched(heightOf, el) : 0, walk);
}

/** @param {Element} el */
function heightOf(el) {
  return /** @type {HTMLElement} */ (el).offsetHeight;
}

/** @param {Element | null} el @param {number} sign @param {Walk} walk */
function suspect(el, sign, walk) {
  const known = el && vetted.get(el);
  if (!el || known === sign || known === -1 || shadowOf(el)) return;
  vetted.set(el, sign);
  walk.suspects.push(el);
}
