// Controls that the page hides, and draws something else for.

/** An undrawn input that a person still uses: through its label, or as a code editor's key sink.
 * @param {Element} el @param {number} context @param {Walk} walk */
function standInLine(el, context, walk) {
  const face = watched(faceOf, el);
  return face && !walk.prose ? newControl(el, roleOf(el), face, context) : null;
}

/** What a person sees in place of a control that the page has hidden. @param {Element} el @returns {Element | null} */
function faceOf(el) {
  if (!(el instanceof HTMLInputElement)) return editorAround(el) ?? (isOffscreenSwitch(el) ? el : null);
  const seen = (/** @type {Element} */ face) => isShown(face) && !isClippedAway(face);
  const label = /^(checkbox|radio|file)$/.test(el.type) && labelsOf(el).find(seen);
  if (label) return label;
  const ticks = /^(checkbox|radio)$/.test(el.type);
  if (!(ticks || el.type === 'range' || el.role === 'combobox') || !el.checkVisibility({ visibilityProperty: true }))
    return null;
  // It lies clipped inside what is drawn for it, such as a slider's thumb.
  let steps = 0;
  const drawn = climb(parentOf(el), (box) => ++steps > 3 || (box.getBoundingClientRect().height > 4 && seen(box)));
  if (!drawn || steps > 3 || drawn === document.body || drawn.querySelectorAll('input').length > 1) return null;
  const { width, height } = drawn.getBoundingClientRect();
  return height <= 64 && (!ticks || width <= 64) && width > 4 ? drawn : null;
}

/** An app that is one canvas, as Flutter's are, has no controls until a pixel of a button off the screen is activated.
 * @param {Element} el */
function isOffscreenSwitch(el) {
  if (el.getAttribute('role') !== 'button' && el.localName !== 'button') return false;
  const box = el.getBoundingClientRect();
  if (!hasArea(box) || box.width > 2 || touches(box, viewportBox())) return false;
  const canvases = allRoots().flatMap((root) => [...root.querySelectorAll('canvas')]);
  return canvases.some((canvas) => screenShare(canvas.getBoundingClientRect()) > 0.5);
}

/** @param {Element} el */
function isClippedAway(el) {
  /** @param {Element} box */
  const hides = (box) => {
    const style = getComputedStyle(box);
    if (style.opacity === '0' && style.pointerEvents === 'none') return true;
    return style.overflowY !== 'visible' && !/^(inline|contents)$/.test(style.display) && box.clientHeight < 2;
  };
  return climb(el, (box) => box !== document.body && box !== document.documentElement && hides(box)) !== null;
}

/** The hidden select that a drawn dropdown stands for, and that its form sends. It lies inside the widget, or just before it.
 * @param {Element} control @returns {HTMLSelectElement | null} */
function selectBehind(control) {
  const own = control.closest('[role=combobox]');
  if (!own || own instanceof HTMLSelectElement) return null;
  const near = [...own.querySelectorAll('select')];
  for (let box = own, steps = 0; !near.length && steps < 3; steps++) {
    const [before, up] = [box.previousElementSibling, box.parentElement];
    if (before instanceof HTMLSelectElement) near.push(before);
    else if (up?.querySelectorAll('[role=combobox]').length === 1 && !up.matches('form,body')) box = up;
    else break;
  }
  return near.length === 1 && isUnseen(near[0]) ? near[0] : null;
}

/** @param {Element} el */
function isUnseen(el) {
  return !isShown(el) || isClippedAway(el) || isSpeck(el);
}

/** What a select holds, without an option that only asks for a choice. @param {HTMLSelectElement} select */
function labelsChosenIn(select) {
  return [...select.selectedOptions].filter(({ value }) => value).map(labelOfOption);
}

/** Options that nobody is to see may have values alone. @param {HTMLOptionElement} option */
function labelOfOption({ label, value }) {
  return tidy(label) || value;
}
