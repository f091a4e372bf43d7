// Accessible names by the W3C's accname rules, following Chrome where they leave room.

const NAMED_BY_CONTENT = wordSet(`button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox
  menuitemradio option radio row rowheader switch tab tooltip treeitem term`);
const LABELABLE = wordSet('button input meter output progress select textarea');
const UNSPOKEN = wordSet('script style noscript template head title desc datalist');
/** As in Chrome, the content of these is no part of the name of a link or tree item around them. */
const STANDS_ALONE = wordSet('article complementary dialog figure form group main menu navigation toolbar tree');
const CAPTIONS = new Map(Object.entries({ fieldset: 'legend', table: 'caption', figure: 'figcaption', svg: 'title' }));

/**
 * @typedef {object} Naming
 * @property {Element} root the element being named
 * @property {Set<Element>} visited
 * @property {boolean} referenced whether aria-labelledby led here
 * @property {boolean} hiddenToo whether hidden content counts
 */

/** An index, because el.labels searches the whole document for each field. @param {Element} el */
function labelsOf(el) {
  const root = rootOf(el);
  let index = perCall.labels.get(root);
  if (!index) {
    index = new Map();
    for (const label of root.querySelectorAll('label')) {
      if (label.control) index.set(label.control, [...(index.get(label.control) ?? []), label]);
    }
    perCall.labels.set(root, index);
  }
  return index.get(el) ?? [];
}

/** @param {Element} el */
function hasLabel(el) {
  return labelsOf(el).length > 0;
}

/** @param {Element} el @param {string} role @param {CSSStyleDeclaration} [style] its computed style, if at hand */
function nameOf(el, role, style) {
  const naming = { root: el, visited: new Set(), referenced: false, hiddenToo: false };
  const name = tidy(withoutGlyphs(alternative(el, naming, role, NAMED_BY_CONTENT.has(role), style)));
  return name.endsWith('\u200b') ? name.slice(0, -1).trimEnd() : name; // it keeps an empty widget's height
}

/** @param {Element} el @param {Naming} naming @param {string} role @param {boolean} fromContent
 * @param {CSSStyleDeclaration} [style] @returns {string} */
function alternative(el, naming, role, fromContent, style) {
  const tag = el.localName;
  if (!naming.referenced && el.hasAttribute('aria-labelledby')) {
    alwaysWalkAgain();
    const sources = el.ariaLabelledByElements;
    const text = sources?.map((source) => textOfLabel(source, { ...naming, referenced: true })).join(' ');
    if (text?.trim()) return ` ${text} `;
  }
  naming.visited.add(el);
  const embedded = el === naming.root ? null : embeddedValue(el, role);
  if (embedded !== null) {
    alwaysWalkAgain();
    return ` ${embedded} `;
  }
  const given = (tag !== 'slot' && el.getAttribute('aria-label')?.trim()) || nativeName(el, tag, role, naming);
  if (given) return ` ${given} `;
  const content = fromContent && tag !== 'select' && tag !== 'textarea' ? contentText(el, naming, style) : '';
  if (content.trim()) return content;
  const title = role === 'none' ? '' : el.getAttribute('title')?.trim();
  const last = title || el.getAttribute('placeholder') || el.getAttribute('aria-placeholder');
  return last ? ` ${last} ` : content;
}

/** @param {Element} label @param {Naming} naming */
function textOfLabel(label, naming) {
  const drawn = label.checkVisibility({ visibilityProperty: true }) || getComputedStyle(label).display === 'contents';
  const hiddenToo = !drawn || label.closest('[aria-hidden=true]') !== null;
  return alternative(label, { ...naming, hiddenToo }, roleOf(label), true);
}

/** The value of a control that stands inside another's label. @param {Element} el @param {string} role */
function embeddedValue(el, role) {
  if (role === 'slider' || role === 'spinbutton') return rangeValue(el);
  if (role === 'listbox' && !(el instanceof HTMLSelectElement)) {
    return [...el.querySelectorAll('[aria-selected=true]')].map((option) => option.textContent).join(' ');
  }
  const holdsValue = role === 'textbox' || role === 'searchbox' || role === 'combobox' || role === 'listbox';
  return holdsValue ? shownValue(el, role) : null;
}

/** @param {Element} el @param {string} tag @param {string} role @param {Naming} naming */
function nativeName(el, tag, role, naming) {
  if ((LABELABLE.has(tag) || tag.includes('-')) && watched(hasLabel, el)) {
    alwaysWalkAgain();
    const labels = labelsOf(el).filter((label) => !naming.visited.has(label));
    const text = labels.map((label) => textOfLabel(label, naming)).join(' ');
    if (text.trim()) return text;
  }
  if (el instanceof HTMLInputElement) return buttonCaption(el);
  if (tag === 'img' || tag === 'area') return role === 'none' ? '' : el.getAttribute('alt')?.trim();
  if (tag === 'optgroup' || tag === 'option') return el.getAttribute('label');
  const captionTag = CAPTIONS.get(tag) ?? (el instanceof SVGElement ? 'title' : '');
  const caption = captionTag && [...el.children].find((child) => child.localName === captionTag);
  if (!caption) return '';
  return captionTag === 'title' ? caption.textContent?.trim() : textOfLabel(caption, naming).trim();
}

/** @param {HTMLInputElement} input */
function buttonCaption(input) {
  const value = input.getAttribute('value');
  switch (input.type) {
    case 'button':
      return value;
    case 'submit':
      return value ?? 'Submit';
    case 'reset':
      return value ?? 'Reset';
    case 'image':
      return input.alt || value || input.title || 'Submit';
    case 'file':
      return input.title || (input.multiple ? 'Choose Files' : 'Choose File');
    default:
      return '';
  }
}

/** @param {Element} el @param {Naming} naming @param {CSSStyleDeclaration} style */
function contentText(el, naming, style = getComputedStyle(el)) {
  if (watched(shadowOf, el) || el instanceof HTMLSlotElement) alwaysWalkAgain();
  let text = '';
  for (const child of childrenOf(el)) {
    if (child instanceof Text) {
      const { data } = child;
      if (!data.trim()) text += data;
      else if (el === naming.root || naming.hiddenToo || watched(STYLE.visibility, style) === 'visible')
        text += transformed(data, style);
    } else if (child instanceof Element) {
      text += descendantText(child, naming);
    }
  }
  return watched(textBefore, el) + text + watched(textAfter, el);
}

/** @param {Element} el @param {Naming} naming @returns {string} */
function descendantText(el, naming) {
  const tag = el.localName;
  if (tag === 'br') return ' ';
  if (UNSPOKEN.has(tag) || naming.visited.has(el)) return '';
  const style = getComputedStyle(el);
  const display = watched(STYLE.display, style);
  if (!naming.hiddenToo && (display === 'none' || el.getAttribute('aria-hidden') === 'true')) return '';
  const role = roleOf(el, tag);
  const standsAlone = STANDS_ALONE.has(role) && (role !== 'group' || el.hasAttribute('role')) && !naming.referenced;
  const seen = naming.hiddenToo || watched(STYLE.visibility, style) === 'visible';
  const text = seen ? alternative(el, naming, role, !standsAlone, style) : contentText(el, naming, style);
  return display === 'inline' || display === 'contents' ? text : ` ${text} `;
}

/** @param {string} text @param {CSSStyleDeclaration} style */
function transformed(text, style) {
  switch (watched(STYLE.textTransform, style)) {
    case 'uppercase':
      return text.toUpperCase();
    case 'lowercase':
      return text.toLowerCase();
    case 'capitalize':
      return text.replace(/(^|\s)\p{Ll}/gu, (start) => start.toUpperCase());
    default:
      return text;
  }
}
