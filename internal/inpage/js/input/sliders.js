// Sliders, which are moved with keys or the pointer so that the app hears the release.

/** How a slider stands, or undefined for anything else. @param {Element} el */
function rangeOf(el) {
  if (el instanceof HTMLInputElement && el.type === 'range')
    return { now: el.valueAsNumber, min: Number(el.min || 0), max: Number(el.max || 100), native: true };
  if (!isDrawnSlider(el)) return undefined;
  const open = el.role === 'spinbutton' ? Number.MAX_SAFE_INTEGER : 0;
  return {
    now: Number(el.ariaValueNow),
    min: Number(el.ariaValueMin ?? -open),
    max: Number(el.ariaValueMax ?? (open || 100)),
  };
}

/** Puts a native slider one step short of a value, as a drag would before its end.
 * @param {{id: number, value: number}} target @returns {string} the key that makes the last step, or '' if none is needed */
function approachValue({ id, value }) {
  const el = elementOf(id);
  if (!(el instanceof HTMLInputElement)) return '';
  const trial = /** @type {HTMLInputElement} */ (el.cloneNode());
  trial.value = String(value);
  const goal = trial.valueAsNumber;
  if (goal === el.valueAsNumber) return '';
  if (el.step === 'any') {
    el.value = trial.value; // no key makes a step of a known size
    announceChange(el);
    return 'Shift';
  }
  const rises = goal > el.valueAsNumber;
  if (rises) trial.stepDown();
  else trial.stepUp();
  if (trial.value !== el.value) {
    el.value = trial.value;
    el.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  }
  return rises ? 'ArrowUp' : 'ArrowDown';
}

/** The two ends of a drawn slider's track, the lower first. @param {{id: number}} target @returns {Point[] | null} */
function trackOf({ id }) {
  const el = elementOf(id);
  if (el?.role !== 'slider') return null;
  const upright = el.ariaOrientation === 'vertical';
  /** @param {Element} part */
  const isLong = (part) => {
    const { width, height } = part.getBoundingClientRect();
    return upright ? height > Math.max(60, 2 * width) : width > Math.max(60, 2 * height);
  };
  const track = climb(el, isLong);
  if (!track || track === document.body) return null;
  const [box, own] = [track.getBoundingClientRect(), el.getBoundingClientRect()];
  const [x, y] = [own.x + own.width / 2, own.y + own.height / 2];
  if (upright)
    return [
      { x, y: box.bottom },
      { x, y: box.top },
    ];
  const ends = [
    { x: box.left, y },
    { x: box.right, y },
  ];
  return getComputedStyle(track).direction === 'rtl' ? ends.reverse() : ends;
}
