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

/** @param {Element} el */
function isDrawnSlider(el) {
  return !takesText(el) && /^(slider|spinbutton)$/.test(roleOf(el));
}

const FITS = {
  text: takesText,
  value: (/** @type {Element} */ el) => takesText(el) || isDrawnSlider(el),
  check: (/** @type {Element} */ el) => checkedState(el) !== null,
  select: (/** @type {Element} */ el) => el instanceof HTMLSelectElement,
  file: isFileInput,
};

/** The control of this kind that is meant, and how it stands. @param {{id: number, kind: keyof typeof FITS}} target */
function retarget({ id, kind }) {
  const el = elementOf(id);
  // A drawn dropdown would not follow a change to the select behind it.
  const drawn = el && kind === 'select' && selectBehind(el);
  const meant = el && !drawn ? controlMeant(el, FITS[kind]) : null;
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
  const chosen =
    el instanceof HTMLSelectElement ? shownValue(el, '') : isDrawnSlider(el) ? (el.ariaValueNow ?? '') : null;
  const value = raw ?? chosen ?? rich();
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
    cut: isCut(el),
    terminal: isTerminal(el),
    painted: isPainted(el),
    sink: raw !== null && isSink(el),
    slider: rangeOf(el),
    formats: isEditorRoot(el) && !el.classList.contains('cm-content') ? formatsIn(el) : undefined,
    focused: encloses(el, focusedElement()),
    checked: checkedState(el),
    radio: roleOf(el).endsWith('radio'),
    multiple: el.hasAttribute('multiple'),
    readOnly: isReadOnly(el),
  };
}

/** The state of a box whose ref has gone stale though it keeps its node, its name and its row's first words,
 * as when its tick changes a count beside it.
 * @param {{id: number}} target */
function tickOfSuccessor({ id }) {
  const old = identities.get(id);
  const el = old?.left?.deref();
  const heir = el?.isConnected ? identityOfElement.get(el) : undefined;
  const [was, is] = [old, heir].map((identity) => identity?.label.split(' · ')[0]);
  return el && was && was === is && heir?.name === old?.name ? checkedState(el) : null;
}

/** Whether nobody can see the field, which then only passes keys on to something that is drawn. @param {Element} el */
function isSink(el) {
  if (el instanceof HTMLInputElement && el.maxLength > 1) return false; // it keeps a code, which is drawn over it
  const { opacity, color } = getComputedStyle(el);
  const { width, height } = el.getBoundingClientRect();
  return Number(opacity) < 0.1 || width < 4 || height < 4 || isClear(color) || isClippedAway(el);
}

/** The kinds of formatting in a rich editor, which plain text would replace. @param {Element} editor */
function formatsIn(editor) {
  const blocks = {
    links: 'a[href]',
    lists: 'li',
    headings: 'h1,h2,h3,h4',
    images: 'img[src]',
    tables: 'table',
    code: 'code,pre',
    quotes: 'blockquote',
  };
  const found = new Set(
    Object.entries(blocks).flatMap(([name, selector]) => (editor.querySelector(selector) ? name : [])),
  );
  const own = getComputedStyle(editor);
  for (const el of [...editor.querySelectorAll('b,strong,i,em,u,s,span')].slice(0, 300)) {
    if (!el.textContent?.trim() || el.closest('a,h1,h2,h3,h4')) continue;
    const style = getComputedStyle(el);
    if (Number(style.fontWeight) > Number(own.fontWeight)) found.add('bold');
    if (style.fontStyle !== own.fontStyle) found.add('italics');
    if (style.textDecorationLine !== 'none') found.add(style.textDecorationLine);
  }
  return [...found];
}

/** Focuses the element and places the selection. Nothing is typed unless this succeeds.
 * @param {{id: number, caret?: 'all' | 'end'}} target @returns {Obstacle | {}} */
function focusOn({ id, caret }) {
  const el = elementOf(id);
  if (!(el instanceof HTMLElement || el instanceof SVGElement)) return { problem: 'gone' };
  // A part of a date adds new digits to those that it has got since it took the focus.
  if (caret === 'all' && isEditorRoot(el) && roleOf(el) === 'spinbutton') el.blur();
  const had = focusedElement() === el;
  let reached = false;
  const notice = () => {
    reached = true;
  };
  addEventListener('focus', notice, true);
  el.focus({ preventScroll: Boolean(caret) });
  removeEventListener('focus', notice, true);
  const focus = focusedElement();
  if (!encloses(el, focus) && !(el === document.body && el.isContentEditable))
    return reached
      ? { problem: 'refocused', by: focus ? wireElement(focus) : { r: 'the page' } }
      : { problem: 'unfocused' };
  // A field that a script has focused has its caret at the start, where nobody has put it.
  const unplaced = 'selectionEnd' in el && el.selectionEnd === 0 && activity.handled?.deref() !== el;
  if (!caret || (caret === 'end' && had && !unplaced) || editorAround(el)) return {};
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

/** Sets a date, time or colour input, which has no text to type into.
 * @param {{id: number, value: string}} target @returns {boolean} false, with nothing changed, if the input cannot hold it */
function setPicker({ id, value }) {
  const el = elementOf(id);
  if (!(el instanceof HTMLInputElement)) return false;
  const trial = /** @type {HTMLInputElement} */ (el.cloneNode());
  trial.value = value;
  const understood = el.type === 'color' ? /^#[\da-f]{6}$/i.test(value) : trial.value !== '' || value === '';
  if (!understood) return false;
  el.focus({ preventScroll: true });
  el.value = value;
  announceChange(el);
  return true;
}
