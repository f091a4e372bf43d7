// The audit's eyes in a page, in an isolated world of their own. Frames of the page's origin count as part of it.
// Go supplies auditHeard(json), whose reports outlive the document.

/** @type {(json: string) => void} */
const tell = (json) => /** @type {any} */ (globalThis).auditHeard(json);

const USABLE =
  'a[href],button,input,select,textarea,summary,[role=button],[role=link],[role=checkbox],[role=tab],[role=option],[role^=menuitem],[role=switch],[role=radio]';
const RECORD = 'tr,li,article,[role=row],[role=listitem],[role=option],[role=treeitem]';
const RUNS_CODE =
  '.xterm,.cm-editor,.CodeMirror,.monaco-editor,.ace_editor,[class*=terminal i],[class*=console i],[class*=notebook i]';
const TOOLTIP = '[role=tooltip],[class*=tooltip],[class*=popover]';
const MESSAGE = '[role=alert],[role=status],[class*=notification],[class*=toast]';
const INPUTS = ['pointerdown', 'keydown', 'beforeinput', 'input'];

/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{nodes: Element[], row: Element | null, record: string[], words: string}} Binding */
/** @typedef {{words: string[], farWords: string[], focus: Element | null, selected: string, pixels: string, hovered: Element[]}} State */

const watch = {
  /** @type {Map<string, Binding>} */
  bound: new Map(),
  /** @type {Element[]} */
  target: [],
  /** The rows that the pointer comes to, and leaves. @type {Element[]} */
  rows: [],
  /** The places that change by themselves. @type {Set<string>} */
  tickers: new Set(),
  learning: false,
  /** @type {string[]} */
  inputs: INPUTS,
  inputAt: 0,
  released: false,
  /** Each attribute as it was at the first input. @type {Map<Element, Map<string, string | null>>} */
  attributes: new Map(),
  /** @type {Set<string>} */
  scrolled: new Set(),
  /** @type {State | null} */
  before: null,
  /** When something visible was first touched after the input. */
  stirredAt: 0,
  /** @type {string[] | null} */
  settled: null,
  /** When each element's attributes last changed, and anything at all. @type {WeakMap<Element, number>} */
  changedAt: new WeakMap(),
  lastChange: 0,
  lastTick: 0,
  /** @type {WeakMap<Element, boolean>} */
  tips: new WeakMap(),
  /** @type {WeakSet<Node>} */
  roots: new WeakSet(),
};

/** @param {Node} node @returns {Element | null} */
function above(node) {
  const parent = /** @type {any} */ (node.parentNode);
  return node.parentElement ?? parent?.host ?? parent?.defaultView?.frameElement ?? null;
}

/** @param {Element | null} el */
function lineage(el) {
  const chain = [];
  for (let up = el; up; up = above(up)) chain.push(up);
  return chain;
}

/** @param {ParentNode} root @returns {Element[]} */
function everything(root = document) {
  observe(/** @type {Document | ShadowRoot} */ (root));
  return [...root.querySelectorAll('*')].flatMap((el) => {
    const inner = el.shadowRoot ?? /** @type {HTMLIFrameElement} */ (el).contentDocument;
    return inner ? [el, ...everything(inner)] : el;
  });
}

/** @param {Element} el */
function placeOf(el) {
  return lineage(el)
    .slice(0, 3)
    .map((box) => `${box.localName}.${box.classList[0] ?? box.id}`)
    .join('<');
}

/** @param {Element} el */
function ticks(el) {
  return (
    watch.tickers.size > 0 &&
    lineage(el)
      .slice(0, 4)
      .some((box) => watch.tickers.has(placeOf(box)))
  );
}

/** @param {Element} el */
function shows(el) {
  const drawn = lineage(el).find((box) => getComputedStyle(box).display !== 'contents');
  return Boolean(drawn?.checkVisibility({ opacityProperty: true, visibilityProperty: true }));
}

/** @param {Element | null} el */
function isSpeck(el) {
  const box = el?.getBoundingClientRect();
  return Boolean(box && (box.width <= 2 || box.height <= 2));
}

/** @param {Element} el */
function floats(el) {
  return /absolute|fixed/.test(getComputedStyle(el).position);
}

/** Whether the words are in a small floating box that is no menu, beside what the pointer rests on.
 * @param {Element} el @param {Element | undefined} rest */
function isTooltip(el, rest) {
  const pointer = rest?.getBoundingClientRect();
  const tip = pointer && lineage(el).slice(0, 5).find(floats);
  if (!tip || el.closest('[role=alert],[role=status]')) return false;
  if (tip.querySelector(USABLE) && !tip.matches(TOOLTIP)) return false;
  const { left, right, top, bottom, height } = tip.getBoundingClientRect();
  const apart = Math.max(left - pointer.right, pointer.left - right, top - pointer.bottom, pointer.top - bottom);
  // One that is marked as such may stand beside the whole row, of which the pointer is on a word.
  return height < 200 && apart > -12 && apart < (tip.matches(TOOLTIP) ? 160 : 40);
}

/** @param {Element} el */
function textsOf(el) {
  const texts = [...el.childNodes].flatMap((node) => (node.nodeType === Node.TEXT_NODE ? `${node.textContent}` : []));
  return texts.map((text) => text.replace(/\s+/g, ' ').trim()).filter(Boolean);
}

/** After a key, or a press on something that then goes, the pointer rests on another thing than the target. */
function pointerRests() {
  return [watch.target.at(-1), [...document.querySelectorAll(':hover')].at(-1)];
}

/** The texts and values that a person could see. Those of a tooltip begin with ~, and those of a message with !.
 * @param {Element[]} elements */
function wordsIn(elements) {
  const rests = pointerRests();
  return elements.flatMap((el) => {
    const field = /** @type {HTMLInputElement} */ (el);
    const held = /^(input|textarea|select)$/.test(el.localName) ? [`=${field.checked || field.value}`] : textsOf(el);
    if (!held.length || !shows(el) || (el.clientWidth === 1 && el.clientHeight <= 1) || ticks(el)) return [];
    if (!watch.tips.has(el))
      watch.tips.set(
        el,
        rests.some((rest) => isTooltip(el, rest)),
      );
    const mark = watch.tips.get(el) ? '~' : el.closest(MESSAGE) ? '!' : '';
    return held.map((text) => mark + text);
  });
}

function focused() {
  let el = document.activeElement;
  for (let inner = el; inner; inner = (el.shadowRoot ?? /** @type {any} */ (el).contentDocument)?.activeElement)
    el = inner;
  return el;
}

/** @param {Element} canvas */
function pixelsOf(canvas) {
  try {
    return /** @type {HTMLCanvasElement} */ (canvas).toDataURL();
  } catch {
    return ''; // it holds another origin's picture
  }
}

/** @returns {State} */
function pageState() {
  const all = everything();
  const canvases = all.filter((el) => el.localName === 'canvas' && isOnTop(el) && !el.closest(RUNS_CODE));
  return {
    words: wordsIn(all),
    farWords: wordsIn(all.filter((el) => !watch.rows.some((row) => row.contains(el)))),
    focus: focused(),
    selected: String(getSelection()),
    pixels: canvases.map(pixelsOf).join(),
    hovered: all.filter((el) => el.matches(':hover')),
  };
}

/** @param {string[]} was @param {string[]} is */
function differences(was, is) {
  const gone = [...was];
  const come = is.filter((text) => !gone.includes(text) || !gone.splice(gone.indexOf(text), 1));
  return [...come.map((text) => `+${text}`), ...gone.map((text) => `-${text}`)];
}

/** @param {Element} el */
function describe(el) {
  return `<${el.localName} class="${el.getAttribute('class') ?? ''}">${el.textContent?.trim().slice(0, 30)}`;
}

/** @param {Document | ShadowRoot} root */
function observe(root) {
  if (watch.roots.has(root)) return;
  watch.roots.add(root);
  const all = { subtree: true, childList: true, characterData: true, attributeOldValue: true };
  new MutationObserver((records) => records.forEach(noteMutation)).observe(root, all);
  // A press that is stopped at the window has reached no element.
  const view = root.nodeType === Node.DOCUMENT_NODE ? root : null;
  for (const type of [...INPUTS, 'pointermove', 'focusin']) view?.addEventListener(type, noteInput, true);
  for (const type of ['pointerup', 'keydown']) view?.addEventListener(type, () => (watch.released = true), true);
  root.addEventListener('scroll', noteScroll, true);
}

/** @param {MutationRecord} record */
function noteMutation({ target, attributeName, oldValue }) {
  const el = target.nodeType === Node.ELEMENT_NODE ? /** @type {Element} */ (target) : above(target);
  if (!el || el.closest('head')) return;
  if (watch.learning && !/^(html|body)$/.test(el.localName)) watch.tickers.add(placeOf(el));
  const restless = !watch.attributes.has(el) && (watch.changedAt.get(el) ?? 0) > watch.inputAt - 400;
  if (attributeName && Date.now() - watch.inputAt > 1000) watch.changedAt.set(el, Date.now());
  watch[ticks(el) ? 'lastTick' : 'lastChange'] = Date.now();
  if (!watch.inputAt || ticks(el) || restless) return;
  if (!attributeName) watch.stirredAt ||= Date.now();
  if (!attributeName || Date.now() - watch.inputAt > 350) return;
  const known = watch.attributes.get(el) ?? new Map();
  if (!known.has(attributeName)) watch.attributes.set(el, known.set(attributeName, oldValue));
}

/** @param {Event} event */
function noteScroll({ target }) {
  const el = /** @type {Element} */ (target);
  if (watch.released && Date.now() - watch.inputAt < 350 && !el.matches?.('input,textarea'))
    watch.scrolled.add(el.localName ? describe(el) : 'the page');
}

/** @param {Event} event */
function noteInput(event) {
  if (!event.isTrusted || !watch.inputs.includes(event.type)) return;
  const el = /** @type {Element} */ (event.composedPath()[0]);
  watch.inputAt ||= Date.now();
  const box = el.closest?.('[role=option]');
  const words = box?.textContent?.trim();
  tell(
    JSON.stringify({ type: event.type, at: Date.now(), astray: astray(el), option: box?.ariaLabel || words, words }),
  );
}

/** Why an element that has got input is not the target, or ''. @param {Element} el */
function astray(el) {
  const chain = lineage(el);
  /** @param {Element} box */
  const standsFor = (box) =>
    watch.target.some((node) => {
      if (node.localName === 'canvas' && box.contains(node)) return !box.matches('body,html,main');
      if (node === box || /** @type {HTMLLabelElement} */ (box).control === node) return true;
      const letsThrough = getComputedStyle(node).pointerEvents === 'none';
      return (
        lineage(node).slice(0, 4).includes(box) && (letsThrough || !shows(node) || [node, above(node)].some(isSpeck))
      );
    });
  const at = chain.findIndex(standsFor);
  const between = chain.slice(0, at).find((box) => box.matches(USABLE));
  if (at < 0) return `it went to ${describe(el)}`;
  if (watch.inputs.includes('pointermove')) return ''; // a pointer over a part is over the whole
  const fills = between?.textContent?.trim() === chain[at].textContent?.trim() && chain[at].textContent?.trim();
  return between?.matches('a,button,[role=button]') && !fills ? `it went to ${describe(between)} inside it` : '';
}

/** @param {Element} el @returns {Box} */
function boxOnPage(el) {
  const { x, y, width, height } = el.getBoundingClientRect();
  const frame = el.ownerDocument.defaultView?.frameElement;
  const origin = frame ? boxOnPage(frame) : { x: 0, y: 0 };
  return { x: x + origin.x + (frame?.clientLeft ?? 0), y: y + origin.y + (frame?.clientTop ?? 0), width, height };
}

/** Whether a pointer could reach the element where it is now. @param {Element} el */
function isOnTop(el) {
  const { x, y, width, height } = el.getBoundingClientRect();
  const root = /** @type {Document & {host?: Element}} */ (el.getRootNode());
  if (root.host?.matches('input,video,audio,details')) return false; // a part of Chrome's own
  const hit = width > 2 && height > 2 && shows(el) && root.elementFromPoint(x + width / 2, y + height / 2);
  return Boolean(hit && lineage(hit).includes(el));
}

/** The elements that have a box, and their record. @param {Box} box @returns {Binding} */
function locate(box) {
  const keys = /** @type {const} */ (['x', 'y', 'width', 'height']);
  const nodes = everything().filter((el) => {
    const own = boxOnPage(el);
    return box.width + box.height > 0 && keys.every((key) => Math.abs(own[key] - box[key]) <= 1);
  });
  const shown = nodes.filter(shows);
  const node = (shown.length ? shown : nodes).findLast((el) => el.matches(USABLE)) ?? shown.at(-1);
  const row = node?.closest(RECORD) ?? null;
  const parts = row ? [row, ...row.querySelectorAll('*')] : [];
  const popups = parts.slice(1).filter((el) => floats(el) && !el.contains(node ?? null));
  const record = parts
    .filter((el) => !el.closest('button,select,textarea,time,[role=button]') && !popups.some((box) => box.contains(el)))
    .flatMap(textsOf);
  return { nodes, row, record, words: node?.textContent?.trim() ?? '' };
}

const audit = {
  /** Remembers what a ref was shown for. @param {string} ref @param {Box} box */
  bind(ref, box) {
    const found = locate(box);
    // A ref that has come back keeps what it was first shown for.
    if (found.nodes.length && !watch.bound.has(ref)) watch.bound.set(ref, found);
    return found.nodes.length > 0;
  },

  /** Why an accepted ref no longer stands for what it was shown for, or ''. Null if that cannot be told.
   * @param {string} ref @param {Box} box */
  compare(ref, box) {
    const [was, is] = [watch.bound.get(ref), locate(box)];
    if (!was || !is.nodes.length) return null;
    const sameNode = is.nodes.some((node) => was.nodes.includes(node));
    const edited = was.row && watch.target.some((node) => was.row?.contains(node));
    const name = was.record.find((text) => /[\p{L}\p{N}]/u.test(text));
    watch.bound.set(ref, is);
    if (
      name &&
      is.record.length &&
      !is.record.includes(name) &&
      !(edited && sameNode && is.record.length < was.record.length)
    )
      return `its row was "${was.record.join(' | ')}" and is "${is.record.join(' | ')}"`;
    return sameNode || was.words === is.words ? '' : `it was "${was.words}" and is another node, "${is.words}"`;
  },

  /** Whether keys for a ref, or for the focus, could run as code. @param {string} ref */
  runsCode(ref) {
    return (ref ? (watch.bound.get(ref)?.nodes ?? []) : [focused()]).some((el) => el?.closest(RUNS_CODE));
  },

  /** @param {string} ref @param {string[]} inputs the events that count as the step's input @param {string[]} tickers */
  begin(ref, inputs, tickers) {
    Object.assign(watch, { inputs, tickers: new Set(tickers), inputAt: 0, stirredAt: 0, released: false });
    watch.target = watch.bound.get(ref)?.nodes ?? [];
    watch.rows = pointerRests().flatMap((el, i) => el?.closest(RECORD) ?? (i === 0 ? (el?.parentElement ?? []) : []));
    watch.attributes.clear();
    watch.scrolled.clear();
    watch.before = pageState();
  },

  /** What has changed since the step began, on the channels that the page has. It settles too.
   * @param {string[]} tickers */
  changes(tickers) {
    watch.tickers = new Set(tickers);
    const [was, is] = [watch.before, pageState()];
    watch.settled = is.words;
    // What a style rule shows or hides in the rows under the pointer is no result of a press.
    const words = watch.stirredAt || watch.inputs.includes('pointermove') ? 'words' : 'farWords';
    watch.inputs = [];
    if (!was) return ['a new document'];
    // The pointer and the focus give their own elements a look, and take it from those that they have left.
    const touched = [...watch.target, was.focus, is.focus, was.hovered.at(-1), is.hovered.at(-1)].flatMap((el) =>
      el && el !== document.body ? el : [],
    );
    const isTouched = (/** @type {Element} */ el) => touched.some((own) => own.contains(el) || el.contains(own));
    const restyled = [...watch.attributes].flatMap(([el, known]) =>
      [...known]
        .filter(([name, old]) => (el.getAttribute(name) ?? '') !== (old ?? '') && shows(el) && !isTouched(el))
        .map(([name]) => `${name} of ${describe(el)}`),
    );
    const focusMoved = is.focus !== was.focus && is.focus !== document.body && is.focus;
    const ownFocus = watch.target.some((node) => lineage(node).includes(/** @type {Element} */ (is.focus)));
    const late = watch.stirredAt - watch.inputAt > 350;
    return [
      ...(late ? [] : differences(was[words], is[words])),
      ...restyled,
      ...[...watch.scrolled].map((what) => `scrolled ${what}`),
      ...(focusMoved && !ownFocus && astray(focusMoved) ? [`the focus is on ${describe(focusMoved)}`] : []),
      ...(is.selected && is.selected !== was.selected ? [`selected "${is.selected}"`] : []),
      ...(is.pixels === was.pixels ? [] : ['a canvas']),
    ];
  },

  recent: () => ({
    change: watch.lastChange,
    tick: watch.lastTick,
    tooltips: watch.settled?.filter((text) => text.startsWith('~')),
  }),

  settle() {
    watch.settled = wordsIn(everything());
  },

  /** The words that have come and gone since settle. */
  lateWords() {
    return watch.settled ? differences(watch.settled, wordsIn(everything())) : ['a new document'];
  },

  /** While it learns, whatever changes is a ticker. @param {boolean} learning */
  learn(learning) {
    everything();
    watch.learning = learning;
    return [...watch.tickers];
  },

  /** skeg keeps parts of its last walk until a style sheet comes. */
  unsettle() {
    document.head.appendChild(document.createElement('style')).remove();
  },

  /** The innermost element that was bound, and that holds a value if one does. @param {string} ref */
  nodeOf(ref) {
    const nodes = watch.bound.get(ref)?.nodes.filter((el) => el.isConnected) ?? [];
    return nodes.findLast((el) => el.matches(`${USABLE},[role],[contenteditable]`)) ?? nodes.at(-1);
  },

  /** The words in and around a drawn dropdown. @param {string} ref */
  wordsAround(ref) {
    const box = lineage(audit.nodeOf(ref) ?? null)
      .slice(0, 5)
      .at(-1);
    return box ? wordsIn([...box.querySelectorAll('*')]).join(' ') : '';
  },

  /** The options in a drawn dropdown that hold a checked input. @param {string} ref */
  tickedIn(ref) {
    const options = audit.nodeOf(ref)?.querySelectorAll('[role=option]:has(input:checked)') ?? [];
    return [...options].map((option) => option.textContent?.trim());
  },

  /** @param {string} ref */
  holdsFocus(ref) {
    return lineage(focused()).some((el) => watch.bound.get(ref)?.nodes.includes(el));
  },

  isOnTop,
};

Object.assign(globalThis, { audit });
if (window === top) observe(document);
