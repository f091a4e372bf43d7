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
    hr: 'separator',
  }),
);

/** @param {Element} el @param {Look} look @param {number} inherited @param {Walk} walk @returns {Rope} */
function describeElement(el, look, inherited, walk) {
  const { tag } = look;
  const link = tag === 'a' && look.drawn && !walk.prose && !(inherited & FADED) && plainLink(el, look.style, inherited);
  if (link) return link;
  const bare = !el.hasAttributes();
  let context = inherited;
  let role = bare ? nativeRole(el, tag) : roleOf(el, tag);
  if (!bare) {
    if (el.hasAttribute('inert')) context |= INERT;
    if (role === 'generic' && /^(polite|assertive)$/.test(el.getAttribute('aria-live') ?? '')) role = 'status';
  }
  if (!CONTROL_ROLES.has(role) && (tag === 'body' || el.hasAttribute('contenteditable')) && watched(isEditorRoot, el))
    role = 'textbox';
  suspectHost(el, tag, walk);
  if (CONTROL_ROLES.has(role)) return controlLine(el, role, look, context, walk);

  switch (tag) {
    case 'iframe':
    case 'frame':
    case 'canvas':
    case 'video':
    case 'audio':
      return look.drawn && !(context & FADED) ? embedLine(el, tag === 'frame' ? 'iframe' : tag, context) : '';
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
  if (el.hasAttribute('role') || CELL_ROLES.has(role)) line.states = statesOf(el, look.tag);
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
  line.name = tidy(transformed(data, style));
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
  const inner = context & ~DELEGATED;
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
  const children = fold(walkChildren(el, inner | IN_CONTROL, true, walk), Boolean(context & PREFORMATTED), walk.prose);
  if (walk.prose || role === 'listbox') {
    line.children = children;
    return line;
  }
  const echoes = (/** @type {Line} */ child) => child.role === 'generic' && child.name === line.name;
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
  line.states = statesOf(el, el.localName);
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

/** An undrawn input that a person still uses: through its label, or as a code editor's key sink.
 * @param {Element} el @param {number} context @param {Walk} walk */
function standInLine(el, context, walk) {
  const face = watched(faceOf, el);
  return face && !walk.prose ? newControl(el, roleOf(el), face, context) : null;
}

/** What a person sees in place of an input that the page has hidden. @param {Element} el */
function faceOf(el) {
  if (!(el instanceof HTMLInputElement)) return editorAround(el);
  const seen = (/** @type {Element} */ face) => isShown(face) && !isClippedAway(face);
  // A slider's input lies hidden in its drawn thumb.
  const thumb = el.type === 'range' && isLaidOut(el) && el.parentElement;
  if (thumb && thumb.childElementCount < 3 && seen(thumb)) return thumb;
  if (!/^(checkbox|radio|file)$/.test(el.type)) return null;
  return labelsOf(el).find(seen) ?? null;
}

/** @param {Element} el */
function isClippedAway(el) {
  /** @param {Element} box */
  const hides = (box) => {
    const style = getComputedStyle(box);
    if (style.opacity === '0' && style.pointerEvents === 'none') return true;
    return style.overflowY !== 'visible' && !/^(inline|contents)$/.test(style.display) && box.clientHeight < 2;
  };
  return climb(el, (box) => box !== document.body && box !== document.documentElement && hides(box)) !== null;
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

/** @param {Element} el @param {string} role @param {number} context */
function embedLine(el, role, context) {
  if (watched(isSpeck, el)) return '';
  const line = new Line(role, el);
  line.name = nameOf(el, role);
  line.face = el;
  line.wantsRef = true;
  line.control = role !== 'iframe';
  line.inert = Boolean(context & INERT);
  if (el instanceof HTMLMediaElement) line.states = [watched((media) => media.paused, el) ? 'paused' : 'playing'];
  if (watched(isEmptyFrame, el)) line.states = ['empty'];
  return line;
}

/** @param {Element} el */
function isSpeck(el) {
  const { width, height } = boxOf(el);
  return width < 4 || height < 4;
}

/** Pages keep blank frames for adverts, and starting the script in each would cost more than the walk.
 * @param {Element} el */
function isEmptyFrame(el) {
  const inner = el instanceof HTMLIFrameElement ? el.contentDocument : null;
  if (inner?.URL !== 'about:blank' || !inner.body) return false;
  const { body } = inner;
  return !body.firstChild && !body.nextSibling && !body.shadowRoot && !body.isContentEditable;
}

/** @param {Element} image @param {number} context */
function areaLines(image, context) {
  alwaysWalkAgain();
  const name = image.getAttribute('usemap')?.slice(1);
  const map = [...rootOf(image).querySelectorAll('map')].find((m) => m.name === name || m.id === name);
  const areas = [...(map?.querySelectorAll('area[href]') ?? [])];
  return areas.map((area) => newControl(area, 'link', image, context));
}
