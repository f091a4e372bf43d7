// Reads single values and rows of values out of the page.

/** @param {{id: number, what: string, name?: string}} request */
function readValue({ id, what, name = '' }) {
  const el = elementOf(id);
  if (!el) return { gone: true };
  const read = READERS[/** @type {keyof typeof READERS} */ (what)];
  return { value: read(el, name) };
}

/** A reader gives undefined where the element has no such thing. */
const READERS = {
  /** @param {Element} el */
  text: (el) =>
    isField(el)
      ? shownValue(el, roleOf(el)) || (el.localName === 'input' ? nameOf(el, roleOf(el)) : '')
      : shownText(el),
  /** @param {Element} el */
  html: (el) => (el.querySelector('input[type=password][value]') ? withoutPasswords(el).innerHTML : el.innerHTML),
  /** @param {Element} el */
  value: (el) => {
    const field = controlMeant(el, (e) => isField(e) || takesText(e));
    const editor = field && editorAround(field);
    if (editor) return drawnText(editor);
    if (field?.classList.contains('cm-content'))
      return [...field.querySelectorAll('.cm-line')].map((row) => row.textContent).join('\n');
    if (field instanceof HTMLInputElement && field.role === 'combobox' && !field.value)
      return shownValue(field, 'combobox') || choiceDrawnFor(field);
    if (field && isField(field)) return isSecret(field) && field.value ? MASK : field.value;
    const role = roleOf(field ?? el);
    return field || TEXT_ROLES.has(role) || role === 'slider'
      ? shownValue(field ?? el, field ? 'textbox' : role)
      : undefined;
  },
  /** @param {Element} el @param {string} name */
  attribute: (el, name) =>
    name.toLowerCase() === 'value' && isSecret(el) && el.getAttribute(name) ? MASK : el.getAttribute(name),
  /** @param {Element} el */
  box: (el) => {
    const shown = editorAround(el) ?? el;
    const { x, y, width, height } = shown.getBoundingClientRect();
    return isShown(shown) ? { x, y, width, height } : null;
  },
  /** @param {Element} el */
  styles: (el) => {
    const style = getComputedStyle(el);
    return Object.fromEntries([...style].map((property) => [property, style.getPropertyValue(property)]));
  },
  /** @param {Element} el */
  enabled: (el) => !isDisabled(el),
  /** @param {Element} el */
  checked: (el) => {
    const box = controlMeant(el, FITS.check);
    return box ? checkedState(box) === 'true' : undefined;
  },
  /** @param {Element} el */
  facts: (el) => {
    const role = isEditorRoot(el) && !CONTROL_ROLES.has(roleOf(el)) ? 'textbox' : roleOf(el);
    const form = 'form' in el && el.form instanceof HTMLFormElement ? el.form : el.closest('form');
    const submit = form?.querySelector('button:not([type=button],[type=reset]),input[type=submit],input[type=image]');
    const link = climb(el, (e) => e instanceof HTMLAnchorElement);
    return {
      role,
      name: nameOf(el, role) || (identityOfElement.get(el)?.name ?? ''),
      tag: el.localName,
      type: el.getAttribute('type') ?? undefined,
      href: link instanceof HTMLAnchorElement ? link.href : undefined,
      origin: self.origin,
      secret: isSecret(el),
      formMethod: form ? (form.getAttribute('method') ?? 'get').toUpperCase() : undefined,
      formSubmit: submit ? nameOf(submit, 'button') : undefined,
    };
  },
};

/** A copy in an inert document, so that nothing in it loads or runs. @param {Element} el */
function withoutPasswords(el) {
  const copy = document.implementation.createHTMLDocument().importNode(el, true);
  for (const input of copy.querySelectorAll('input[type=password][value]')) input.setAttribute('value', MASK);
  return copy;
}

function describeFocus() {
  const el = focusedElement();
  return el && wireElement(el);
}

/** @param {{text: string}} wanted */
function showsText({ text }) {
  refresh(model.kept.length < SMALL_PAGE);
  const step = /** @type {Step} */ ({ kind: 'text', text });
  const words = model.lines.map((line) => `${line.name} ${line.text}`).join(' ');
  return textMatches(words, step) || textMatches(document.body?.innerText ?? '', step);
}

/** @param {Element} el @param {string | undefined} attribute */
function extractedValue(el, attribute) {
  if (attribute === 'text') return tidy(READERS.text(el));
  if (attribute) return READERS.attribute(el, attribute);
  if (el instanceof HTMLAnchorElement && el.href) return el.href;
  if (el instanceof HTMLImageElement) return el.src;
  // The DOM's value for one that names none is "on", ticked or not.
  if (el.matches('input:is([type=checkbox],[type=radio]):not([value])')) return checkedState(el);
  return isField(el) ? (READERS.value(el) ?? '') : shownText(el).trim();
}

/** @param {{rows?: Step[], fields: {steps: Step[], attribute?: string}[]}} request */
function extract({ rows, fields }) {
  try {
    const scopes = rows ? query(rows).found : [document];
    /** @param {Element | Document} scope @param {Step[]} steps */
    const first = (scope, steps) => query(steps, scope).found[0];
    const values = scopes.map((scope) =>
      fields.map(({ steps, attribute }) => {
        const el = first(scope, steps);
        return el ? extractedValue(el, attribute) : null;
      }),
    );
    return { values };
  } catch (error) {
    if (error instanceof DOMException) return { invalid: error.message.replace(/^.*?': /, '') };
    throw error;
  }
}
