// What the DOM does not describe: frames, media, canvases, drawings and image maps.

/** @param {Element} el @param {string} role @param {number} context */
function embedLine(el, role, context) {
  if (watched(isSpeck, el)) return '';
  const line = new Line(role, el);
  line.name = nameOf(el, role);
  line.face = el;
  line.wantsRef = true;
  line.control = role !== 'iframe';
  line.inert = Boolean(context & INERT);
  if (el instanceof HTMLMediaElement) line.states = [watched((media) => media.paused, el) ? 'paused' : 'playing'];
  if (watched(isEmptyFrame, el)) line.states = ['empty'];
  if (role === 'canvas') Object.assign(line, { hint: 'drawn; skeg screenshot shows it', children: fallbackLines(el) });
  return line;
}

/** What a canvas says that it draws. None of it is laid out, so none of it can be pressed. @param {Element} box
 * @returns {Line[]} */
function fallbackLines(box) {
  return childrenOf(box).flatMap((child) => {
    const el = child instanceof Element ? child : null;
    if (el ? UNDRAWN.has(el.localName) || el.hasAttribute('hidden') : !(child instanceof Text)) return [];
    const role = el ? roleOf(el) : 'text';
    if (el && !STRUCTURE_ROLES.has(role) && !CONTROL_ROLES.has(role)) return fallbackLines(el);
    const line = new Line(role, el ?? box);
    if (!el) line.text = tidy(child.textContent ?? '');
    else
      Object.assign(line, {
        name: el.ariaLabel ?? '',
        children: fallbackLines(el),
        states: statesOf(el, el.localName),
      });
    if (role === 'row' && el) {
      // a value means little without its neighbours
      const cells = new Line('text', el);
      cells.text = [...el.children].map((cell) => tidy(cell.textContent)).join(' | ');
      return cells.text ? cells : [];
    }
    return el || line.text ? line : [];
  });
}

/** Whether a vector picture is a thing to draw on or to look at, and no icon. @param {Element} el @param {number} context */
function isSurface(el, context) {
  if (context & (IN_CONTROL | FADED) || el.parentElement instanceof SVGElement || !watched(isLarge, el)) return false;
  return listeners.has(el) || holdsListener.has(el) || !el.matches('[aria-hidden=true],[role]');
}

/** @param {Element} el */
function isLarge(el) {
  const { width, height } = boxOf(el);
  return width >= 200 && height >= 100;
}

/** @param {Element} el @param {RopeList} rope @param {number} context */
function surfaceLine(el, rope, context) {
  const line = newControl(el, 'img', el, context);
  return Object.assign(line, { hint: 'drawing; skeg screenshot shows it', children: fold(rope, false, false) });
}

/** @param {Element} el */
function isSpeck(el) {
  const { width, height } = boxOf(el);
  return width < 4 || height < 4;
}

/** Pages keep blank frames for adverts, and starting the script in each would cost more than the walk.
 * @param {Element} el */
function isEmptyFrame(el) {
  const inner = el instanceof HTMLIFrameElement ? el.contentDocument : null;
  if (inner?.URL !== 'about:blank' || !inner.body) return false;
  const { body } = inner;
  return !body.firstChild && !body.nextSibling && !body.shadowRoot && !body.isContentEditable;
}

/** @param {Element} image @param {number} context */
function areaLines(image, context) {
  alwaysWalkAgain();
  const name = image.getAttribute('usemap')?.slice(1);
  const map = [...rootOf(image).querySelectorAll('map')].find((m) => m.name === name || m.id === name);
  const areas = [...(map?.querySelectorAll('area[href]') ?? [])];
  return areas.map((area) => newControl(area, 'link', image, context));
}
