// Layers: what lies over the page, and which controls it takes out of reach.

const DIALOG_SELECTOR = 'dialog[open],[role=dialog],[role=alertdialog],[aria-modal=true]';

/**
 * @typedef {object} Modal
 * @property {Element[]} parts the boxes that can still be used
 * @property {Element} main the one to name
 */

/** The layer that blocks the rest of the page, native or home-made. Needs a whole refresh first. @returns {Modal | null} */
function findModal() {
  const screen = viewportBox();
  const native = model.floating.filter((el) => el.localName === 'dialog' && el.matches(':modal'));
  if (native.length) {
    const top =
      native.findLast((dialog) => encloses(dialog, elementAt(1, 1)) || isOnTop(dialog)) ?? native[native.length - 1];
    return { parts: [top], main: top };
  }
  const frozen = document.body && getComputedStyle(document.body).pointerEvents === 'none';
  const covers = model.floating.filter((el) => screenShare(boxOf(el)) > 0.9);
  if (!frozen && !covers.length) return null;
  const corners = [0.02, 0.98].flatMap((x) =>
    [0.02, 0.5, 0.98].map((y) => elementAt(screen.width * x, screen.height * y)),
  );
  const cover =
    covers.findLast((el) => corners.includes(el)) ?? covers.findLast((el) => corners.every((hit) => encloses(el, hit)));
  if (!frozen && !cover) return null;
  // A dialog's panel may be laid out beside its backdrop, with no position of its own.
  const dialogs = model.lines.flatMap(({ el, role }) => (el && role.endsWith('dialog') ? [el] : []));
  const above = [...model.floating, ...dialogs].filter(
    (el) => el !== cover && !(cover && encloses(el, cover)) && isExposed(el),
  );
  const parts = cover ? [cover, ...above] : above;
  // A full-screen box with nothing beneath it is the app's own frame, and one beneath the content is a background.
  const onScreen = model.lines.filter((line) => line.wantsRef && line.box && touches(line.box, screen));
  const outside = onScreen.filter((line) => !parts.some((part) => encloses(part, line.el)));
  if (outside.slice(0, 12).some((line) => line.el && isOnTop(line.el))) return null;
  const hidesSomething = () =>
    model.lines.some(
      ({ el, wantsRef }) => el && wantsRef && !parts.some((part) => encloses(part, el)) && !isOffscreenSwitch(el),
    );
  const scrollsAway = cover && getComputedStyle(cover).position !== 'fixed' && !outside.length;
  if (!parts.length || scrollsAway || !hidesSomething()) return null;
  const declared = model.lines.findLast(
    (line) => /dialog|listbox|menu$/.test(line.role) && parts.some((part) => encloses(part, line.el)),
  );
  return { parts, main: declared?.el ?? parts.find((part) => piecesOf(part).length) ?? parts[0] };
}

/** Whether a pointer can reach the element at some point of it that is on screen. @param {Element} el */
function isOnTop(el) {
  const surfaces = surfacesOf(el);
  return surfaces.flatMap(pointsOn).some(({ x, y }) => reaches(surfaces, elementAt(x, y)));
}

/** Whether a pointer can reach the box or anything in it. @param {Element} box */
function isExposed(box) {
  return pointsOn(box).some(({ x, y }) => encloses(box, elementAt(x, y)));
}

/** The controls on screen that a floating box hides from the pointer. @param {Line[]} lines */
function findCovered(lines) {
  const screen = viewportBox();
  const boxes = model.floating
    .map((el) => ({ el, box: boxOf(el) }))
    .filter(({ box }) => box.width > 8 && box.height > 8 && touches(box, screen));
  /** @param {Line} line */
  const isCovered = ({ el, box }) => {
    if (!el || !box || !touches(box, screen)) return false;
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    const over = boxes.filter((b) => b.box.left <= x && b.box.right >= x && b.box.top <= y && b.box.bottom >= y);
    const foreign = over.filter((b) => !encloses(b.el, el) && !encloses(el, b.el));
    if (!foreign.length) return false;
    const hit = elementAt(x, y);
    return foreign.some((b) => encloses(b.el, hit)) && !isDecoration(el, hit) && !isOnTop(el);
  };
  return new Set(boxes.length ? lines.filter((line) => line.control && isCovered(line)) : []);
}

/** The dialog or floating box that an element is part of. @param {Element} el */
function layerAround(el) {
  return (
    climb(el, (box) => box.matches(DIALOG_SELECTOR)) ??
    climb(el, (box) => /fixed|sticky/.test(getComputedStyle(box).position))
  );
}

/** @param {Element} box */
function controlsIn(box) {
  return model.lines.filter((line) => line.control && encloses(box, line.el));
}

/** Names a box for a message, by its own name or else its first words. @param {Element} el */
function wireLayer(el) {
  const role = roleOf(el);
  const words =
    (STRUCTURE_ROLES.has(role) || CONTROL_ROLES.has(role) ? nameOf(el, role) : '') ||
    piecesOf(el)[0] ||
    tidy(shownText(el));
  const mark = el.getAttribute('id') ? `#${el.getAttribute('id')}` : el.classList[0] ? `.${el.classList[0]}` : '';
  const plain = role === 'generic' || role === 'none';
  return {
    r: plain ? (words ? 'layer' : el.localName) : role,
    n: shorten(words, 60),
    h: words ? undefined : shorten(mark, 40),
  };
}
