// What the walk remembers of each element, so that it need not describe again what has stayed the same.
//
// Markup announces its changes through mutations. Style, layout and state do not, so the walk takes every such fact
// through `watched`, and a whole refresh reads them all again. Whatever depends on more than that calls `alwaysWalkAgain`.

/** One element's part of the model, and what it was made from. */
class Kept {
  /** @param {Element} el @param {number} context */
  constructor(el, context) {
    this.el = el;
    this.context = context;
    /** @type {Rope} */
    this.rope = '';
    /** @type {Kept[]} */
    this.inner = [];
    /** In threes: a function, its argument and what it gave. @type {any[]} */
    this.readings = [];
    this.unsteady = false;
    /** Whether it is a positioned box, which may cover others. */
    this.floats = false;
    /** @type {boolean | undefined} */
    this.visible = undefined;
    /** Whether it has no room, or lies out of sight, so that its size or place could show it. */
    this.putAway = false;
    /** The model that it was last part of. Nothing keeps a kept walk current once it has dropped out. */
    this.edition = 0;
  }

  holds() {
    const { readings } = this;
    for (let i = 0; i < readings.length; i += 3) if (readings[i](readings[i + 1]) !== readings[i + 2]) return false;
    return !this.unsteady;
  }
}

/** @type {WeakMap<Element, Kept>} */
const keptOf = new WeakMap();
/** The kept walk that is being made. @type {Kept | null} */
let keeping = null;

/** Reads a fact that can change without a mutation.
 * @template S, V @param {(subject: S) => V} read @param {S} subject */
function watched(read, subject) {
  const value = read(subject);
  keeping?.readings.push(read, subject, value);
  return value;
}

function alwaysWalkAgain() {
  if (keeping) keeping.unsteady = true;
}

/** Remembers what is made from an element's markup and text for as long as the model keeps its kept walk.
 * @template V @param {WeakMap<Kept, V>} known @param {Element} el @param {() => V} make */
function whileKept(known, el, make) {
  const kept = keptOf.get(el);
  if (kept?.edition !== model.edition) return make();
  const value = known.get(kept) ?? make();
  known.set(kept, value);
  return value;
}

/** The kept walk and all below it in document order, each marked as part of this edition.
 * @param {Kept} root @param {number} edition @param {Kept[]} all */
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
