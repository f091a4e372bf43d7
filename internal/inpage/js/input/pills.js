// The pills and captions in which a dropdown shows what is chosen.

/** @param {Line} line */
function mayRemovePill({ el, role }) {
  if (!el || OPTION_ROLES.test(role)) return false;
  return isIconButton(el) || (!el.textContent.trim() && (el.matches(ICONS) || el.querySelector(ICONS) !== null));
}

/** A button whose text, if it has any, only picks a glyph of an icon font. @param {Element} el */
function isIconButton(el) {
  const glyph = el.querySelector('[aria-hidden=true]')?.textContent ?? '';
  return el.matches('button,[role=button]') && tidy(glyph) === tidy(el.textContent ?? '');
}

/** Whether a part fills the control, so that its button clears all values and not one. @param {Element} control @param {Element} part */
function isFaceOf(control, part) {
  const [own, all] = [part, control].map((el) => el.getBoundingClientRect());
  return encloses(control, part) && own.width > all.width - 4 && own.height > all.height - 4;
}

/** The chosen values that a control shows as pills, each with the part that takes it out.
 * @param {Element} widget @param {Element} control @param {Element | undefined} list */
function chipsIn(widget, control, list) {
  const ground = getComputedStyle(widget).backgroundColor;
  /** @type {{label: string, remover: Element}[]} */
  const chips = [];
  /** @param {Element} el */
  const search = (el) => {
    if (el === list || !isShown(el)) return;
    const [button, another] = el.role === 'option' ? el.querySelectorAll('button') : [];
    if (button && !another && el.firstChild instanceof Text && !list?.contains(el)) {
      chips.push({ label: tidy(el.firstChild.data), remover: button });
      return;
    }
    const style = getComputedStyle(el);
    const pill =
      (!isClear(style.backgroundColor) && style.backgroundColor !== ground) || style.borderTopWidth !== '0px';
    const remover = [...el.querySelectorAll(`button,[role=button],a,${ICONS},span`)].findLast(
      (part) =>
        (/^[×✕✖xX]?$/.test(tidy(shownText(part))) || isIconButton(part)) &&
        isShown(part) &&
        (part.localName !== 'span' || shownText(part)),
    );
    const [words, glyph] = [el, remover && isIconButton(remover) ? remover : null].map((part) =>
      part ? tidy(shownText(part)) : '',
    );
    const label = tidy(
      (words.endsWith(glyph) ? words.slice(0, words.length - glyph.length) : words).replace(/\s*[×✕✖]\s*/g, ' '),
    );
    const named = remover?.closest('button,[role=button]');
    const removes = named && named !== el && el.contains(named);
    const whole = el !== widget && !encloses(el, control) && !(list && el.contains(list)) && !isFaceOf(control, el);
    const before = chips.length;
    for (const child of childrenOf(el)) if (child instanceof Element) search(child);
    if (chips.length === before && whole && remover && label && (pill || removes) && label.length < 120)
      chips.push({ label, remover: removes ? named : remover });
  };
  search(widget);
  return chips;
}

/** The boxes of a widget that hold words alone, which its name or value may run together with others.
 * @param {Element} el @param {Element | undefined} list @returns {Element[]} */
function captionsIn(el, list) {
  if (el === list || el.matches(`${LISTS},label`) || !isShown(el)) return [];
  const inner = childrenOf(el).filter((child) => child instanceof Element);
  if (inner.length) return inner.slice(0, 20).flatMap((child) => captionsIn(child, list));
  const whole =
    getComputedStyle(el).display !== 'inline' || el.parentElement?.textContent.trim() === el.textContent.trim();
  return whole && el.textContent.trim() && isFullyVisible(el) && !isClippedAway(el) ? [el] : [];
}

/** What a dropdown shows in place of its empty field: pills, or words over the field in its own ink, which a placeholder lacks.
 * @param {Element} field */
function choiceDrawnFor(field) {
  const widget = widgetOf(field);
  const pills = chipsIn(widget, field, undefined).map(({ label }) => label);
  const [place, ink] = [field.getBoundingClientRect(), getComputedStyle(field).color];
  /** @param {Element} caption */
  const replaces = (caption) =>
    pills.length
      ? /^\+ ?\d/.test(tidy(caption.textContent))
      : touches(place, caption.getBoundingClientRect()) && getComputedStyle(caption).color === ink;
  const words = captionsIn(widget, undefined).filter(replaces);
  return [...pills, ...words.map((caption) => tidy(caption.textContent))].join(', ');
}
