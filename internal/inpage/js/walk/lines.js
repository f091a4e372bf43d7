// What each element says: a control, a part of the page's structure, or only its text.

/**
 * @typedef {object} Look
 * @property {string} tag
 * @property {CSSStyleDeclaration} style
 * @property {boolean} drawn
 * @property {boolean} scrolls
 */

const NESTED_CONTROLS = 'a[href],button,input,select,textarea,iframe,slot,[role],[tabindex],[contenteditable]';
const REF_WHEN_NAMED = wordSet('heading cell gridcell columnheader rowheader listitem article region main navigation');
const ONLY_WHEN_NAMED = wordSet('group form figure application img');
const LIVE_ROLES = wordSet('alert status log');
const PROSE_MARKS = new Map(
  Object.entries({
    code: 'code',
    kbd: 'code',
    strong: 'strong',
    b: 'strong',
    em: 'emphasis',
    i: 'emphasis',
    del: 'deletion',
    s: 'deletion',
    sup: 'superscript',
    hr: 'separator',
  }),
);

/** @param {Element} el @param {Look} look @param {number} inherited @param {Walk} walk @returns {Rope} */
function describeElement(el, look, inherited, walk) {
  const { tag } = look;
  const link =
    tag === 'a' &&
    look.drawn &&
    !walk.prose &&
    !(inherited & (FADED | DISABLED | IN_LIST)) &&
    plainLink(el, look.style, inherited);
  if (link) return link;
  const bare = !el.hasAttributes();
  let context = inherited;
  let role = bare ? nativeRole(el, tag) : roleOf(el, tag);
  if (!bare) {
    if (el.hasAttribute('inert')) context |= INERT;
    if (el.getAttribute('aria-disabled') === 'true') context |= DISABLED;
    if (role === 'generic' && /^(polite|assertive)$/.test(el.getAttribute('aria-live') ?? '')) role = 'status';
  }
  if (!CONTROL_ROLES.has(role) && (tag === 'body' || el.hasAttribute('contenteditable')) && watched(isEditorRoot, el))
    role = 'textbox';
  suspectHost(el, tag, walk);
  if (CONTROL_ROLES.has(role)) return controlLine(el, role, look, context, walk);
  if (role === 'menu') context |= IN_LIST;

  switch (tag) {
    case 'iframe':
    case 'frame':
    case 'canvas':
    case 'video':
    case 'audio':
      return look.drawn && !(context & FADED) ? embedLine(el, tag === 'frame' ? 'iframe' : tag, context) : '';
    case 'embed':
    case 'object':
      alwaysWalkAgain(); // Go learns later whether it shows a document
      if (frameIds.has(el)) return look.drawn && !(context & FADED) ? embedLine(el, 'iframe', context) : '';
      break;
    case 'table':
      context = isLayoutTable(/** @type {HTMLTableElement} */ (el)) ? context | LAYOUT_TABLE : context & ~LAYOUT_TABLE;
      break;
    case 'pre':
      context |= PREFORMATTED;
      role = 'code';
      break;
  }
  if (context & LAYOUT_TABLE && /^t(able|r|d|h)$/.test(tag)) role = 'generic';
  if (LIVE_ROLES.has(role)) context |= LIVE;

  const cursor = context & IN_CONTROL || walk.prose ? '' : watched(STYLE.cursor, look.style);
  const hand = cursor === 'pointer' || cursor === 'grab' || cursor === 'move';
  const inner =
    (context & ~(POINTER | DELEGATED)) | (hand ? POINTER : 0) | (delegates(el, tag, context) ? DELEGATED : 0);
  const opaque = tag === 'svg' && !holdsListener.has(el) && !el.querySelector(`text,${NESTED_CONTROLS}`);
  const speaks = look.drawn && !(tag === 'details' && !el.hasAttribute('open'));
  const rope = opaque ? [] : walkChildren(el, inner, speaks, walk);
  if (tag === 'img' && look.drawn && el.hasAttribute('usemap')) rope.push(areaLines(el, context));
  if (tag === 'svg' && look.drawn && !walk.prose && isSurface(el, context)) return surfaceLine(el, rope, context);
  if (walk.prose && look.drawn && el.classList.contains('xterm')) return terminalScreen(el) ?? rope;
  if (!walk.prose && isEditor(el)) return editorLines(el, rope, context);
  if (tag === 'label' || tag === 'dialog') alwaysWalkAgain();
  if (tag === 'label' && !walk.prose && labelsAControl(/** @type {HTMLLabelElement} */ (el))) {
    return fold(rope, false, false).filter((line) => holdsControl([line]) || saysMoreThanName(el, line));
  }
  const use = look.drawn && !walk.prose && useOf(el, tag, hand && !(context & POINTER) ? cursor : '', context, inner);
  return (use && clickableLine(el, role, use, rope, context)) || structureLine(el, role, look, rope, context, walk);
}

/** @param {Element} el @param {string} role @param {Look} look @param {RopeList} rope
 * @param {number} context @param {Walk} walk @returns {Rope} */
function structureLine(el, role, look, rope, context, walk) {
  const mark = walk.prose && !(context & PREFORMATTED) ? PROSE_MARKS.get(look.tag) : undefined;
  if (!mark && !look.scrolls && look.tag !== 'pre' && !STRUCTURE_ROLES.has(role)) return rope;
  const line = new Line(mark ?? (role === 'none' ? 'generic' : role), el);
  const named = look.drawn && !(context & MUTED) && !CELL_ROLES.has(role) && role !== 'row' && role !== 'tooltip';
  if (named && (role === 'heading' || el.hasAttributes() || CAPTIONS.has(look.tag))) line.name = nameOf(el, role);
  if (!line.name && ONLY_WHEN_NAMED.has(role) && !look.scrolls) return rope;
  line.children = fold(rope, Boolean(context & PREFORMATTED), walk.prose);
  line.inert = Boolean(context & INERT);
  if (el.hasAttribute('role') || CELL_ROLES.has(role) || (role === 'row' && el.hasAttributes()))
    line.states = statesOf(el, look.tag);
  if (role === 'heading') line.states = [`level=${Number(el.getAttribute('aria-level') ?? look.tag[1]) || 2}`];
  if (look.tag === 'dialog' && el.matches(':modal')) line.states = ['modal'];
  if (role === 'progressbar' || role === 'meter') line.text = shownValue(el, role);
  if (walk.prose) return proseLine(line, el, look.tag);

  const [first] = line.children;
  const onlyText = line.children.length === 1 && first.role === 'text';
  if (role === 'heading' && line.name && !holdsControl(line.children)) {
    if (onlyText && first.text.toLowerCase() !== line.name.toLowerCase() && isLabelled(el)) line.text = first.text;
    line.children = NOTHING;
  } else if (role === 'heading') {
    line.children = line.children.filter((child) => child.role !== 'text' || !line.name);
  } else if (CELL_ROLES.has(role) && onlyText) {
    line.name = first.text;
    line.children = NOTHING;
  } else if (
    line.name &&
    first &&
    !first.wantsRef &&
    wordsOf([first], line.name.length) === line.name &&
    !holdsControl([first])
  ) {
    line.children = line.children.slice(1); // a caption or legend that gave the name
  }
  const silent = !line.name && !line.text && !line.children.length;
  if (silent && !(look.drawn && (CELL_ROLES.has(role) || role === 'progressbar'))) return '';
  line.wantsRef = Boolean(line.name) && REF_WHEN_NAMED.has(role);
  if (look.scrolls) {
    line.states = [...line.states, 'scrollable'];
    line.wantsRef = true;
  }
  return line;
}

/** Most controls are links around a few words, which need none of the rules for names, states or hints.
 * @param {Element} el @param {CSSStyleDeclaration} style @param {number} context */
function plainLink(el, style, context) {
  const child = el.firstChild;
  if (child?.nodeType !== Node.TEXT_NODE || child.nextSibling) return null;
  const [href, { data }] = [el.getAttribute('href'), /** @type {Text} */ (child)];
  if (href === null || !/[\p{L}\p{N}]/u.test(data) || watched(mayBeDecorated, el)) return null;
  if (el.getAttributeNames().some((name) => name === 'role' || name === 'inert' || name.startsWith('aria-')))
    return null;
  const line = new Line('link', el);
  line.control = line.wantsRef = true;
  line.inert = Boolean(context & INERT);
  line.face = el;
  line.name = tidy(withoutGlyphs(transformed(data, style)));
  line.href = href;
  return line;
}

/** Adds what only Markdown needs. @param {Line} line @param {Element} el @param {string} tag */
function proseLine(line, el, tag) {
  if (el instanceof HTMLOListElement) line.states = [`start=${el.start}`];
  if (el instanceof HTMLTableCellElement) line.states = [`columns=${el.colSpan}`, `rows=${el.rowSpan}`];
  if (el instanceof HTMLImageElement && !el.src.startsWith('data:')) line.href = el.src;
  if (tag === 'pre') {
    line.states = ['block'];
    line.hint = `${el.className} ${el.firstElementChild?.className}`.match(/\blang(?:uage)?-([\w+#]+)/)?.[1] ?? '';
  }
  return line;
}

/** @param {Element} el @param {string} role @param {Look} look @param {number} context @param {Walk} walk
 * @returns {Rope} */
function controlLine(el, role, look, context, walk) {
  const { tag } = look;
  const inner = (context & ~DELEGATED) | (role === 'listbox' ? IN_LIST : 0);
  if (!look.drawn || !watched(takesRoom, el)) {
    return standInLine(el, context, walk) ?? (isField(el) ? '' : walkChildren(el, inner, false, walk));
  }
  if (context & FADED && el.matches('[aria-hidden=true][tabindex="-1"]') && !watched(faceOf, el)) return ''; // kept only for the form
  const line = newControl(el, role, el, context, look.style);
  if (context & FADED && !isField(el)) line.states = [...line.states, 'transparent'];
  if (walk.prose && el instanceof HTMLAnchorElement) line.href = el.href;
  if (tag === 'select' ? role === 'combobox' : tag === 'input' || tag === 'textarea') return line;
  if (look.scrolls) line.states = [...line.states, 'scrollable'];

  const complex = el.firstElementChild && (holdsListener.has(el) || el.querySelector(NESTED_CONTROLS));
  const relabelled = el.hasAttribute('aria-label') || el.hasAttribute('aria-labelledby') || !line.name;
  const partlyNamed =
    el.firstElementChild && el.querySelector('article,figure,aside,[aria-hidden=true]:not(svg,i,:empty)');
  if (!complex && !relabelled && !partlyNamed && !walk.prose && !watched(shadowOf, el) && role !== 'listbox')
    return line;
  const children = fold(
    walkChildren(el, role === 'listbox' ? inner : inner | IN_CONTROL, true, walk),
    Boolean(context & PREFORMATTED),
    walk.prose,
  );
  if (walk.prose || role === 'listbox') {
    line.children = children;
    return line;
  }
  const echoes = (/** @type {Line} */ child) =>
    child.role === 'generic' && (child.name === line.name || isAllOf(/** @type {Element} */ (child.el), el));
  line.children = children.filter((child) => holdsControl([child]) && !echoes(child));
  // The visible words, where the name says something else.
  const words = line.text
    ? ''
    : wordsOf(
        children.filter((child) => child.role !== 'img' && !holdsControl([child])),
        4000,
      );
  const squeeze = (/** @type {string} */ text) => text.toLowerCase().replace(/\s/g, '');
  if ((words.length > 1 || !line.name || /\d/.test(words)) && words && !squeeze(line.name).includes(squeeze(words))) {
    line.text = words;
    if (!line.name && /\p{L}/u.test(words)) line.hint = '';
  }
  return line;
}

/** Whether a part holds all that its control shows, so that pressing it is pressing the control.
 * @param {Element} part @param {Element} control */
function isAllOf(part, control) {
  /** @param {Node} node */
  const shows = (node) =>
    node instanceof Element
      ? isShown(node) && Boolean(shownText(node).trim() || node.matches(ICONS) || node.querySelector(ICONS))
      : node.nodeType === Node.TEXT_NODE && node.textContent?.trim();
  for (let el = part, up = parentOf(el); up && el !== control; el = up, up = parentOf(el)) {
    if (childrenOf(up).some((other) => other !== el && shows(other))) return false;
  }
  return true;
}

/** @param {Element} el */
function takesRoom(el) {
  return hasArea(boxOf(el)) || isShown(el);
}

/** @param {Element} el @param {string} role @param {Element} face @param {number} context
 * @param {CSSStyleDeclaration} [style] */
function newControl(el, role, face, context, style) {
  const line = new Line(role, el);
  line.control = line.wantsRef = true;
  line.inert = Boolean(context & INERT);
  line.face = face;
  line.name = nameOf(el, role, style);
  const behind = role === 'combobox' && !line.name && selectBehind(el);
  if (behind) line.name = nameOf(behind, role);
  line.states = statesOf(el, el.localName);
  if (context & DISABLED && !line.states.includes('disabled')) line.states = [...line.states, 'disabled'];
  const declares = isField(el) || el instanceof HTMLOptionElement || el.hasAttribute('aria-checked');
  const tick = !declares && tickOf(el, Boolean(context & IN_LIST) || role === 'option');
  if (tick && !line.states.includes(tick) && (tick === 'checked' || !el.hasAttribute('aria-selected')))
    line.states = [...line.states, tick];
  line.hint = hintOf(el, role, line.name);
  if (role === 'link') line.href = el.getAttribute('href') ?? '';
  else line.text = shownValue(el, role);
  const complaint = line.states.includes('invalid') && complaintOf(el);
  if (complaint) {
    const message = new Line('alert', el);
    message.text = complaint;
    line.children = [message];
  }
  return line;
}

/** @param {HTMLLabelElement} label */
function labelsAControl(label) {
  const { control } = label;
  return control !== null && (isShown(control) || faceOf(control) !== null);
}

/** Whether a label's text is missing from its control's name. @param {Element} label @param {Line} line */
function saysMoreThanName(label, line) {
  const control = /** @type {Element} */ (/** @type {HTMLLabelElement} */ (label).control);
  const words = wordsOf([line], 4000).toLowerCase();
  return words.length > 1 && !nameOf(control, 'textbox').toLowerCase().includes(words);
}
