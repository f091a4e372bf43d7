// Form fields: finding the one that is meant, preparing it for input, and reading it back.

/** The element itself if it fits, else the one fitting control that it labels, wraps or sits in.
 * @param {Element} el @param {(el: Element) => boolean} fits */
function controlMeant(el, fits) {
  if (fits(el)) return el;
  const labelled = /** @type {HTMLLabelElement | null} */ (climb(el, (box) => box instanceof HTMLLabelElement))
    ?.control;
  if (labelled && fits(labelled)) return labelled;
  const inside = elementsUnder(el).filter(
    (inner) => fits(inner) && (isShown(inner) || faceOf(inner) || isFileInput(inner)),
  );
  const sinks = inside.filter(editorAround);
  if (sinks.length === 1) return sinks[0];
  return inside.length === 1 ? inside[0] : climb(el, fits);
}

/** @param {Element} el */
function isFileInput(el) {
  return el instanceof HTMLInputElement && el.type === 'file';
}

/** @param {Element} el */
function takesText(el) {
  if (el instanceof HTMLInputElement) return !/^(button|checkbox|file|hidden|image|radio|reset|submit)$/.test(el.type);
  return el instanceof HTMLTextAreaElement || isEditorRoot(el) || ('editContext' in el && el.editContext !== null);
}

const FITS = {
  text: takesText,
  check: (/** @type {Element} */ el) => checkedState(el) !== null,
  select: (/** @type {Element} */ el) => el instanceof HTMLSelectElement,
  file: isFileInput,
};

/** The control of this kind that is meant, and how it stands. @param {{id: number, kind: keyof typeof FITS}} target */
function retarget({ id, kind }) {
  const el = elementOf(id);
  const meant = el && controlMeant(el, FITS[kind]);
  return meant && { line: wireElement(meant), field: readField(identityFor(meant)) };
}

/** The facts about a field that Go needs before and after input. A password's value stays here.
 * @param {{id: number, expect?: string}} target */
function readField({ id, expect }) {
  const el = elementOf(id);
  if (!el) return null;
  const editor = editorAround(el);
  const raw = !editor && (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) ? el.value : null;
  const rich = () => (editor ? drawnText(editor) : shownText(el).replace(/[\u200b\ufeff]/g, ''));
  const value = raw ?? (el instanceof HTMLSelectElement ? shownValue(el, '') : rich());
  const secret = isSecret(el);
  /** @param {string} text */
  const squeezed = (text) => (raw === null ? text.replace(/\s+/g, ' ').trim() : text.replace(/\r\n?/g, '\n'));
  return {
    value: secret ? undefined : (raw ?? value.trim().replace(/\n+/g, '\n')),
    length: value.trim() ? value.length : (raw?.length ?? 0),
    secret,
    matches: expect !== undefined && squeezed(value) === squeezed(expect),
    maxLength: 'maxLength' in el && Number(el.maxLength) >= 0 ? el.maxLength : undefined,
    format: el instanceof HTMLInputElement ? PICKER_FORMATS.get(el.type) : undefined,
    singleLine: el instanceof HTMLInputElement,
    rich: raw === null,
    drawn: editor !== null,
    checked: checkedState(el),
    radio: roleOf(el).endsWith('radio'),
    multiple: el.hasAttribute('multiple'),
    readOnly: isReadOnly(el),
    expanded: el.getAttribute('aria-expanded') === 'true',
  };
}

/** Focuses the element and places the selection. Nothing is typed unless this succeeds.
 * @param {{id: number, caret?: 'all' | 'end'}} target @returns {Obstacle | {}} */
function focusOn({ id, caret }) {
  const el = elementOf(id);
  if (!(el instanceof HTMLElement || el instanceof SVGElement)) return { problem: 'gone' };
  const had = focusedElement() === el;
  el.focus({ preventScroll: Boolean(caret) });
  if (!encloses(el, focusedElement()) && !(el === document.body && el.isContentEditable))
    return { problem: 'unfocused' };
  if (!caret || (caret === 'end' && had) || editorAround(el)) return {};
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) {
    const { value } = el;
    if (caret === 'all') el.select();
    else if (el.selectionStart !== null) el.setSelectionRange(value.length, value.length);
    else if (value) Object.assign(Object.assign(el, { value: '' }), { value }); // email and number inputs have no selection API
  } else {
    getSelection()?.selectAllChildren(el);
    if (caret === 'end') getSelection()?.collapseToEnd();
  }
  return {};
}

/** @param {Element} el */
function announceChange(el) {
  el.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  el.dispatchEvent(new Event('change', { bubbles: true }));
}

/** Sets a date, time, colour or range input, which has no text to type into.
 * @param {{id: number, value: string}} target @returns {boolean} false, with nothing changed, if the input cannot hold it */
function setPicker({ id, value }) {
  const el = elementOf(id);
  if (!(el instanceof HTMLInputElement)) return false;
  const trial = /** @type {HTMLInputElement} */ (el.cloneNode());
  trial.value = value;
  const understood =
    el.type === 'range'
      ? value !== '' && Number.isFinite(Number(value))
      : el.type === 'color'
        ? /^#[\da-f]{6}$/i.test(value)
        : trial.value !== '' || value === '';
  if (!understood) return false;
  el.focus({ preventScroll: true });
  el.value = value;
  announceChange(el);
  return true;
}
