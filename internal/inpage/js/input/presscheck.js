// The page can move between aiming and pressing. The press check stops a press that would land elsewhere.

const PRESS_EVENTS = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'auxclick',
  'dblclick',
  'contextmenu',
];

const pressCheck = {
  /** @type {Element | null} */
  el: null,
  /** @type {'waiting' | 'landed' | 'stopped'} */
  state: 'waiting',
  /** The element from its press until its click. @type {Element | null} */
  held: null,
  /** Set when the page, on its own, redraws that element in between: the browser then sends no click. */
  slipped: false,
};

/** @param {Element} el @param {Point} point */
function isStillAt(el, { x, y }) {
  const hit = elementAt(x, y);
  return reaches(surfacesOf(el), hit) || encloses(el, hit) || isDecoration(el, hit);
}

/** Whether a layer that was on show elsewhere has moved between the pointer and the action's target. @param {Point} point */
function isIntercepted(point) {
  const { el } = lastAction;
  if (!el || isStillAt(el, point)) return false;
  const layer = climb(elementAt(point.x, point.y), (box) => {
    const known = traces.attributes.get(box);
    return known && !encloses(box, el) && kindOfChange(box, known) === 'moved';
  });
  return (
    layer !== null && Boolean(report.before?.lines.some((line) => !isFaint(line) && encloses(layer, anchorOf(line))))
  );
}

/** @param {Event} event */
function judgePress(event) {
  if (!event.isTrusted || !pressCheck.el || !(event instanceof MouseEvent)) return;
  if (pressCheck.state === 'waiting') {
    const arrived =
      event.composedPath().includes(pressCheck.el) || isStillAt(pressCheck.el, { x: event.clientX, y: event.clientY });
    pressCheck.state = arrived ? 'landed' : 'stopped';
    pressCheck.held = arrived ? pressCheck.el : null;
  }
  if (event.type === 'pointerup') pressCheck.held = null;
  if (pressCheck.state === 'stopped') {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

/** Checks once more, now that the pointer has arrived, and checks the press that follows.
 * @param {{id: number, point: Point}} target */
function armPressCheck({ id, point }) {
  refresh(false); // the element may have been given another record since it was found
  const el = elementOf(id);
  if (!el || !isStillAt(el, point) || isDisabled(el)) return false;
  if (!traces.released) startTraces(); // what the pointer's arrival has lit up is no result of the press
  Object.assign(pressCheck, { el, state: 'waiting', slipped: false });
  for (const type of PRESS_EVENTS) addEventListener(type, judgePress, true);
  return true;
}

/** How the press went. If it has pushed its own target away, as a blurred field's error does, says where to release.
 * @param {Point} point */
function afterPress(point) {
  const { el, state } = pressCheck;
  const slipped = state === 'landed' && el?.isConnected && !isStillAt(el, point);
  return { state, release: slipped ? reachablePoint(el, surfacesOf(el)) : undefined };
}

/** Called for each batch of mutations. */
function checkHeld() {
  if (!pressCheck.held || pressCheck.held.isConnected) return;
  pressCheck.slipped = !activity.inInput;
  pressCheck.held = null;
}

function releasePressCheck() {
  pressCheck.el = pressCheck.held = null;
  for (const type of PRESS_EVENTS) removeEventListener(type, judgePress, true);
}
