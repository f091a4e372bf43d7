// Whole forms: how each field takes a value, and what submits them.

/** @param {Element} el */
function isRadio(el) {
  return checkedState(el) !== null && roleOf(el).endsWith('radio');
}

/** Whether a field offers a list to choose from, and not only suggestions for free text. @param {Element} el */
function isChooser(el) {
  const listed = /^(combobox|listbox)$/.test(roleOf(el)) || /^(listbox|menu|true)$/.test(el.ariaHasPopup ?? '');
  if (!takesText(el)) return el instanceof HTMLSelectElement || listed;
  if (selectBehind(el)) return true;
  const free = !(el instanceof HTMLInputElement) || el.list || el.type !== 'text' || el.closest('search,[role=search]');
  return listed && (isReadOnly(el) || (!free && el.ariaHasPopup !== 'dialog')); // a calendar is no list
}

/** @param {Element} el */
function kindOfField(el) {
  if (isFileInput(el)) return 'file';
  if (checkedState(el) !== null) return 'check';
  if (isChooser(el)) return 'select';
  return FITS.value(el) ? 'text' : '';
}

/** The radio buttons that an element holds or is one of. @param {Element} el */
function radiosOf(el) {
  if (el instanceof HTMLInputElement && el.type === 'radio' && el.name) {
    const inputs = [...rootOf(el).querySelectorAll('input')];
    return inputs.filter((other) => other.type === 'radio' && other.name === el.name && other.form === el.form);
  }
  const group = isRadio(el) ? climb(el, (box) => box.matches('[role=radiogroup],fieldset')) : el;
  const radios = group ? elementsUnder(group).filter(isRadio) : [el];
  return radios.filter((radio) => !radios.some((outer) => outer !== radio && encloses(outer, radio)));
}

/** @param {{id: number, value: string}} target */
function fieldKind({ id, value }) {
  const el = elementOf(id);
  if (!el) return { kind: 'gone' };
  const meant = controlMeant(el, (inner) => kindOfField(inner) !== '');
  const radios = !meant || isRadio(meant) ? radiosOf(meant ?? el) : [];
  // A dropdown may be drawn with no role at all, and is then known only by what a press opens.
  if (!radios.length) return { kind: meant ? kindOfField(meant) : el.hasAttribute('aria-expanded') ? 'select' : '' };
  const names = radios.map((radio) => nameOf(radio, 'radio', getComputedStyle(radio)));
  const wanted = tidy(value).toLowerCase();
  const byName = radios.filter((_, i) => names[i].toLowerCase() === wanted);
  // For the button itself, "true" and "1" mean that it is to be on, whatever values its neighbours have.
  if (meant && /^(true|on|checked|1)$/.test(wanted)) {
    if (!byName.some((radio) => radio !== meant)) return { kind: 'check' };
  } else if (meant && !byName.length && /^(yes|no|false|off|unchecked|0)$/.test(wanted)) return { kind: 'check' };
  const named = byName.length ? byName : radios.filter((radio) => radio.getAttribute('value') === value);
  return named.length === 1 ? { kind: 'check', radio: wireElement(named[0]) } : { kind: 'check', options: names };
}

/** The submit buttons of a field's form, and whether Enter in the field could stand for one. @param {{id: number}} target */
function submitButtons({ id }) {
  const el = elementOf(id);
  const owner = el && 'form' in el && el.form instanceof HTMLFormElement ? el.form : null;
  const form = owner ?? climb(el, (box) => box instanceof HTMLFormElement);
  const all = form ? [...rootOf(form).querySelectorAll('button,input')] : [];
  const buttons = /** @type {HTMLButtonElement[]} */ (all).filter(
    (button) => button.form === form && /^(submit|image)$/.test(button.type) && isShown(button),
  );
  // A button with no type submits too, but beside one that says so it is mostly a script's.
  const declared = buttons.filter((button) => button.hasAttribute('type'));
  refresh(false);
  return {
    buttons: (declared.length ? declared : buttons).slice(0, 6).map((button) => wireElement(button)),
    enter: el instanceof HTMLInputElement && takesText(el) && !isChooser(el) && !PICKER_FORMATS.has(el.type),
  };
}

/** Takes the focus out of the field that has it, and then to a control, which may be that field. @param {{id: number}} target */
async function leaveField({ id }) {
  const [from, to] = [focusedElement(), elementOf(id)];
  if (!(to instanceof HTMLElement)) return dropFocus();
  to.focus({ preventScroll: true });
  if (focusedElement() !== from) return;
  dropFocus();
  if (to !== from) return;
  await quiet();
  if (!focusedElement()) to.focus({ preventScroll: true });
}
