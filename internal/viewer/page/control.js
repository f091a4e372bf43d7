// A person's mouse, fingers, keys and paste, turned into input for the tab in front.

/** How far a finger may move, in pixels, and still tap. */
const TAP_SLACK = 8;
const BUTTONS = ['left', 'middle', 'right'];

/** @param {MouseEvent | KeyboardEvent} event */
function modifiersOf({ altKey, ctrlKey, metaKey, shiftKey }) {
  return (altKey ? 1 : 0) + (ctrlKey ? 2 : 0) + (metaKey ? 4 : 0) + (shiftKey ? 8 : 0);
}

function pictureScale() {
  const box = part('#screen').getBoundingClientRect();
  return Math.min(box.width / frontSize().width, box.height / frontSize().height);
}

/** Where an event is in the page's own pixels. The picture is centred in its box, at whatever scale fits.
 * @param {MouseEvent} event */
function pointOf({ clientX, clientY }) {
  const box = part('#screen').getBoundingClientRect();
  const { width, height } = frontSize();
  const scale = pictureScale();
  return {
    x: width / 2 + (clientX - box.x - box.width / 2) / scale,
    y: height / 2 + (clientY - box.y - box.height / 2) / scale,
  };
}

/** @param {string} eventType @param {MouseEvent} event @param {object} more */
function sendMouse(eventType, event, more) {
  sendInput({ type: 'input_mouse', eventType, ...pointOf(event), modifiers: modifiersOf(event), ...more });
}

function wireMouse() {
  const screen = part('#screen');
  let held = 'none';
  // A tap arrives as mouse events too, so fingers need only their scrolling.
  screen.addEventListener('mousedown', (event) => {
    if (!isYours()) return;
    event.preventDefault();
    focusPage();
    held = BUTTONS[event.button] ?? 'none';
    sendMouse('mousePressed', event, { button: held, clickCount: event.detail || 1 });
  });
  addEventListener('mousemove', (event) => {
    if (event.target === screen || held !== 'none') sendMouse('mouseMoved', event, { button: held, clickCount: 0 });
  });
  addEventListener('mouseup', (event) => {
    if (held !== 'none') sendMouse('mouseReleased', event, { button: held, clickCount: event.detail || 1 });
    held = 'none';
  });
  screen.addEventListener('contextmenu', (event) => isYours() && event.preventDefault());
  screen.addEventListener(
    'wheel',
    (event) => {
      if (!isYours()) return;
      event.preventDefault();
      sendMouse('mouseWheel', event, { deltaX: event.deltaX, deltaY: event.deltaY });
    },
    { passive: false },
  );
}

function wireFingers() {
  const screen = part('#screen');
  /** @type {PointerEvent | null} */
  let last = null;
  let scrolling = false;
  screen.addEventListener('pointerdown', (event) => {
    last = event.pointerType === 'touch' && event.isPrimary ? event : null;
    scrolling = false;
  });
  screen.addEventListener('pointermove', (event) => {
    if (!last || event.pointerId !== last.pointerId || !isYours()) return;
    scrolling ||= Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) > TAP_SLACK;
    if (!scrolling) return;
    const { x, y } = pan(last.clientX - event.clientX, last.clientY - event.clientY);
    if (x || y) sendMouse('mouseWheel', event, { deltaX: x / pictureScale(), deltaY: y / pictureScale() });
    last = event;
  });
}

function wireKeys() {
  const keys = field('#keys');
  /** @param {KeyboardEvent} event */
  const forward = (event) => {
    const { key, code } = event;
    const shortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState('AltGraph');
    // These end as text in the field: an accent, an input method, a phone's keyboard, a paste.
    const composes = event.isComposing || ['Dead', 'Process', 'Unidentified'].includes(key);
    if (composes || (shortcut && key.toLowerCase() === 'v') || (event.shiftKey && key === 'Insert')) return;
    event.preventDefault();
    if (key === 'Escape' && event.shiftKey) return part('#buttons .primary:not([hidden])').focus();
    const down = event.type === 'keydown';
    const typed = key === 'Enter' ? '\r' : key;
    const text = down && !shortcut && [...typed].length === 1 ? typed : '';
    const modifiers = modifiersOf(event) & (text && key !== 'Enter' ? 8 : 15);
    sendInput({ type: 'input_keyboard', eventType: down ? 'keyDown' : 'keyUp', key, code, text, modifiers });
  };
  const flush = () => {
    if (keys.value) sendInput({ type: 'input_text', text: keys.value });
    keys.value = '';
  };
  keys.addEventListener('keydown', forward);
  keys.addEventListener('keyup', forward);
  keys.addEventListener('input', (event) => (event instanceof InputEvent && event.isComposing) || flush());
  keys.addEventListener('compositionend', flush);
  part('#keyboard').addEventListener('click', () => keys.focus({ preventScroll: true }));
}
