// Scrolling: which box a wheel would move, and how far it went.

/** @param {Element} el @param {CSSStyleDeclaration} style @param {'x' | 'y'} axis */
function canScroll(el, style, axis) {
  const overflow = axis === 'y' ? style.overflowY : style.overflowX;
  if (overflow !== 'auto' && overflow !== 'scroll') return false;
  return axis === 'y' ? el.scrollHeight > el.clientHeight + 4 : el.scrollWidth > el.clientWidth + 4;
}

/** @param {Element} el */
function isPane(el) {
  const style = getComputedStyle(el);
  return canScroll(el, style, 'y') || canScroll(el, style, 'x');
}

/** The nearest scrolling pane above the element, the page itself excepted. @param {Element} el */
function scrollerAround(el) {
  return climb(parentOf(el), (box) => box !== document.documentElement && isPane(box));
}

/** @param {Element} el */
function scrollPosition(el) {
  const vertical = el.scrollHeight > el.clientHeight + 4;
  const [at, room] = vertical
    ? [el.scrollTop, el.scrollHeight - el.clientHeight]
    : [Math.abs(el.scrollLeft), el.scrollWidth - el.clientWidth];
  return `${vertical ? '' : 'sideways, '}at ${Math.round(at)} of ${room} px`;
}

/** @param {'x' | 'y'} axis */
function pageScrolls(axis) {
  const page = document.scrollingElement;
  const overflows = [document.documentElement, document.body].map((el) =>
    el ? getComputedStyle(el)[axis === 'y' ? 'overflowY' : 'overflowX'] : 'visible',
  );
  if (!page || /hidden|clip/.test(overflows.find((overflow) => overflow !== 'visible') ?? '')) return false;
  return axis === 'y' ? page.scrollHeight > page.clientHeight : page.scrollWidth > page.clientWidth;
}

/** The top layer's pane, else a pane that fills much of the screen, else the page, else the largest pane or frame.
 * @param {'x' | 'y'} axis */
function mainScroller(axis) {
  refresh(model.kept.length < 4 * SMALL_PAGE);
  const modal = findModal();
  const boxes = model.lines.flatMap((line) =>
    line.el && (line.role === 'iframe' || line.states.includes('scrollable')) ? [line.el] : [],
  );
  const panes = [...boxes, ...(document.body ? [document.body] : [])]
    .filter((el) => frameIds.has(el) || canScroll(el, getComputedStyle(el), axis))
    .filter((el) => !modal || modal.parts.some((part) => encloses(part, el)))
    .map((el) => ({ el, share: screenShare(el.getBoundingClientRect()) }))
    .filter(({ el, share }) => share > 0 && (el !== document.body || !pageScrolls(axis)))
    .sort((a, b) => b.share - a.share);
  const [largest] = panes;
  if (largest && (modal || largest.share > 0.6 || !pageScrolls(axis))) return largest.el;
  return pageScrolls(axis) ? document.scrollingElement : null;
}

/** @param {{id?: number, dx: number, dy: number}} move */
function scrollPane({ id, dx, dy }) {
  const axis = dx ? 'x' : 'y';
  const named = id ? elementOf(id) : null;
  const scrolls = (/** @type {Element} */ el) => frameIds.has(el) || canScroll(el, getComputedStyle(el), axis);
  const pane = named
    ? (climb(named, scrolls) ?? (pageScrolls(axis) ? document.scrollingElement : null))
    : mainScroller(axis);
  if (!pane) return { wheel: { x: innerWidth / 2, y: innerHeight / 2 } };
  if (frameIds.has(pane)) return { frame: frameIds.get(pane) };
  const position = () => Math.round(axis === 'y' ? pane.scrollTop : Math.abs(pane.scrollLeft));
  const from = position();
  pane.scrollBy({ left: dx, top: dy, behavior: 'instant' });
  report.scrolledTo = scrollY;
  return {
    pane: pane === document.scrollingElement ? undefined : { ...wireElement(pane), n: nameOf(pane, 'group') },
    moved: Math.abs(position() - from),
    position: position(),
    end: axis === 'y' ? pane.scrollHeight - pane.clientHeight : pane.scrollWidth - pane.clientWidth,
  };
}

/** @param {{id: number}} target @returns {Obstacle | {}} */
function reveal({ id }) {
  const el = elementOf(id);
  const face = el && surfacesOf(el).find(isShown);
  if (!face) return { problem: el ? 'hidden' : 'gone' };
  bringIntoView(face, 'center');
  return {};
}
