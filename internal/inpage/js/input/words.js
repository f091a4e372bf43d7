// The words in a field or element: where each letter is, how it is formatted, and selecting some of them.

/** @typedef {{text: string, places: ({node: Text, offset: number} | null)[]}} Letters a line break has no place */

/** @param {Element} el */
function isBlock(el) {
  return !/^(inline|contents|ruby)/.test(getComputedStyle(el).display);
}

/** @param {Element} el */
function isDrawn(el) {
  return !UNDRAWN.has(el.localName) && getComputedStyle(el).display !== 'none';
}

/** The text as a person reads it, with one line break between blocks. @param {Element} root @returns {Letters} */
function lettersIn(root) {
  /** @type {string[]} */
  const chars = [];
  /** @type {Letters['places']} */
  const places = [];
  const endLine = () => {
    if (chars.length && chars.at(-1) !== '\n') {
      chars.push('\n');
      places.push(null);
    }
  };
  /** @param {Text} node @param {boolean} collapses */
  const read = (node, collapses) => {
    for (let offset = 0; offset < node.length; offset++) {
      const char = node.data[offset];
      const blank = collapses && /[ \t\r\n]/.test(char);
      if (/[\u200b\ufeff]/.test(char) || (blank && /^[ \n]?$/.test(chars.at(-1) ?? '') && !afterHardSpace())) continue;
      chars.push(blank || char === '\u00a0' ? ' ' : char);
      places.push({ node, offset });
    }
  };
  const afterHardSpace = () => places.at(-1)?.node.data[places.at(-1)?.offset ?? 0] === '\u00a0';
  /** @param {Element} el */
  const walk = (el) => {
    const collapses = getComputedStyle(el).whiteSpaceCollapse === 'collapse';
    for (const child of childrenOf(el)) {
      if (child instanceof Text) read(child, collapses);
      if (!(child instanceof Element) || !isDrawn(child)) continue;
      const breaks = child.localName === 'br' || isBlock(child);
      if (breaks) endLine();
      walk(child);
      if (breaks) endLine();
    }
  };
  walk(root);
  return { text: chars.join(''), places };
}

/** @param {Letters} letters @param {number} start @param {number} end */
function rangeOfLetters({ places }, start, end) {
  const range = document.createRange();
  const [before, last] = [start, end].map((at) => places.slice(0, at).findLast(Boolean));
  const first = places[start];
  if (first && (start < end || !places[start - 1])) range.setStart(first.node, first.offset);
  else if (before) range.setStart(before.node, before.offset + 1);
  else return null;
  range.collapse(true);
  const next = start < end && !places[end - 1] && places[end];
  if (next) range.setEnd(next.node, next.offset);
  else if (start < end && last) range.setEnd(last.node, last.offset + 1);
  return range;
}

/** The inline formatting of an element's text, by how it looks, since editors mark it up in many ways.
 * @param {Element} el @param {Element} root */
function marksOf(el, root) {
  const block = climb(el, (box) => box === root || isBlock(box)) ?? root;
  const plain = getComputedStyle(
    climb(block, (box) => box === root || box.matches('h1,h2,h3,h4,h5,h6,th,blockquote,pre')) ?? root,
  );
  const style = getComputedStyle(el);
  /** @param {(box: Element) => unknown} test */
  const inside = (test) => {
    const found = climb(el, (box) => box === block || test(box));
    return found === block ? null : found;
  };
  /** @param {string} line */
  const lined = (line) =>
    inside((box) => box.localName !== 'a' && getComputedStyle(box).textDecorationLine.includes(line));
  return {
    bold: Number(style.fontWeight) >= 600 && Number(style.fontWeight) > Number(plain.fontWeight),
    italics: style.fontStyle !== 'normal' && plain.fontStyle === 'normal',
    strike: Boolean(lined('line-through')),
    underline: Boolean(lined('underline')),
    code:
      Boolean(inside((box) => box.localName === 'code')) ||
      (/mono/.test(style.fontFamily) && !/mono/.test(plain.fontFamily)),
    link: inside((box) => box.localName === 'a')?.getAttribute('href') ?? '',
  };
}

/** @param {Element} el */
function isPlainField(el) {
  return el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement;
}

/** @type {WeakRef<Element> | null} */
let lastRead = null;

/** The element whose words were last read. An editor may be named after its caret, and so get a new identity as that moves. */
function lastReadElement() {
  const el = lastRead?.deref();
  return el?.isConnected && el === focusedElement() ? wireElement(el) : null;
}

/** The text, and for each UTF-16 unit of rich text the index of its formatting among looks. @param {{id: number}} target */
function readWords({ id }) {
  const el = elementOf(id);
  if (!el) return null;
  const editor = editorAround(el);
  lastRead = new WeakRef(el);
  if (editor) return { text: drawnText(editor), code: true };
  if (isPlainField(el)) return { text: isSecret(el) ? '' : el.value };
  if (el.classList.contains('cm-content')) return { text: shownText(el), code: true };
  const { text, places } = lettersIn(el);
  /** @type {string[]} */
  const looks = [];
  /** @type {Map<Text, number>} */
  const known = new Map();
  /** @param {Text} node */
  const lookOf = (node) => {
    const parent = parentOf(node) ?? el;
    const block = climb(parent, (box) => box === el || box.matches('h1,h2,h3,h4,h5,h6,li,blockquote,pre,td,th'));
    const marks = Object.entries(marksOf(parent, el)).flatMap(([name, on]) => (on ? name : []));
    const look = [...marks, ...(block && block !== el ? [block.localName] : [])].join(', ');
    known.set(node, looks.includes(look) ? looks.indexOf(look) : looks.push(look) - 1);
    return known.get(node);
  };
  return { text, rich: true, looks, lookAt: places.map((at) => (at ? (known.get(at.node) ?? lookOf(at.node)) : -1)) };
}

/** What is selected in the element. @param {{id: number}} target */
function selectedWords({ id }) {
  const el = elementOf(id);
  if (!el) return null;
  if (isPlainField(el)) {
    if (focusedElement() !== el) return '';
    return el.selectionStart === null
      ? String(getSelection())
      : el.value.slice(el.selectionStart, el.selectionEnd ?? 0);
  }
  const shadowRoots = allRoots().filter((root) => root instanceof ShadowRoot);
  const [chosen] = getSelection()?.getComposedRanges({ shadowRoots }) ?? [];
  if (!chosen) return '';
  const range = document.createRange();
  range.setStart(chosen.startContainer, chosen.startOffset);
  range.setEnd(chosen.endContainer, chosen.endOffset);
  const { text, places } = lettersIn(el);
  /** @param {Letters['places'][0]} at */
  const within = (at) => at && range.isPointInRange(at.node, at.offset) && range.isPointInRange(at.node, at.offset + 1);
  const [first, last] = [places.findIndex(within), places.findLastIndex(within)];
  return first < 0 ? '' : text.slice(first, last + 1);
}

/** @typedef {{id: number, start: number, end: number}} Span offsets into the text that readWords gives */

/** Selects, and lets an editor take the selection over. @param {Span} span */
async function selectWords({ id, start, end }) {
  const [el, selection] = [elementOf(id), getSelection()];
  if (!el || !selection) return;
  if (isPlainField(el) && el.selectionStart !== null) return el.setSelectionRange(start, end);
  if (isPlainField(el)) {
    // Email and number inputs have no selection API.
    selection.modify('move', 'backward', 'documentboundary');
    for (let at = 0; at < end; at++) selection.modify(at < start ? 'move' : 'extend', 'forward', 'character');
    return;
  }
  await nextFrame(); // an editor that has just got the focus puts its own selection back
  const range = rangeOfLetters(lettersIn(el), start, end);
  if (!range) return;
  selection.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  await nextFrame();
  await nextFrame();
}

/** Where the first and the last letter are, once in view. It is null if a pointer would reach something else there.
 * @param {Span} span @returns {{from: Point, to: Point, pressable: boolean} | null} */
function pointsOfWords({ id, start, end }) {
  const el = elementOf(id);
  const letters = el && lettersIn(el);
  const ends = letters ? [start, end - 1].map((at) => letters.places[at] && rangeOfLetters(letters, at, at + 1)) : [];
  const [first, last] = ends;
  if (!el || !first || !last) return null;
  /** @param {Range} range @param {number} across */
  const reach = (range, across) => {
    const box = range.getBoundingClientRect();
    const point = { x: box.x + box.width * across, y: box.y + box.height / 2 };
    const hit = elementAt(point.x, point.y);
    return hit && encloses(hit, parentOf(range.startContainer)) && encloses(el, hit) ? point : null;
  };
  if (!reach(first, 0.3) || !reach(last, 0.7)) {
    const holder = parentOf(first.startContainer) ?? el;
    bringIntoView(holder, 'center');
    const pane = scrollerAround(holder) ?? document.scrollingElement;
    const middle =
      pane === document.scrollingElement
        ? viewportBox()
        : overlap(pane?.getBoundingClientRect() ?? viewportBox(), viewportBox());
    pane?.scrollBy({ top: first.getBoundingClientRect().y - middle.y - middle.height / 2, behavior: 'instant' });
  }
  const [from, to] = [reach(first, 0.3), reach(last, 0.7)];
  /** @param {Element} box */
  const takesClicks = (box) =>
    box.matches(`${PRESSABLE},label,[draggable=true]`) || getComputedStyle(box).cursor === 'pointer';
  const pressable = [first, last].some((range) => climb(parentOf(range.startContainer), takesClicks));
  return from && to && { from, to, pressable };
}

/** A press on selected text would drag it. */
function clearSelection() {
  getSelection()?.removeAllRanges();
}
