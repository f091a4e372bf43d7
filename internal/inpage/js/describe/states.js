// What a control holds and how it stands: values, states and hints.

const MASK = '••••••••';
const PICKER_FORMATS = new Map(
  Object.entries({
    date: 'YYYY-MM-DD',
    time: 'HH:MM',
    'datetime-local': 'YYYY-MM-DDTHH:MM',
    month: 'YYYY-MM',
    week: 'YYYY-Www',
    color: '#rrggbb',
    range: 'a number',
  }),
);
const CHECKABLE_ROLES = wordSet('checkbox radio switch menuitemcheckbox menuitemradio');
const TEXT_ROLES = wordSet('textbox searchbox combobox spinbutton');

/** A password stays one after the page's "show" button has changed the field's type. @type {WeakSet<Element>} */
const passwordFields = new WeakSet();

/** @param {Element} el */
function isSecret(el) {
  if (!(el instanceof HTMLInputElement)) return false;
  const dotted = el.value && /disc|circle|square/.test(getComputedStyle(el).getPropertyValue('-webkit-text-security'));
  if (el.type === 'password' || el.autocomplete.endsWith('-password') || dotted) passwordFields.add(el);
  return passwordFields.has(el);
}

/** @param {Element} el */
function rangeValue(el) {
  const declared = el.getAttribute('aria-valuetext') ?? el.getAttribute('aria-valuenow');
  return declared ?? ('value' in el ? String(el.value) : '');
}

/** The value as it may be shown to anyone. @param {Element} el @param {string} role @returns {string} */
function shownValue(el, role) {
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => option.label).join(', ');
  if (el instanceof HTMLTextAreaElement) return el.value;
  const behind = role === 'combobox' && !(el instanceof HTMLInputElement && el.value) && selectBehind(el);
  if (behind) {
    alwaysWalkAgain();
    return labelsChosenIn(behind).join(', ');
  }
  if (el instanceof HTMLInputElement) {
    if (el.type === 'file') return [...(el.files ?? [])].map((file) => file.name).join(', ');
    if (el.type === 'checkbox' || el.type === 'radio' || role === 'button') return '';
    return isSecret(el) && el.value ? MASK : el.value;
  }
  if (role === 'slider' || role === 'spinbutton' || role === 'progressbar' || role === 'meter') return rangeValue(el);
  if (!TEXT_ROLES.has(role)) return '';
  alwaysWalkAgain();
  return shownText(el).replaceAll('\u200b', '').trim().replace(/\n+/g, '\n');
}

/** How an input stood when it last agreed with its own aria-checked. @type {WeakMap<Element, boolean>} */
const lastAgreed = new WeakMap();

/** Some pages keep only aria-checked current, and some never touch it: of the two, the one that has moved is right.
 * @param {HTMLInputElement} input */
function isOn(input) {
  const declared = input.ariaChecked;
  if (declared !== 'true' && declared !== 'false') return input.checked;
  if (`${input.checked}` !== declared) return !(lastAgreed.get(input) ?? !input.checked);
  lastAgreed.set(input, input.checked);
  return input.checked;
}

/** @param {Element} el @returns {el is HTMLInputElement} */
function isTickBox(el) {
  return el instanceof HTMLInputElement && (el.type === 'checkbox' || el.type === 'radio');
}

/** @param {Element} el @returns {'true' | 'false' | 'mixed' | null} null when it cannot be checked */
function checkedState(el) {
  if (isTickBox(el)) return el.indeterminate ? 'mixed' : isOn(el) ? 'true' : 'false';
  const declared = el.getAttribute('aria-checked') ?? el.getAttribute('aria-pressed');
  if (declared === 'true' || declared === 'mixed') return declared;
  return declared !== null || CHECKABLE_ROLES.has(roleOf(el)) ? 'false' : null;
}

/** @param {Element} el */
function isDisabled(el) {
  return climb(el, (e) => e.getAttribute('aria-disabled') === 'true' || e.matches(':disabled:not(fieldset)')) !== null;
}

/** @param {Element} el */
function isReadOnly(el) {
  return ('readOnly' in el && el.readOnly === true) || el.getAttribute('aria-readonly') === 'true';
}

/** @param {Element} el */
function isField(el) {
  return el instanceof HTMLInputElement || el instanceof HTMLSelectElement || el instanceof HTMLTextAreaElement;
}

/** @param {Element} el @param {string} tag */
function statesOf(el, tag) {
  /** @type {Set<string>} */
  const states = new Set();
  if (isField(el) || el instanceof HTMLOptionElement) alwaysWalkAgain();
  if (isField(el)) {
    const checked = el instanceof HTMLInputElement && !el.hasAttribute('aria-pressed') ? checkedState(el) : null;
    if (checked === 'true') states.add('checked');
    if (checked === 'mixed') states.add('checked=mixed');
    if (el.required) states.add('required');
    if (isReadOnly(el)) states.add('readonly');
    if (el.matches(':user-invalid')) states.add('invalid');
  } else if (el instanceof HTMLOptionElement) {
    if (el.selected) states.add('selected');
  } else if (tag === 'summary') {
    states.add(el.parentElement?.hasAttribute('open') ? 'expanded' : 'collapsed');
  }
  if (tag !== 'a' && el.matches(':disabled')) states.add('disabled');
  for (const attribute of el.getAttributeNames()) {
    const state = attribute.startsWith('aria-') && declaredState(attribute.slice(5), el.getAttribute(attribute) ?? '');
    if (state && !(state === 'checked' && isTickBox(el))) states.add(state);
  }
  if (el.id && !isField(el) && tag !== 'a' && isActiveDescendant(el)) states.add('active');
  if (el.role === 'combobox') states.delete('haspopup');
  return states.size ? [...states] : NOTHING;
}

/** Whether keys would work on this element, though another has the focus. @param {Element} el */
function isActiveDescendant(el) {
  const root = rootOf(el);
  const ids =
    perCall.active.get(root) ??
    [...root.querySelectorAll('[aria-activedescendant]')].map((owner) => owner.getAttribute('aria-activedescendant'));
  perCall.active.set(root, ids);
  return ids.includes(el.id);
}

const ICONS = 'svg,i,img,[class*=icon]';

/** The tick that only a class or an icon shows. @param {Element} el @param {boolean} listed whether it is an item to choose
 * @returns {string} a state, or '' */
function tickOf(el, listed) {
  const classes = el.getAttribute('class') ?? '';
  if (/(^|[\s_-])(?<!not-)(checked|ticked)($|\s)/.test(classes)) return 'checked';
  if (!listed) return '';
  alwaysWalkAgain();
  const icon = el.firstElementChild && el.querySelector(ICONS);
  if (icon && isFullyVisible(icon)) {
    /** @param {Element} other */
    const hidesIts = (other) => {
      const its = other.querySelector(ICONS);
      return its ? !isFullyVisible(its) && isShown(other) : /check(?!box)|tick/i.test(icon.getAttribute('class') ?? '');
    };
    const item = el.parentElement?.childElementCount === 1 ? el.parentElement : el;
    const others = [...(item.parentElement?.children ?? [])]
      .slice(0, 12)
      .filter((other) => other.localName === item.localName);
    if (!el.matches(':hover:not([class])') && others.some(hidesIts)) return 'checked';
  }
  if (/[✓✔☑]/.test(textBefore(el) + textAfter(el))) return 'checked';
  return /(^|[\s_-])(?<!not-)(selected|active|chosen)($|\s)/.test(classes) ? 'selected' : '';
}

const PLAIN_STATES = wordSet('checked pressed selected disabled expanded required readonly invalid current busy modal');

/** @param {string} state @param {string} value */
function declaredState(state, value) {
  if (state === 'expanded' && value === 'false') return 'collapsed';
  if (state === 'level' && Number(value) > 0) return `level=${Number(value)}`;
  if (state === 'haspopup') return /^(true|menu|listbox|tree|grid|dialog)$/.test(value) ? state : '';
  if (state === 'sort' && /^(a|de)scending$/.test(value)) return `sort=${value}`;
  if (!PLAIN_STATES.has(state) || !value || value === 'false' || value === 'undefined') return '';
  return value === 'mixed' ? `${state}=mixed` : state;
}

/** Why an invalid field is so, when the page ties a message to it or leaves it to the browser.
 * @param {Element} el */
function complaintOf(el) {
  const messages = [...referenced(el, 'aria-errormessage'), ...referenced(el, 'aria-describedby')];
  if (messages.some((message) => isShown(message) && message.textContent?.trim())) return '';
  return isField(el) && !el.form?.noValidate ? el.validationMessage : '';
}

/** What else an agent needs to use the control. @param {Element} el @param {string} role @param {string} name */
function hintOf(el, role, name) {
  if (el instanceof HTMLSelectElement && role === 'combobox') {
    const labels = [...el.options].filter((option) => !option.disabled && !option.hidden).map((option) => option.label);
    const listed = labels.filter(Boolean).join(', ');
    return labels.length > 8 || listed.length > 160 ? `${labels.length} options` : `options: ${listed}`;
  }
  if (el instanceof HTMLInputElement) {
    if (el.type === 'range') return `${el.min || 0} to ${el.max || 100}`;
    if (el.type === 'file') return 'file';
    const format = PICKER_FORMATS.get(el.type);
    if (format) return `${el.type}: ${format}`;
  }
  if (el.ariaValueMax !== null && /slider|spinbutton/.test(role))
    return `${Number(el.ariaValueMin)} to ${Number(el.ariaValueMax)}`;
  if (role === 'textbox' && isCut(el)) return ONLY_IN_VIEW;
  if (role === 'listbox' || /[\p{L}\p{N}+\-−×<>]/u.test(name)) return '';
  if (isField(el) || role === 'textbox') {
    const key = el.getAttribute('name') || el.id;
    return key && `field: ${shorten(key, 40)}`;
  }
  const icon = name ? '' : iconOf(el);
  if (icon) return `icon: ${icon}`;
  if (!(el instanceof HTMLAnchorElement) || name) return '';
  const place = watched((link) => link.hash || link.pathname, el);
  return place && `to: ${shorten(place, 40)}`;
}

const ICON_FILLER = wordSet(`icon icons ico fa fas far fab fal bi mdi ph ti lucide feather glyphicon svg btn button
  solid regular outline outlined filled small large sm md lg xs xl fw inline material symbols js is has primary
  secondary default link img image root`);

/** The word that the markup uses for a nameless control's picture. @param {Element} el */
function iconOf(el) {
  const parts = [el, ...elementsUnder(el).slice(0, 8)];
  if (parts.some((part) => watched(shadowOf, part))) alwaysWalkAgain();
  /** @param {string} attribute */
  const values = (attribute) => parts.flatMap((part) => part.getAttribute(attribute) ?? []);
  const classes = values('class').flatMap((list) => list.split(/\s+/));
  const files = values('src').filter((src) => !src.startsWith('data:'));
  const clues = [
    ...parts.flatMap((part) => (part.localName === 'title' ? (part.textContent ?? []) : [])),
    ...parts.flatMap((part) =>
      part.localName === 'use' ? (part.getAttribute('href') ?? part.getAttribute('xlink:href') ?? []) : [],
    ),
    ...['data-icon', 'icon', 'data-tooltip', 'data-original-title'].flatMap(values),
    ...classes.filter((name) => /ico|^(fa|bi|mdi|ph|ti|lucide|feather|i)-/i.test(name)),
    ...['data-testid', 'data-action', 'name'].flatMap(values),
    ...files.map((src) => src.replace(/\.\w+(\?.*)?$/, '')),
    ...(el.localName === 'a' ? [] : [...values('id'), ...classes.filter((name) => /^[a-z_-]{4,}$/i.test(name))]),
  ];
  for (const clue of clues) {
    const words = clue
      .replace(/.*[#/]/, '')
      .replace(/_{2,}(?=.*[\dA-Z])[\w-]{5}$/, '') // the hash that CSS modules add
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .split(/[^\p{L}]+/u);
    const telling = words.filter((word) => word && !ICON_FILLER.has(word)).join(' ');
    if (telling && !isGenerated(telling)) return shorten(telling, 30);
  }
  return '';
}

/** Whether words are the scraps of a name that a build tool made up. @param {string} words */
function isGenerated(words) {
  const scraps = words.split(' ').filter((word) => /^[b-df-hj-np-tv-xz]+$|^[a-z]$/.test(word));
  return scraps.length > 1 || /^[a-wyz]$|^(css|sc|jss)( |$)|\b[b-df-hj-np-tv-xz]{5}/.test(words);
}
