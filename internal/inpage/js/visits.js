// What the walk remembers of each element, so that it need not describe again what has stayed the same.
//
// Markup announces its changes through mutations. Style, layout and state do not, so the walk takes every such fact
// through `watched`, and a whole refresh reads them all again. Whatever depends on more than that calls `alwaysRevisit`.

/** One element's part of the model, and what it was made from. */
class Visit {
  /** @param {Element} el @param {number} context */
  constructor(el, context) {
    this.el = el;
    this.context = context;
    /** @type {Rope} */
    this.rope = '';
    /** @type {Visit[]} */
    this.inner = [];
    /** In threes: a function, its argument and what it gave. @type {any[]} */
    this.readings = [];
    this.unsteady = false;
    /** Whether it is a positioned box, which may cover others. */
    this.floats = false;
    /** The model that it was last part of. Nothing keeps a visit current once it has dropped out. */
    this.edition = 0;
  }

  holds() {
    const { readings } = this;
    for (let i = 0; i < readings.length; i += 3) if (readings[i](readings[i + 1]) !== readings[i + 2]) return false;
    return !this.unsteady;
  }
}

/** @type {WeakMap<Element, Visit>} */
const visits = new WeakMap();
/** The visit that is being made. @type {Visit | null} */
let visiting = null;

/** Reads a fact that can change without a mutation.
 * @template S, V @param {(subject: S) => V} read @param {S} subject */
function watched(read, subject) {
  const value = read(subject);
  visiting?.readings.push(read, subject, value);
  return value;
}

function alwaysRevisit() {
  if (visiting) visiting.unsteady = true;
}

/** Remembers what is made from an element's markup and text for as long as the model keeps its visit.
 * @template V @param {WeakMap<Visit, V>} known @param {Element} el @param {() => V} make */
function whileKept(known, el, make) {
  const kept = visits.get(el);
  if (kept?.edition !== model.edition) return make();
  const value = known.get(kept) ?? make();
  known.set(kept, value);
  return value;
}

/** The visit and all below it in document order, each marked as part of this edition.
 * @param {Visit} root @param {number} edition @param {Visit[]} all */
function enrol(root, edition, all = []) {
  root.edition = edition;
  all.push(root);
  for (const inner of root.inner) enrol(inner, edition, all);
  return all;
}

/** One function for each property, so that a reading allocates nothing.
 * @satisfies {Record<string, (style: CSSStyleDeclaration) => string>} */
const STYLE = {
  cursor: (style) => style.cursor,
  display: (style) => style.display,
  opacity: (style) => style.opacity,
  overflowY: (style) => style.overflowY,
  position: (style) => style.position,
  textTransform: (style) => style.textTransform,
  visibility: (style) => style.visibility,
};
