// Writes a CSS selector that matches one element alone, as query.js evaluates it: across shadow roots.

const GENERATED_ID = /^(:|«|_r_|(ember|radix-|headlessui-|mui-|react-select-|yui_).*\d)|[\da-f]{8}-[\da-f]{4}-/i;
const PASSING_CLASS =
  /^(css|sc|jsx|is|has)-|\d.*\d|[^\w-]|(^|[-_])(active|selected|current|open|hover|focus|checked|disabled|visible|first|last)/i;

/** Past this many changed elements, checking each costs more than searching again. */
const MAX_TOUCHES = 50;

/** Those of the last map, until a mutation touches what they were made from. @type {Selectors | null} */
let keptSelectors = null;

/** Only the document's mutations are all seen, so nothing is kept on a page with shadow roots. Call refresh first. */
function currentSelectors() {
  const roots = allRoots();
  if (roots.length > 1) {
    keptSelectors = null;
    return new Selectors(roots);
  }
  keptSelectors ??= new Selectors(roots);
  keptSelectors.touches = 0;
  return keptSelectors;
}

/** @param {MutationRecord} record */
function reviewSelectors({ type, target, addedNodes, removedNodes }) {
  const kept = keptSelectors;
  if (!kept) return;
  const moved = [...addedNodes, ...removedNodes].filter((node) => node instanceof Element);
  const touched = type === 'attributes' ? [target] : moved.flatMap((el) => [el, ...el.querySelectorAll('*')]);
  kept.touches += touched.length;
  if (kept.touches > MAX_TOUCHES || kept.restOnAny(/** @type {Element[]} */ (touched))) keptSelectors = null;
}

/** Selectors for elements, and the searches that proved them unique. */
class Selectors {
  /** @param {(Document | ShadowRoot)[]} roots */
  constructor(roots) {
    this.roots = roots;
  }

  touches = 0;
  /** @type {Set<Element>} */
  found = new Set();
  /** Selectors that count no siblings, or '' where there is none. @type {Map<Element, string>} */
  lasting = new Map();
  /** @type {Map<string, Element[]>} */
  matches = new Map();
  /** @type {Map<Element, string | undefined>} */
  own = new Map();
  /** @type {Map<string, Map<string | null, Element[]>>} */
  byValue = new Map();

  /** Whether one of the elements has been named or found, or would be found now. @param {Element[]} elements */
  restOnAny(elements) {
    const searches = elements.length ? [...this.matches.keys()].join() : '';
    return elements.some((el) => this.own.has(el) || this.found.has(el) || (searches !== '' && el.matches(searches)));
  }

  /** @param {string} compound @returns {Element[]} */
  matching(compound) {
    let found = this.matches.get(compound);
    if (!found) {
      found = this.search(compound);
      this.matches.set(compound, found);
      for (const el of found) this.found.add(el);
    }
    return found;
  }

  /** @param {string} compound @returns {Element[]} */
  search(compound) {
    const [, tag, name, value] = /^(\w*)\[([\w-]+)="([^"\\]*)"\]$/.exec(compound) ?? [];
    if (!name) return this.roots.flatMap((root) => [...root.querySelectorAll(compound)]);
    // One search for all links is much cheaper than one for each address.
    const any = `${tag}[${name}]`;
    const index = this.byValue.get(any) ?? Map.groupBy(this.matching(any), (el) => el.getAttribute(name));
    this.byValue.set(any, index);
    return index.get(value) ?? [];
  }

  /** A compound that needs no help from an ancestor. @param {Element} el */
  alone(el) {
    /** @param {string} compound */
    const isUnique = (compound) => {
      const found = this.matching(compound);
      return found.length === 1 && found[0] === el;
    };
    if (!this.own.has(el)) this.own.set(el, compoundsOf(el).find(isUnique));
    return this.own.get(el);
  }

  /** A compound that is unique below an ancestor that has one of its own, or ''. @param {Element} el */
  belowAnchor(el) {
    const compounds = compoundsOf(el);
    for (let box = ownerOf(el); box && compounds.length; box = ownerOf(box)) {
      const anchor = this.alone(box);
      if (!anchor) continue;
      const inside = (/** @type {Element | null} */ other) => {
        while (other && other !== box) other = ownerOf(other);
        return other;
      };
      const telling = compounds.find((compound) => {
        const rivals = this.matching(compound);
        return rivals.includes(el) && !rivals.some((other) => other !== el && inside(ownerOf(other)));
      });
      return telling ? `${anchor} ${telling}` : '';
    }
    return '';
  }

  /** @param {Element} el @returns {{selector: string, positional?: true}} */
  of(el) {
    const lasting = this.lasting.get(el) ?? this.alone(el) ?? this.belowAnchor(el);
    this.lasting.set(el, lasting);
    if (lasting) return { selector: lasting };
    const steps = [];
    for (let box = el, up = ownerOf(el); up && !this.alone(box); box = up, up = ownerOf(up)) {
      steps.unshift(stepTo(box, up));
      if (this.alone(up)) steps.unshift(this.alone(up));
    }
    return { selector: steps.join(' > '), positional: true };
  }
}

/** The parent as CSS combinators see it. @param {Element} el */
function ownerOf(el) {
  return el.parentElement ?? (el.parentNode instanceof ShadowRoot ? el.parentNode.host : null);
}

/** @param {Element} el @param {Element} owner */
function stepTo(el, owner) {
  let place = 1;
  for (let other = el.previousElementSibling; other; other = other.previousElementSibling) {
    if (other.localName === el.localName) place++;
  }
  // A host has two sets of children, and only those outside its shadow root have a parent element.
  const side = shadowOf(owner) ? (el.parentElement ? ':is(*>*)' : ':not(*>*)') : '';
  return `${CSS.escape(el.localName)}:nth-of-type(${place})${side}`;
}

/** An attribute selector for what the element has, or '' if that would not do. @param {Element} el @param {string} name */
function attributeTest(el, name) {
  const value = el.getAttribute(name);
  if (!value || value.length > 200 || /\p{Cc}|\p{Cs}/u.test(value)) return '';
  return `[${name}="${value.replace(/["\\]/g, '\\$&')}"]`;
}

/** @type {WeakMap<Kept, string[]>} */
const knownCompounds = new WeakMap();

/** What the element could be called, the most lasting first. @param {Element} el */
function compoundsOf(el) {
  return whileKept(knownCompounds, el, () => [...spellCompounds(el)]);
}

/** @param {Element} el */
function* spellCompounds(el) {
  if (el === document.documentElement) yield ':root';
  const id = el.getAttribute('id');
  const byId = id && !GENERATED_ID.test(id) && (/^[a-z_][\w-]*$/i.test(id) ? `#${id}` : attributeTest(el, 'id'));
  if (byId) yield byId;
  const tag = CSS.escape(el.localName);
  for (const name of ['aria-label', 'data-testid', 'name', 'href', 'placeholder']) {
    const test = attributeTest(el, name);
    if (!test) continue;
    const choice = name === 'name' && el.matches('[type=radio],[type=checkbox]') ? attributeTest(el, 'value') : '';
    yield (name === 'data-testid' ? '' : tag) + test + choice;
  }
  const classes = [...el.classList].filter((name) => !PASSING_CLASS.test(name)).map((name) => `.${CSS.escape(name)}`);
  for (const name of classes.slice(0, 3)) yield tag + name;
  if (classes.length > 1) yield tag + classes.slice(0, 4).join('');
  if (tag === 'body' || tag === 'main') yield tag;
}
