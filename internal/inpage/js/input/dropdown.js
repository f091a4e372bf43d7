// A dropdown that the page draws: which list is its own, what that offers, and what the control says is chosen.

const OPTION_ROLES = /^(option|menuitem.*|treeitem|radio)$/;
const LISTS = '[role=listbox],[role=menu],[role=tree],[role=grid]';
/** How far a list with no role may lie from the control that has opened it, in pixels. */
const BESIDE = 48;

/** The elements that had lines before the list was asked to open. @type {WeakSet<Element>} */
let beforeOpening = new WeakSet();

/** @typedef {{line: Line, label: string, tick: '' | 'checked' | 'selected'}} Choice */

/** The lines inside a box, at any depth. @param {Element} box */
function linesInside(box) {
  /** @param {Line[]} lines @returns {Line[]} */
  const all = (lines) => lines.flatMap((line) => [line, ...all(line.children)]);
  return keptOf.get(box)?.edition === model.edition ? all(fold(keptOf.get(box)?.rope ?? '', false, false)) : [];
}

/** What can be chosen among some lines: options by their role, else a grid's rows, else whatever can be pressed.
 * @param {Line[]} lines @param {Element} control @returns {Choice[]} */
function choicesAmong(lines, control) {
  const usable = lines.filter((line) => line.el && line.el !== control && !(line.el instanceof HTMLOptionElement));
  const isRow = (/** @type {Line} */ line) =>
    line.role === 'row' && line.children.some((cell) => cell.role !== 'columnheader');
  const pressable = (/** @type {Line} */ line) => line.control && !TEXT_ROLES.has(line.role) && line.role !== 'listbox';
  const tests = [(/** @type {Line} */ line) => OPTION_ROLES.test(line.role), isRow, pressable];
  const items = tests.map((test) => usable.filter(test)).find((group) => group.length) ?? [];
  return items.map((line) => {
    const states = [line, ...line.children].flatMap((part) =>
      part === line || part.role === 'checkbox' ? part.states : [],
    );
    const boxed = line.el?.querySelector('input[type=checkbox]:checked');
    const plain = line.role === 'generic' ? line.el : null;
    const drawn = plain ? tickOf(plain, true) : ''; // only now is it known to be an item
    if (drawn === 'checked' || !plain?.hasAttribute('aria-selected')) states.push(drawn);
    const tick = boxed || states.includes('checked') ? 'checked' : states.includes('selected') ? 'selected' : '';
    // The icon of a tick has a name too.
    const named =
      (tick && plain && !isLabelled(plain) && tidy(shownText(plain))) ||
      (line.role === 'row' ? line.children.map((cell) => wordsOf([cell], 200)).find(Boolean) : captionOf(line)) ||
      line.text;
    // A style sheet may add a hint to the one that is highlighted.
    const hint = line.el ? tidy(textAfter(line.el)) : '';
    const label = /\p{L}/u.test(hint) && named.endsWith(` ${hint}`) ? named.slice(0, -hint.length - 1) : named;
    return { line, label: label.replace(/^[✓✔☑☐]\s*|\s*[✓✔☑☐]$/g, ''), tick: /[✓✔☑]/.test(label) ? 'checked' : tick };
  });
}

/** @param {DOMRect} a @param {DOMRect} b */
function isBeside(a, b) {
  return touches(new DOMRect(a.x - BESIDE, a.y - BESIDE, a.width + 2 * BESIDE, a.height + 2 * BESIDE), b);
}

/** The list that the control owns, or else the layer that has opened for it. Nothing else that has appeared counts.
 * @param {Element} control @returns {List | null} */
function listOf(control) {
  const owners = [
    control,
    control.parentElement?.closest('[role=combobox]'),
    control.querySelector('[aria-controls],[aria-owns]'),
  ];
  const owned = owners.flatMap((owner) =>
    owner ? [...referenced(owner, 'aria-controls'), ...referenced(owner, 'aria-owns')] : [],
  );
  const inner = control.matches(`${LISTS},[role=radiogroup]`) ? control : control.querySelector(LISTS);
  // Some widgets call their chosen values a list too, before the one that opens.
  const whole = widgetOverSelect(control);
  const lists = whole ? [...whole.querySelectorAll(LISTS)].slice(-1) : inner ? [inner] : [];
  for (const box of [...owned, ...lists]) {
    const choices = choicesAmong(linesInside(box), control);
    if (choices.length) return { box, choices };
  }
  const widget = widgetOf(control);
  const place = widget.getBoundingClientRect();
  const expanded = owners.some((owner) => owner?.ariaExpanded === 'true');
  const shut = owned.length > 0 && control.ariaExpanded === 'false';
  const fresh = model.lines.filter(
    ({ el, role, control: pressable }) =>
      el &&
      (pressable || role === 'row') &&
      !encloses(el, control) &&
      (!beforeOpening.has(el) || (expanded && role === 'option')),
  );
  for (const [box, lines] of Map.groupBy(fresh.slice(0, 2000), (line) =>
    layerOf(/** @type {Element} */ (line.el), control),
  )) {
    const declared =
      box && (box.matches(`${LISTS},${DIALOG_SELECTOR}`) || lines.some((line) => line.role === 'option'));
    // The box that floats may be only an anchor, far from what it holds.
    const near = [box, ...lines.slice(0, 20).map(({ el }) => el)].some((el) => el && isBeside(place, boxOf(el)));
    if (!box || !(declared || (near && !shut)) || box.closest(LIVE_SELECTOR)) continue;
    const pills = encloses(widget, box) && !keptOf.get(box)?.floats && lines.every(mayRemovePill);
    const choices = pills ? [] : choicesAmong(lines, control);
    if (choices.length) return { box, choices };
  }
  return null;
}

/** The list or floating box that an element came with, or else the widest box around it that holds nothing older.
 * @param {Element} el @param {Element} control */
function layerOf(el, control) {
  let widest = null;
  for (let box = parentOf(el); box && !encloses(box, control); box = parentOf(box)) {
    if (box.matches(LISTS)) return box;
    if (keptOf.get(box)?.floats) widest = box;
    else
      widest ??=
        linesInside(box).every((line) => !line.control || !line.el || !beforeOpening.has(line.el)) &&
        holdsAtLeast(box, 2)
          ? box
          : null;
  }
  return widest;
}

/** All that is drawn in place of a hidden select, if it has a role of its own. @param {Element} control */
function widgetOverSelect(control) {
  return selectBehind(control) && control.closest('[role=combobox]:not(input)');
}

/** The box that a person takes for the control: a search field is often only a small part of it. @param {Element} control */
function widgetOf(control) {
  let widget = control;
  const whole = widgetOverSelect(control);
  if (whole) return whole;
  for (let steps = 0, up = parentOf(widget); up && steps < 4; steps++, up = parentOf(up)) {
    const others = [...up.querySelectorAll('input:not([type=hidden]),[role=combobox],label,h1,h2,h3')].some(
      (other) => !encloses(other, control) && !encloses(control, other) && isShown(other) && !other.closest(LISTS),
    );
    if (others || up.matches('body,main,form,dialog,td,li') || up.clientHeight > 160) break;
    widget = up;
  }
  return widget;
}

/** An option with no role has only its looks to say so. @param {Element} option */
function looksDisabled(option) {
  return getComputedStyle(option).cursor === 'not-allowed';
}

/** The action's control. A page that redraws it leaves it its name, and on a page with no twin that is enough to read it by. */
function dropdownNow() {
  const { identity, el } = lastAction;
  const living = [identity?.el, el].find((own) => own?.isConnected);
  if (living || !identity?.name || identity.family?.size !== 1) return living;
  const alike = model.lines.filter(({ role, name }) => role === identity.role && name === identity.name);
  return alike.length === 1 ? alike[0].el : undefined;
}

/** How a drawn dropdown stands, and which of its options and pills the values mean.
 * @param {{values: string[], opening?: boolean, scroll?: boolean}} request opening takes what is there now for the page's own;
 * scroll moves a long list on when the first value is not drawn */
function readDropdown({ values, opening, scroll }) {
  if (model.kept.length >= SMALL_PAGE) markShownAndHidden();
  refresh(model.kept.length < SMALL_PAGE);
  const control = dropdownNow();
  if (!control) return { gone: true };
  if (opening) beforeOpening = new WeakSet(model.lines.flatMap((line) => line.el ?? []));
  const [list, widget] = [listOf(control), widgetOf(control)];
  const choices = list?.choices ?? [];
  const chips = control === list?.box ? [] : chipsIn(widget, control, list?.box);
  /** @param {Choice} choice */
  const wire = ({ line, label, tick }) => {
    const cell = line.role === 'row' ? line.children.find((child) => child.identity) : undefined;
    return {
      label,
      tick,
      line: line.identity ? wireLine(line) : wireElement(/** @type {Element} */ ((cell ?? line).el)),
    };
  };
  const keyOf = (/** @type {Choice} */ { line }) =>
    line.el?.getAttribute('data-value') ?? line.el?.getAttribute('value');
  const labelOf = (/** @type {{label: string}} */ { label }) => label;
  // Of options named alike, the one that is ticked is meant.
  const tickedFirst = choices.toSorted((a, b) => Number(!a.tick) - Number(!b.tick));
  const matches = values.map((value) => pick(tickedFirst, value, labelOf, keyOf));
  const screens = list ? screensIfPartial(list) : 0;
  const pane = !matches[0] && scroll && list ? paneOf(list) : null;
  const from = pane?.scrollTop;
  pane?.scrollBy({ top: pane.clientHeight * 0.9, behavior: 'instant' });
  // Where some are ticked, "selected" is only the highlight.
  const boxes =
    list?.box.querySelector('input[type=checkbox],[aria-checked]') || choices.some(({ tick }) => tick === 'checked');
  const focus = focusedElement();
  // A field that asks for no keyboard takes keys as a native select does, and chooses by them.
  const searchBox =
    focus && takesText(focus) && !isReadOnly(focus) && focus.getAttribute('inputmode') !== 'none' ? focus : null;
  const layer = list && layerOf(list.box, control);
  const own =
    searchBox &&
    (encloses(widget, searchBox) || !beforeOpening.has(searchBox) || (layer && encloses(layer, searchBox)));
  const outside = linesInside(widget).filter((line) => !list || !encloses(list.box, anchorOf(line)));
  const select = selectBehind(control);
  const behind = select ? labelsChosenIn(select) : undefined;
  // A pill may word its option otherwise.
  for (const chip of select ? chips : []) {
    const key = chip.remover.closest('[data-value]')?.getAttribute('data-value');
    chip.label = tidy([...(select?.selectedOptions ?? [])].find(({ value }) => value === key)?.label ?? chip.label);
  }
  const spellsAlike = choices.some(({ label }) => [...(select?.options ?? [])].some((o) => labelOfOption(o) === label));
  /** @param {Choice} choice */
  const isTicked = ({ tick, label }) => (spellsAlike ? behind?.includes(label) : boxes ? tick === 'checked' : tick);
  return {
    control: wireElement(control),
    behind,
    open: list !== null,
    expanded: control.closest('[aria-expanded]')?.ariaExpanded === 'true',
    awaitsKey: control.role === 'combobox' && control.ariaExpanded === 'false',
    fixed: control === list?.box,
    multiple:
      Boolean(boxes && !list?.box.querySelector('[role$=radio]')) ||
      Boolean(list?.box.matches('[aria-multiselectable=true],:has([aria-multiselectable=true])')),
    stateful:
      Boolean(list?.box.querySelector('[aria-selected],[aria-checked],input:checked,input[type=checkbox]')) ||
      choices.some(({ tick }) => tick),
    options: choices
      .slice(0, MOST_LISTED)
      .map(({ label }) => label)
      .filter(Boolean),
    matches: matches.map(
      (match, i) =>
        match && {
          ...wire(match),
          exact: Boolean(pickExact([match], values[i], labelOf, keyOf)),
          barred: match.line.el !== null && looksDisabled(match.line.el),
          branch: match.line.states.some((state) => /^(haspopup|collapsed|expanded)$/.test(state)),
        },
    ),
    ticked: choices.filter((choice) => choice.label && isTicked(choice)).map(wire),
    chips: chips.map(({ label, remover }) => ({ label, line: wireElement(remover) })),
    chipMatches: values.map((value) => pick(chips, value, labelOf, () => null)?.label),
    shown: outside
      .flatMap((line) => (line.el === control && isField(control) ? line.text : [line.name, line.text]))
      .concat(captionsIn(widget, list?.box).map((caption) => tidy(caption.textContent)))
      .filter(Boolean),
    screens,
    scrolled: pane?.scrollTop !== from,
    search: own ? wireElement(searchBox) : undefined,
    // Escape would close the dialog too.
    inDialog: control.closest(`${DIALOG_SELECTOR},:popover-open`) !== null && !(list && encloses(list.box, focus)),
  };
}

/** A place near the control where a press works nothing, as a person finds to close a list. @returns {Point | null} */
function blankSpot() {
  const control = lastAction.el;
  if (!control) return null;
  const { left, right, top, bottom } = widgetOf(control).getBoundingClientRect();
  const dialog = control.closest(DIALOG_SELECTOR);
  const middle = (top + bottom) / 2;
  const spots = [
    { x: right + 6, y: middle },
    { x: left - 4, y: middle },
    { x: left + 4, y: top - 4 },
  ];
  /** @param {Element} box */
  const works = (box) => box.matches(`${PRESSABLE},label`) || isOwnControl(box, document.documentElement);
  return (
    spots.find(({ x, y }) => {
      const hit = elementAt(x, y);
      return hit && encloses(hit, control) && (!dialog || dialog.contains(hit)) && !climb(hit, works);
    }) ?? null
  );
}

function dropFocus() {
  /** @type {HTMLElement | null} */ (focusedElement())?.blur();
}
