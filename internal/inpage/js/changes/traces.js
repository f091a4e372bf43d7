// Changes that no snapshot line shows. "No change" is said only when there are none of these either.

const MAX_TRACED = 200;
/** An animation that has made no step for this long is over. */
const LONGEST_STEP_MS = 100;
const PLACING = /^(left|top|right|bottom|inset.*|margin.*|transform|translate|order|c?[xy][12]?|d|points)$/;
const PAINTING = /^(class|style|fill.*|stroke.*|opacity|width|height|r|hidden)$/;

/** An attribute before the action, and before the button or key came up. @typedef {{first: string | null, held?: string | null}} Former */

const traces = {
  /** @type {Map<Element, Map<string, Former>>} */
  attributes: new Map(),
  /** Elements whose children or text have changed, and whether that was after the release. @type {Map<Element, boolean>} */
  redrawn: new Map(),
  /** @type {Set<Element>} */
  scrolled: new Set(),
  released: false,
  selected: '',
  /** Where the target was. @type {DOMRect | undefined} */
  box: undefined,
};

function startTraces() {
  traces.attributes.clear();
  traces.redrawn.clear();
  traces.scrolled.clear();
  Object.assign(traces, { released: false, selected: selectedText(), box: lastAction.el?.getBoundingClientRect() });
}

/** @param {Element} el @param {MutationRecord} record */
function trace(el, { attributeName, oldValue }) {
  if (traces.attributes.size + traces.redrawn.size >= MAX_TRACED) return;
  if (attributeName === null) {
    traces.redrawn.set(el, traces.redrawn.get(el) || (traces.released && activity.inInput));
    return;
  }
  const known = traces.attributes.get(el) ?? new Map();
  const former = known.get(attributeName) ?? { first: oldValue };
  if (traces.released && former.held === undefined) former.held = oldValue;
  traces.attributes.set(el, known.set(attributeName, former));
}

/** @param {Event} event */
function traceScroll({ target }) {
  if (!activity.acting || !(target instanceof Element) || isField(target) || !traces.released) return;
  traces.scrolled.add(target);
}

function selectedText() {
  const el = focusedElement();
  if (!(el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement)) return String(getSelection());
  const text = el.value.slice(el.selectionStart ?? 0, el.selectionEnd ?? 0);
  return text && isSecret(el) ? MASK : text;
}

/** The words of a class, or the declarations of a style, that only one of two values has.
 * @param {string} attribute @param {string | null} a @param {string | null} b */
function partsThatDiffer(attribute, a, b) {
  /** @param {string | null} value */
  const parts = (value) => {
    if (attribute !== 'class' && attribute !== 'style') return new Set(value === null ? [] : [`${attribute}:${value}`]);
    return new Set((value ?? '').split(attribute === 'class' ? /\s+/ : /\s*;\s*/).filter(Boolean));
  };
  return parts(a).symmetricDifference(parts(b));
}

/** The pointer and the focus give these a look that is no result. @param {Element} el */
function isTouched(el) {
  return [lastAction.el, report.focus].some((own) => own && (encloses(own, el) || encloses(el, own)));
}

/** How an element's attributes now differ, or ''. @param {Element} el @param {Map<string, Former>} known */
function kindOfChange(el, known) {
  /** @type {string[]} */
  const kinds = [...known].flatMap(([attribute, { first, held }]) => {
    const now = el.getAttribute(attribute);
    let parts = partsThatDiffer(attribute, first, now);
    if (isTouched(el)) parts = parts.intersection(partsThatDiffer(attribute, held === undefined ? now : held, now));
    if (!parts.size) return [];
    if (attribute !== 'class' && [...parts].some((part) => PLACING.test(part.split(':')[0]))) return 'moved';
    if (/^(src|srcset)$/.test(attribute)) return 'picture changed';
    return PAINTING.test(attribute) ? 'restyled' : 'attribute changed';
  });
  return ['moved', 'picture changed', 'restyled'].find((kind) => kinds.includes(kind)) ?? kinds[0] ?? '';
}

/** Whether something that nobody saw changing before the action changes again and again.
 * @param {Pulse | undefined} pulse */
function isRestless(pulse) {
  return pulse?.action === lastAction.number && pulse.inAction > 2 && performance.now() - pulse.at < 200;
}

/** @param {Pulse | undefined} pulse */
function goesByItself(pulse) {
  return isTicking(pulse, isRestless(pulse) ? 1 : 2);
}

/** Whether it goes by itself, or keeps changing and was never seen at rest. @param {Pulse | undefined} pulse */
function mayBeTicker(pulse) {
  return goesByItself(pulse) || (isRestless(pulse) && !pulse?.woke);
}

/** Names an element by the nearest thing around it that has a line. @param {Element} el */
function wireTraced(el) {
  let steps = 0;
  const lined = climb(el, (box) => identityOfElement.get(box)?.pass === pass || ++steps > 3);
  const named = lined && identityOfElement.get(lined)?.pass === pass ? lined : el;
  return named === document.body || named === document.documentElement ? { r: 'the page' } : wireElement(named);
}

/** What the action is still animating, unless it goes by itself. */
function restlessElement() {
  const el = [...traces.attributes].find(([box, known]) => {
    const pulse = activity.attributes.get(box);
    const lately = pulse && performance.now() - pulse.at < LONGEST_STEP_MS;
    return known.has('style') && lately && isRestless(pulse) && !goesByItself(pulse) && box.checkVisibility();
  })?.[0];
  return el && wireTraced(el);
}

/** Whether a control that has a line cannot be seen, as one that only shows under the pointer. @param {Line} line */
function isFaint({ control, el }) {
  return control && el !== null && keptOf.get(el)?.visible === false;
}

/** @returns {{kind: string, line?: WireLine, text?: string}[]} */
function listTraces() {
  /** @type {[string, Element][]} */
  const found = [...traces.scrolled].map((el) => ['scrolled', el]);
  const [was, is] = [traces.box, lastAction.el?.isConnected && lastAction.el.getBoundingClientRect()];
  const still = !found.length && scrollY === report.scrolledTo;
  if (
    lastAction.el &&
    was &&
    is &&
    still &&
    Math.min(Math.hypot(is.x - was.x, is.y - was.y), Math.hypot(is.right - was.right, is.bottom - was.bottom)) > 8
  )
    found.push(['moved', lastAction.el]);
  for (const [el, known] of traces.attributes) {
    const pulse = activity.attributes.get(el);
    if (!el.isConnected || mayBeTicker(pulse)) continue;
    // What blinks may be caught just as it was.
    const kind = kindOfChange(el, known) || (isRestless(pulse) && el.checkVisibility() ? 'restyled' : '');
    if (kind) found.push([kind, el]);
  }
  for (const [el, released] of traces.redrawn) {
    const pulse = activity.content.get(el);
    const ripple = lastAction.el && encloses(lastAction.el, el) && !released;
    if (!el.checkVisibility() || mayBeTicker(pulse) || ripple) continue;
    found.push([el instanceof HTMLElement && el.isContentEditable ? 'restyled' : 'redrawn', el]);
  }
  for (const line of model.lines)
    if (line.control && line.el && isFaint(line) !== report.faint.has(line.el))
      found.push([isFaint(line) ? 'faded' : 'shown', line.el]);
  // An editor's hidden field follows the caret.
  const shown = found.filter(([kind, el]) => kind !== 'moved' || !editorAround(el));
  const named = shown.slice(0, 12).map(([kind, el]) => ({ kind, line: wireTraced(el) }));
  const list = [...Map.groupBy(named, ({ line }) => line.i).values()].slice(0, 3).map(([first]) => first);
  const selected = selectedText();
  const cleared = !selected && lastAction.el !== null && report.focus !== focusedElement();
  if (selected === traces.selected || cleared) return list;
  return [...list, { kind: 'selected text', text: shorten(selected, 80) }];
}

/** The canvases on screen, whose changes only a picture can tell. */
function canvasesInView() {
  const screen = viewportBox();
  return model.lines.flatMap((line) => {
    const drawn = line.el && (line.role === 'canvas' || (line.role === 'textbox' && isPainted(line.el)));
    return drawn && line.face && touches(line.face.getBoundingClientRect(), screen) ? wireLine(line) : [];
  });
}
