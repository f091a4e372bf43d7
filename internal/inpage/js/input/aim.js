// Finds the point at which a pointer really reaches an element, and makes sure that the press lands there.

/** @typedef {{x: number, y: number}} Point */
/**
 * @typedef {object} Obstacle
 * @property {'gone' | 'hidden' | 'disabled' | 'covered' | 'moving' | 'crowded' | 'unfocused' | 'refocused'} problem
 * @property {WireLine} [by] what covers it
 * @property {WireLine} [exit] a control that would take the cover away
 * @property {boolean} [firm] whether waiting is unlikely to help
 * @property {Point} [aside] where to move the pointer, whose resting place may be what keeps the cover up
 */

/** What may be pressed to use the element: itself, then its labels. @param {Element} el @returns {Element[]} */
function surfacesOf(el) {
  const editor = editorAround(el);
  if (editor || !isField(el)) return [editor ?? el];
  const face = isClippedAway(el) && faceOf(el);
  return [...new Set([el, ...labelsOf(el).filter(isShown), ...(face ? [face] : [])])];
}

/** The boxes in which the element is drawn: several for wrapped text, its children's when it has no size.
 * @param {Element} el @returns {DOMRect[]} */
function boxesOf(el) {
  if (el instanceof HTMLAreaElement) return areaBoxes(el);
  const own = [...el.getClientRects()].filter(hasArea);
  if (own.length) return own;
  return childrenOf(el).flatMap((child) =>
    child instanceof Element ? boxesOf(child) : [textBox(child)].filter(hasArea),
  );
}

/** @param {HTMLAreaElement} area */
function imageOfArea(area) {
  const map = area.closest('map');
  return [...rootOf(area).querySelectorAll('img')].find(
    (img) => map && [map.name, map.id].includes(img.useMap.slice(1)),
  );
}

/** @param {HTMLAreaElement} area */
function areaBoxes(area) {
  const image = imageOfArea(area)?.getBoundingClientRect();
  const numbers = area.coords.split(/[\s,]+/).map(Number);
  if (!image || numbers.length < 3) return image ? [image] : [];
  const [cx, cy, radius] = numbers;
  const corners = numbers.length === 3 ? [cx - radius, cy - radius, cx + radius, cy + radius] : numbers;
  const [xs, ys] = [0, 1].map((axis) => corners.filter((_, index) => index % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top)];
}

const SPREAD = [
  [0.5, 0.5],
  [0.25, 0.5],
  [0.75, 0.5],
  [0.5, 0.2],
  [0.5, 0.8],
  [0.06, 0.5],
  [0.94, 0.5],
  [0.1, 0.1],
  [0.9, 0.1],
  [0.1, 0.9],
  [0.9, 0.9],
];

/** Points to try, the middle first. @param {Element} el @returns {Point[]} */
function pointsOn(el) {
  const boxes = boxesOf(el)
    .slice(0, 6)
    .map((box) => overlap(box, viewportBox()))
    .filter(hasArea);
  const spread = SPREAD.flatMap(([across, down]) =>
    boxes.map((box) => ({ x: box.x + box.width * across, y: box.y + box.height * down })),
  );
  return el instanceof SVGElement ? [...spread.slice(0, 1), ...pointsAlong(el), ...spread.slice(1)] : spread;
}

/** A stroke leaves most of its box empty. @param {SVGElement} el @returns {Point[]} */
function pointsAlong(el) {
  const shapes = [el, ...el.querySelectorAll('path,line,polyline')].filter((shape) => isStroke(shape)).slice(0, 3);
  return /** @type {SVGGeometryElement[]} */ (el.localName === 'svg' ? [] : shapes)
    .flatMap((shape) =>
      [0.5, 0.3, 0.7, 0.1, 0.9].map((part) =>
        new DOMPoint(...pointAt(shape, part)).matrixTransform(shape.getScreenCTM() ?? undefined),
      ),
    )
    .filter(({ x, y }) => x >= 0 && y >= 0 && x < innerWidth && y < innerHeight)
    .map(({ x, y }) => ({ x, y }));
}

/** @param {SVGGeometryElement} shape @param {number} part */
function pointAt(shape, part) {
  const { x, y } = shape.getPointAtLength(shape.getTotalLength() * part);
  return [x, y];
}

/** The middles of the element's first words, and then a fine grid: where to look when the usual points are taken.
 * @param {Element} el @returns {Point[]} */
function finerPointsOn(el) {
  const texts = document.createTreeWalker(el, NodeFilter.SHOW_TEXT);
  const points = [];
  for (let text = texts.nextNode(); text && points.length < 4; text = texts.nextNode()) {
    const box = overlap(textBox(text), viewportBox());
    if (hasArea(box)) points.push({ x: box.x + box.width / 2, y: box.y + Math.min(box.height / 2, 8) });
  }
  const { x, y, width, height } = overlap(boxesOf(el)[0] ?? new DOMRect(), viewportBox());
  for (let i = 0; i < 49 && width && height; i++)
    points.push({ x: x + 1 + ((width - 2) * (i % 7)) / 6, y: y + 1 + ((height - 2) * Math.floor(i / 7)) / 6 });
  return points;
}

const PRESSABLE =
  'a[href],button,input,select,textarea,summary,[role=button],[role=link],[role=checkbox],[role=radio],[role=switch],[role^=menuitem],[role=option],[role=tab],[role=treeitem],[role=treeitem] [role=group]';

/** Whether a press on `hit` works one of the surfaces, and not some other control inside it.
 * @param {Element[]} surfaces @param {Element | null} hit */
function reaches(surfaces, hit) {
  const found = climb(hit, (el) => surfaces.includes(el) || el.matches(PRESSABLE) || isOwnControl(el, surfaces[0]));
  if (found && surfaces.includes(found)) return true;
  // Text or an icon that takes no pointer events stands for the control around it.
  const [el] = surfaces;
  return found !== null && !el.matches(PRESSABLE) && encloses(found, el) && encloses(/** @type {Element} */ (hit), el);
}

/** Whether an element inside the target has a line as a control of its own. @param {Element} el @param {Element} target */
function isOwnControl(el, target) {
  const identity = identityOfElement.get(el);
  const lined = identity?.pass === pass && identity.family !== null && el !== target && encloses(target, el);
  return lined && !(identity.role === 'generic' && !identity.name && isBacking(el, target));
}

/** Whether a shape is what the target's label is drawn on, as in a diagram. @param {Element} el @param {Element} target */
function isBacking(el, target) {
  const label = el instanceof SVGGeometryElement && target.querySelector(':scope>text,:scope>g>text');
  return label ? touches(el.getBoundingClientRect(), label.getBoundingClientRect()) && !isSpeck(label) : false;
}

/** Whether `hit` is part of the field's own widget, such as a floating label or a drawn tick box.
 * @param {Element} el @param {Element | null} hit */
function isDecoration(el, hit) {
  if (hit && el.localName === 'canvas') return takesInputFor(el, hit);
  if (!hit || !isField(el) || climb(hit, (box) => box.matches(PRESSABLE) && !encloses(box, el))) return false;
  let steps = 0;
  const widget = climb(parentOf(el), (box) => encloses(box, hit) || ++steps > 2);
  if (!widget || !encloses(widget, hit) || widget === document.body || widget.localName === 'form') return false;
  const [own, whole, over] = [el, widget, hit].map((box) => box.getBoundingClientRect());
  return Math.max(whole.height, over.height) <= Math.max(own.height * 2, 64);
}

/** Whether a clear, empty sheet of the canvas's own size lies over it, as a drawn grid's scroller does.
 * @param {Element} canvas @param {Element} hit */
function takesInputFor(canvas, hit) {
  const widget = climb(hit, (box) => encloses(box, canvas));
  const [own, whole] = [canvas, widget].map((box) => box?.getBoundingClientRect());
  const fits = own && whole && whole.width < own.width + 40 && whole.height < own.height + 40;
  return Boolean(fits && !hit.textContent?.trim() && isClear(getComputedStyle(hit).backgroundColor));
}

/** A pane that its content fills is hit itself only there. @param {Element} box @param {Point} point */
function isOnScrollBar(box, { x, y }) {
  const scrolls = box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth;
  if (!scrolls || !(box instanceof HTMLElement) || !box.clientWidth || !box.firstElementChild) return false;
  const { left, top, width } = box.getBoundingClientRect();
  const scale = width / box.offsetWidth;
  const [across, down] = [(x - left) / scale - box.clientLeft, (y - top) / scale - box.clientTop];
  return across < 0 || down < 0 || across >= box.clientWidth || down >= box.clientHeight;
}

/** @param {Element} el @param {Element[]} surfaces @returns {(Point & {crowded?: boolean}) | undefined}
 * crowded is set if the point is on one of several controls that fill the element, or on one that goes by another name */
function reachablePoint(el, surfaces) {
  /** @type {{point: Point, hit: Element | null}[]} */
  const tried = [];
  /** @param {Point} point */
  const lands = (point) => {
    const hit = elementAt(point.x, point.y);
    if (hit && isOnScrollBar(hit, point)) return false;
    tried.push({ point, hit });
    return reaches(surfaces, hit);
  };
  const found = surfaces.flatMap(pointsOn).find(lands);
  if (found) return found;
  const decorated = tried.find(({ hit }) => isDecoration(el, hit));
  if (decorated) return decorated.point;
  const shaped = el instanceof HTMLAreaElement;
  const finer = (shaped || tried.some(({ hit }) => encloses(el, hit))) && finerPointsOn(el).find(lands);
  if (finer) return finer;
  // A box that its own link or button fills.
  const inside = tried.filter(({ hit }) => encloses(el, hit));
  const takers = Map.groupBy(inside, ({ hit }) => climb(hit, (box) => box.matches(PRESSABLE) || isOwnControl(box, el)));
  const [most] = [...takers].sort((a, b) => b[1].length - a[1].length);
  if (!most) return undefined;
  const [own, inner] = [el, most[0]].map((box) => (box ? identityOfElement.get(box) : undefined));
  const another = own?.pass === pass && inner?.pass === pass && own.name !== inner.name;
  return { ...most[1][0].point, crowded: takers.size > 1 || another };
}

/** @param {Element} el @param {ScrollLogicalPosition} block */
function bringIntoView(el, block) {
  (el instanceof HTMLAreaElement ? imageOfArea(el) : el)?.scrollIntoView({
    block,
    inline: block === 'center' ? 'center' : 'nearest',
    behavior: 'instant',
  });
}

/** @param {Element} el */
async function isMoving(el) {
  /** @param {Animation} animation */
  const moves = ({ effect, playState }) =>
    playState === 'running' &&
    effect instanceof KeyframeEffect &&
    effect.target &&
    encloses(effect.target, el) &&
    Number.isFinite(effect.getComputedTiming().endTime);
  if (!climb(el, (box) => box.getAnimations().some(moves))) return false;
  await nextFrame(); // an animation that has only just begun stands still for one frame
  const before = el.getBoundingClientRect();
  await nextFrame();
  const after = el.getBoundingClientRect();
  return Math.abs(after.x - before.x) + Math.abs(after.y - before.y) + Math.abs(after.height - before.height) > 0.5;
}

/** @param {{id: number, anyState?: boolean, press?: boolean}} target anyState allows a disabled element; press
 * wants a place that no other control takes @returns {Promise<(Point & {scripted?: boolean}) | Obstacle>} */
async function aim({ id, anyState, press }) {
  const el = elementOf(id);
  if (!el) return { problem: 'gone' };
  if (press && isOffscreenSwitch(el)) return { x: 0, y: 0, scripted: true };
  const surfaces = surfacesOf(el).filter((surface) => surface instanceof HTMLAreaElement || isShown(surface));
  if (!surfaces.length) return { problem: 'hidden' };
  if (!anyState && isDisabled(el)) return { problem: 'disabled' };
  if (await isMoving(surfaces[0])) return { problem: 'moving' };
  let point = reachablePoint(el, surfaces);
  const face =
    surfaces.find((surface) => surface.getBoundingClientRect().width > 2 && !isClippedAway(surface)) ?? surfaces[0];
  // Scrolling would shift the content of a collapsed box, but never show it.
  if (!point && isClippedAway(face)) return { problem: 'hidden' };
  for (const block of /** @type {const} */ (['center', 'end', 'start'])) {
    if (point) break;
    bringIntoView(face, block);
    point = reachablePoint(el, surfaces);
  }
  if (point?.crowded && press) return { problem: 'crowded' };
  if (point) return point;
  bringIntoView(face, 'center');
  const [middle] = pointsOn(face);
  return middle ? coveredBy(elementAt(middle.x, middle.y), el) : { problem: 'hidden' };
}

/** @param {Element | null} hit @param {Element} el @returns {Obstacle} */
function coveredBy(hit, el) {
  refresh(true);
  const modal = findModal();
  const blocking = modal && !modal.parts.some((part) => encloses(part, el)) ? modal.main : null;
  if (!blocking && (!hit || encloses(hit, el))) {
    const inert = climb(el, (box) => box.hasAttribute('inert'));
    if (inert) return { problem: 'covered', by: { r: 'layer', h: 'the page has made this part inert' } };
    return { problem: getComputedStyle(el).pointerEvents === 'none' ? 'disabled' : 'hidden' };
  }
  const around = hit && layerAround(hit);
  const cover = blocking ?? (around && !encloses(around, el) ? around : /** @type {Element} */ (hit));
  const controls = controlsIn(cover);
  const exit = bestExit(controls, isAboutConsent(cover))?.line;
  // A layer with controls waits for an answer; one without is more likely a spinner that will go.
  const firm = controls.length > 0 && !cover.getAnimations({ subtree: true }).some((a) => a.playState === 'running');
  const aside = blocking || controls.length ? undefined : restingPoint(el, cover);
  return { problem: 'covered', by: wireLayer(cover), exit: exit && wireLine(exit), firm, aside };
}

/** An empty place as near the element as there is one, so that a tooltip goes and a menu around the element stays.
 * @param {Element} el @param {Element} cover */
function restingPoint(el, cover) {
  const hovered = [...rootOf(el).querySelectorAll(':hover')].at(-1);
  // A floating box may be a menu that closes when the pointer leaves it.
  const limit = climb(parentOf(el), (box) => keptOf.get(box)?.floats);
  for (let box = parentOf(el); box && hovered; box = box === limit ? null : parentOf(box)) {
    const around = box;
    const point = pointsOn(box).find(({ x, y }) => {
      const hit = elementAt(x, y);
      return hit && encloses(around, hit) && encloses(hit, el) && !encloses(cover, hit);
    });
    if (point) return elementAt(point.x, point.y) === hovered ? undefined : point;
  }
  return undefined;
}

/** Where a point of a child frame lies in this frame's viewport. @param {Element} owner @param {Point} point */
function throughFrame(owner, { x, y }) {
  const style = getComputedStyle(owner);
  const { offsetWidth: width, offsetHeight: height } = /** @type {HTMLElement} */ (owner);
  let matrix = new DOMMatrix();
  climb(owner, (el) => {
    const { transform, rotate } = getComputedStyle(el);
    const turn = /^-?[\d.]+deg$/.test(rotate) ? Number.parseFloat(rotate) : 0;
    matrix = new DOMMatrix().rotate(turn).multiply(new DOMMatrix(transform)).multiply(matrix);
  });
  // The matrix gives the direction; the drawn box gives the size, which also takes in zoom and scale.
  const box = owner.getBoundingClientRect();
  const { a, b, c, d } = matrix;
  const dx = x + owner.clientLeft + Number.parseFloat(style.paddingLeft) - width / 2;
  const dy = y + owner.clientTop + Number.parseFloat(style.paddingTop) - height / 2;
  return {
    x: box.x + box.width / 2 + ((a * dx + c * dy) * box.width) / (Math.abs(a) * width + Math.abs(c) * height),
    y: box.y + box.height / 2 + ((b * dx + d * dy) * box.height) / (Math.abs(b) * width + Math.abs(d) * height),
  };
}

/** Carries a child frame's point up, scrolling it on screen and checking that nothing here covers it.
 * @param {{frame: string, point: Point, unchecked?: boolean}} target @returns {Point | Obstacle} */
function aimThrough({ frame, point, unchecked }) {
  const owner = frameOwners.get(frame)?.deref();
  if (!owner || !isShown(owner)) return { problem: 'hidden' };
  let at = throughFrame(owner, point);
  if (unchecked || elementAt(at.x, at.y) === owner) return at;
  bringIntoView(owner, 'center');
  at = throughFrame(owner, point);
  if (elementAt(at.x, at.y) === owner) return at;
  (scrollerAround(owner) ?? document.scrollingElement)?.scrollBy({
    left: at.x - innerWidth / 2,
    top: at.y - innerHeight / 2,
    behavior: 'instant',
  });
  at = throughFrame(owner, point);
  const hit = elementAt(at.x, at.y);
  return hit === owner ? at : coveredBy(hit, owner);
}

/** @param {Point} point */
function describeAt({ x, y }) {
  const hit = elementAt(x, y);
  return hit && wireElement(climb(hit, (el) => el.matches(PRESSABLE) || listeners.has(el)) ?? hit);
}

/** For the one kind of button that no pointer can reach. @param {{id: number}} target */
function clickByScript({ id }) {
  /** @type {HTMLElement | null} */ (elementOf(id))?.click();
}
