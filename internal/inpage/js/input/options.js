// Choosing an option, in a native select or in a list that the page draws.

/** The one of several labelled things that is meant: by value, by label, then by a part of one label alone.
 * @template T @param {T[]} things @param {string} wanted
 * @param {(thing: T) => string} labelOf @param {(thing: T) => string | null | undefined} keyOf */
function pick(things, wanted, labelOf, keyOf) {
  const plain = (/** @type {string} */ text) => text.replace(/\s+/g, ' ').trim().toLowerCase();
  const exact =
    things.find((thing) => tidy(labelOf(thing)) === wanted) ??
    things.find((thing) => keyOf(thing) === wanted) ??
    things.find((thing) => plain(labelOf(thing)) === plain(wanted));
  /** Whole words only, so that "Level 1" is never "Level 19". @param {string} label */
  const words = (label) =>
    ` ${plain(label)
      .replace(/[^\p{L}\p{N}]+/gu, ' ')
      .trim()} `;
  const partial = words(wanted).trim() ? things.filter((thing) => words(labelOf(thing)).startsWith(words(wanted))) : [];
  return exact ?? (partial.length === 1 ? partial[0] : undefined);
}

/** @param {{id: number, values: string[], apply: boolean}} target */
function chooseNative({ id, values, apply }) {
  const el = elementOf(id);
  if (!(el instanceof HTMLSelectElement)) return { missing: values[0], options: [] };
  const options = [...el.options];
  const chosen = values.map(
    (value) =>
      options.find((o) => o.value === value) ??
      pick(
        options,
        value,
        (o) => o.label,
        (o) => o.value,
      ),
  );
  const labels = options.filter((option) => !option.matches(':disabled')).map((option) => option.label);
  const missing = values.find((_, index) => !chosen[index]);
  const disabled = chosen.find((option) => option?.matches(':disabled'))?.label;
  if (missing !== undefined || disabled !== undefined) return { missing, disabled, options: labels };
  if (apply) {
    el.focus({ preventScroll: true });
    for (const option of options) option.selected = chosen.includes(option);
    announceChange(el);
  }
  return { chosen: options.filter((option) => chosen.includes(option)).map((option) => option.label) };
}

/** Looks among the options that a custom dropdown shows.
 * @param {{id: number, value: string, scroll?: boolean}} target scroll moves a long list on when the option is not drawn */
function findOption({ id, value, scroll }) {
  refresh(model.kept.length < SMALL_PAGE);
  const el = elementOf(id);
  const lists = el ? [el, ...referenced(el, 'aria-controls'), ...referenced(el, 'aria-owns')] : [];
  const before = new Set(report.before?.ids);
  const choices = model.lines.filter(
    (line) => line.control && line.el !== el && !(line.el instanceof HTMLOptionElement),
  );
  const declared = choices.filter((line) => /^(option|menuitem.*|treeitem|radio)$/.test(line.role));
  const appeared = (/** @type {Line} */ line) => !before.has(line.identity?.id) && !TEXT_ROLES.has(line.role);
  const owned = declared.filter((line) => lists.some((list) => encloses(list, line.el)));
  const options = [owned, declared.filter(appeared), choices.filter(appeared)].find((group) => group.length) ?? [];
  const valueKey = (/** @type {Line} */ line) => line.el?.getAttribute('data-value') ?? line.el?.getAttribute('value');
  const match = pick(options, value, (line) => line.name, valueKey);
  const pane = !match && scroll && options[0]?.el ? listAround(options[0].el) : null;
  const from = pane?.scrollTop;
  pane?.scrollBy({ top: pane.clientHeight * 0.9, behavior: 'instant' });
  const focus = focusedElement();
  return {
    match: match && wireLine(match),
    options: options.map((line) => line.name).filter(Boolean),
    scrolled: pane?.scrollTop !== from,
    searchable: focus !== null && takesText(focus) && !isReadOnly(focus),
  };
}

/** The box that scrolls the options. A virtual list may hide its overflow and draw its own bar. @param {Element} option */
function listAround(option) {
  /** @param {Element} box */
  const holdsMore = (box) =>
    box !== document.documentElement &&
    box.scrollHeight > box.clientHeight + 4 &&
    /auto|scroll|hidden/.test(getComputedStyle(box).overflowY);
  return climb(parentOf(option), holdsMore);
}
