// Keeps the model current: mutations say what to walk again, and a whole refresh also checks every element's style.

/** Below this many elements a whole refresh is cheap, and also sees what CSS alone has changed. */
const SMALL_PAGE = 500;
const MAX_MARKS = 2000;

const model = {
  /** In document order. @type {Line[]} */
  lines: [],
  /** In document order. @type {Kept[]} */
  kept: [],
  edition: 0,
  readAt: 0,
  /** Positioned boxes, which may cover others. @type {Element[]} */
  floating: [],
  /** @type {Element[]} */
  suspects: [],
  /** @type {Set<Element>} */
  changed: new Set(),
  /** @type {Set<Element>} */
  regrouped: new Set(),
  allChanged: true,
};

const observer = new MutationObserver(noteMutations);
/** @type {WeakSet<Node>} */
const watchedRoots = new WeakSet();

/** @param {Document | ShadowRoot} root */
function watchRoot(root) {
  if (watchedRoots.has(root)) return;
  watchedRoots.add(root);
  if (root === document) activity.watchedAt = performance.now();
  watchValidation(root);
  shadowsSeen ||= root !== document;
  observer.observe(root, {
    subtree: true,
    childList: true,
    attributes: true,
    attributeOldValue: true,
    characterData: true,
  });
}

/** @param {Element} el */
function markChanged(el) {
  if (!model.allChanged) model.changed.add(el);
}

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  checkHeld();
  for (const record of records) {
    reviewSelectors(record);
    const { target } = record;
    const el = target instanceof Element ? target : target instanceof ShadowRoot ? target.host : target.parentElement;
    if (!el || el.localName === 'style' || [...record.addedNodes].some(isStyleSheet)) model.allChanged = true;
    if (!el || [...record.addedNodes, ...record.removedNodes].includes(marksLayer)) continue;
    noteActivity(el, record);
    if (model.allChanged) continue;
    if (record.type === 'attributes') {
      markRestyled(el, record.attributeName ?? '');
      if (record.attributeName === 'aria-activedescendant') markActive(el, record.oldValue);
    } else {
      (shadowOf(el) ? model.changed : model.regrouped).add(el);
      for (const node of record.addedNodes) if (node instanceof Element) markChanged(node);
    }
  }
  if (model.changed.size + model.regrouped.size > MAX_MARKS) model.allChanged = true;
  if (model.allChanged) {
    model.changed.clear();
    model.regrouped.clear();
  }
}

/** @param {Node} node */
function isStyleSheet(node) {
  return node instanceof HTMLStyleElement || (node instanceof HTMLLinkElement && node.rel === 'stylesheet');
}

/** An attribute can restyle the next siblings and whatever the element controls. @param {Element} el @param {string} attribute */
function markRestyled(el, attribute) {
  markChanged(el);
  if (attribute === 'style') return;
  let sibling = el.nextElementSibling;
  for (let i = 0; sibling && i < 3; i++, sibling = sibling.nextElementSibling) markChanged(sibling);
  for (const controlled of referenced(el, 'aria-controls')) markChanged(controlled);
}

/** @param {Element} owner @param {string | null} former */
function markActive(owner, former) {
  for (const id of [former, owner.getAttribute('aria-activedescendant')]) {
    const el = id && rootOf(owner).getElementById(id);
    if (el) markChanged(el);
  }
}

/** Finds what style rules alone have shown or hidden anywhere, at a fraction of a whole refresh's cost. */
function markShownAndHidden() {
  forgetPerCall();
  for (const kept of model.kept) {
    const flipped = kept.visible !== undefined && kept.visible !== isFullyVisible(kept.el);
    if (flipped || (kept.putAway && !kept.holds())) model.regrouped.add(kept.el);
  }
}

/** A field's value and checkedness change without any mutation, and so does a frame's content. */
function markEditedFields() {
  for (const line of model.lines) {
    const { el } = line;
    if (el && line.role === 'iframe' && line.states.includes('empty') && !isEmptyFrame(el)) markChanged(el);
    if (!line.control || line.role === 'link' || (line.role === 'button' && !line.hint) || !el || !isField(el))
      continue;
    if (shownValue(el, line.role) !== line.text || statesOf(el, el.localName).join() !== line.states.join())
      markRestyled(el, '');
  }
}

/** @param {boolean} whole also find what has changed without a mutation */
function refresh(whole) {
  watchRoot(document);
  noteMutations(observer.takeRecords());
  forgetPerCall();
  const reuse = !model.allChanged;
  if (reuse && whole) {
    for (const kept of model.kept) if (!kept.holds()) model.regrouped.add(kept.el);
  } else if (reuse) {
    markEditedFields();
  }
  if (reuse && !model.changed.size && !model.regrouped.size) return;
  const walk = newWalk({ reuse, changed: model.changed });
  for (const el of reuse ? [...model.changed, ...model.regrouped] : []) {
    climb(el, (box) => walk.above.has(box) || !walk.above.add(box));
  }
  const root = document.documentElement;
  model.lines = root ? flatten(fold(walkElement(root, 0, walk), false, false)) : [];
  model.suspects = model.suspects.concat(walk.suspects);
  const top = keptOf.get(root);
  model.kept = top ? enrol(top, ++model.edition) : [];
  model.floating = model.kept.filter(({ floats }) => floats).map(({ el }) => el);
  Object.assign(model, { changed: new Set(), regrouped: new Set(), allChanged: false, readAt: performance.now() });
  identify(model.lines);
}

function update() {
  refresh(true);
  return { suspects: model.suspects.length };
}

function dropSuspects() {
  model.suspects = [];
}

/** Hands over the possible hosts of closed roots, for Go to ask Chrome about. */
function takeSuspects() {
  return model.suspects.splice(0).filter((el) => el.isConnected);
}

/** @param {unknown} _ @param {Node[]} roots */
function adoptClosedRoots(_, roots) {
  for (const root of roots) {
    if (!(root instanceof ShadowRoot)) continue;
    closedRoots.set(root.host, root);
    markChanged(root.host);
  }
}

/** @type {WeakMap<Element, string>} */
const frameIds = new WeakMap();
/** @type {Map<string, WeakRef<Element>>} */
const frameOwners = new Map();

/** @param {string[]} ids @param {Node[]} owners */
function adoptFrames(ids, owners) {
  for (const [id, owner] of frameOwners) if (!owner.deref()?.isConnected) frameOwners.delete(id);
  owners.forEach((owner, index) => {
    if (!(owner instanceof Element)) return;
    frameIds.set(owner, ids[index]);
    frameOwners.set(ids[index], new WeakRef(owner));
    // A frame inside a closed root gives that root away.
    for (let root = rootOf(owner); root instanceof ShadowRoot; root = rootOf(root.host)) {
      if (!shadowOf(root.host)) adoptClosedRoots(null, [root]);
    }
  });
}
