// Identities: one number per thing on the page, which Go turns into a ref.

const MAX_ORPHANS = 3000;
const STRAYS_PER_SWEEP = 50;

/** What a ref stands for. It outlives its element, so that a successor can take it over. */
class Identity {
  /** @param {Element} el */
  constructor(el) {
    this.id = ++lastIdentity;
    /** @type {Element | null} */
    this.el = el;
    this.role = '';
    this.name = '';
    this.href = '';
    this.label = '';
    /** @type {string[]} */
    this.pieces = NOTHING;
    this.loose = true;
    /** @type {Element | null} */
    this.rowEl = null;
    /** @type {Kept | undefined} */
    this.rowKept = undefined;
    /** @type {Family | null} */
    this.family = null;
    /** The pass in which it was last in the model; 0 for an element that only a selector has found. */
    this.pass = 0;
    /** The number of the last action that was aimed at its row. */
    this.acted = -1;
    this.recycled = false;
    identities.set(this.id, this);
    identityOfElement.set(el, this);
  }

  /** Whether no twin's row had this text. @param {string} piece */
  isTelling(piece) {
    return !this.family?.rows.some((row) => row !== this.pieces && row.includes(piece));
  }
}

let lastIdentity = 0;
let pass = 0;
/** @type {Map<number, Identity>} */
const identities = new Map();
/** @type {WeakMap<Element, Identity>} */
const identityOfElement = new WeakMap();
/** Identities without an element, oldest first. @type {Set<Identity>} */
const orphans = new Set();
/** @type {{number: number, el: Element | null, name: string, edits: boolean}} */
const lastAction = { number: 0, el: null, name: '', edits: false };

/** @typedef {{line: Line, row: Row | null, pieces: string[], family: Family | null}} Sighting */

/** Notes the action's target: its own row may change without becoming another record. @param {Element | null} el @param {boolean} edits */
function noteAction(el, edits) {
  const own = el && identityOfElement.get(el);
  Object.assign(lastAction, { number: lastAction.number + 1, el, name: own?.name ?? '', edits });
  if (!el) return;
  const around = new Set();
  climb(el, (box) => !around.add(box));
  for (const identity of identities.values()) {
    if (around.has(identity.el) || around.has(identity.rowEl)) identity.acted = lastAction.number;
  }
}

/** Gives every line that wants a ref its identity: the old one where it is the same thing, else a new one.
 * @param {Line[]} lines */
function identify(lines) {
  pass++;
  const sightings = sight(lines);
  /** @type {Set<string> | undefined} */
  let names;
  const formerNames = () => {
    names ??= new Set(
      [...identities.values()]
        .filter((i) => i.pass === pass - 1 || i.pass === pass)
        .map((i) => `${i.role} ${steady(i.name)}`),
    );
    return names;
  };
  /** @type {Sighting[]} */
  const newcomers = [];
  for (const sighting of sightings) {
    const { line } = sighting;
    const old = identityOfElement.get(/** @type {Element} */ (line.el));
    line.identity = old && stillSame(old, sighting, formerNames) ? old : null;
    if (line.identity) {
      line.identity.pass = pass;
      continue;
    }
    if (old) orphan(old, true);
    newcomers.push(sighting);
  }
  for (const identity of identities.values()) {
    if (identity.pass !== pass && identity.el && !identity.el.isConnected) orphan(identity, false);
  }
  if (newcomers.length && orphans.size) inherit(newcomers);
  for (const sighting of sightings) remember(sighting);
}

/** The lines that are new or whose row may have changed, each with its row.
 * @param {Line[]} lines @returns {Sighting[]} */
function sight(lines) {
  /** @type {Sighting[]} */
  const sightings = [];
  /** @type {Map<string, Line[]>} */
  const families = new Map();
  for (const line of lines) {
    if (!line.wantsRef) continue;
    if (line.identity) line.identity.pass = pass;
    // A real link is known by its address, so only other controls need a row.
    if (line.control && (line.role !== 'link' || isScripted(line))) {
      const key = `${line.role} ${captionOf(line)} ${line.name ? '' : line.hint.replace(/^field: .*/, '')}`;
      const family = families.get(key);
      if (family) family.push(line);
      else families.set(key, [line]);
    } else if (!line.identity) {
      sightings.push({ line, row: null, pieces: NOTHING, family: null });
    }
  }
  for (const twins of families.values()) {
    const untouched = (/** @type {Line} */ { identity }) =>
      identity?.family?.size === twins.length &&
      identity.rowKept === (identity.rowEl ? keptOf.get(identity.rowEl) : undefined);
    if (twins.every(untouched)) continue;
    const rows = twins.length > 1 ? rowsOfTwins(twins) : [rowOfSingle(twins[0])];
    if (twins.length > 1) labelTwins(twins, rows);
    else twins[0].row = '';
    const family = new Family(rows.map((row) => steadyPieces(row.pieces)));
    twins.forEach((line, index) => {
      sightings.push({ line, row: rows[index], pieces: family.rows[index], family });
    });
  }
  return sightings;
}

/** @param {string[]} pieces */
function steadyPieces(pieces) {
  return pieces.map(steady).filter((piece) => /[\p{L}\p{N}]/u.test(piece));
}

/** @param {Identity} old @param {Sighting} sighting @param {() => Set<string>} formerNames */
function stillSame(old, { line, row, pieces }, formerNames) {
  if (!old.pass || line.role === 'iframe') return true;
  const own = old.acted === lastAction.number;
  if (old.href !== line.href || (old.role !== line.role && !own)) return false;
  if (!line.control)
    return (
      serialsOf(old.name) === serialsOf(line.name) &&
      (line.role === 'heading' || skeleton(old.name) === skeleton(line.name))
    );
  if (old.name !== captionOf(line) && !sameName(old, line, own, formerNames)) return false;
  if (!row) return true;
  // Rows are drawn wider or narrower as twins come and go, so compare the box that was read before.
  const resized = old.rowEl && old.rowEl !== row.el && encloses(old.rowEl, line.el);
  const now = resized ? steadyPieces(piecesOf(/** @type {Element} */ (old.rowEl))) : pieces;
  return sameRow(
    old,
    now.filter((piece) => !resized || (piece !== line.name && piece !== old.name)),
    own,
  );
}

/** @param {Identity} identity @param {boolean} recycled whether its element lives on as something else */
function orphan(identity, recycled) {
  if (identity.el) identityOfElement.delete(identity.el);
  Object.assign(identity, { el: null, rowEl: null, rowKept: undefined, recycled });
  if (identity.pass) orphans.add(identity);
  else identities.delete(identity.id);
  if (orphans.size <= MAX_ORPHANS) return;
  const [oldest] = orphans;
  orphans.delete(oldest);
  identities.delete(oldest.id);
}

/** Hands an orphan to a newcomer when each is the other's only match. @param {Sighting[]} newcomers */
function inherit(newcomers) {
  const kind = (/** @type {Line | Identity} */ thing) =>
    `${thing.role} ${steady(thing instanceof Line ? captionOf(thing) : thing.name)} ${thing.href}`;
  const waiting = Map.groupBy(orphans, kind);
  for (const [key, heirs] of Map.groupBy(newcomers, ({ line }) => kind(line))) {
    const olds = Map.groupBy(waiting.get(key) ?? [], (old) => old.pieces.join('\n'));
    for (const [text, same] of Map.groupBy(heirs, ({ pieces }) => pieces.join('\n'))) {
      const exact = olds.get(text)?.filter((old, _, all) => old.pass === all[all.length - 1].pass);
      if (exact?.length === 1 && same.length === 1) adopt(exact[0], same[0].line);
    }
    const left = heirs.filter(({ line }) => !line.identity);
    const recent = (waiting.get(key) ?? []).filter((old) => !old.el && !old.recycled && old.pass === pass - 1);
    if (left.length * recent.length > 2500) continue;
    const fits = left.flatMap((heir) =>
      recent.filter((old) => mayFollow(old, heir.pieces)).map((old) => ({ old, heir })),
    );
    for (const { old, heir } of fits) {
      if (fits.filter((fit) => fit.old === old || fit.heir === heir).length === 1) adopt(old, heir.line);
    }
  }
}

/** @param {Identity} old @param {string[]} pieces */
function mayFollow(old, pieces) {
  const sameLead = old.pieces.length > 0 && pieces.some((piece) => skeleton(piece) === skeleton(old.pieces[0]));
  return (!old.loose || sameLead) && sameRow(old, pieces, old.acted === lastAction.number);
}

/** @param {Identity} identity @param {Line} line */
function adopt(identity, line) {
  orphans.delete(identity);
  identity.el = line.el;
  line.identity = identity;
  identityOfElement.set(/** @type {Element} */ (line.el), identity);
}

/** @param {Sighting} sighting */
function remember({ line, row, pieces, family }) {
  line.identity ??= new Identity(/** @type {Element} */ (line.el));
  const { identity } = line;
  identity.role = line.role;
  identity.name = captionOf(line);
  identity.href = line.href;
  identity.label = line.row;
  identity.pieces = pieces;
  identity.family = family;
  identity.loose = row?.loose ?? true;
  identity.rowEl = row?.el ?? null;
  identity.rowKept = row?.el ? keptOf.get(row.el) : undefined;
  identity.pass = pass;
}

/** The identity of any element, also one that has no line. @param {Element} el */
function identityFor(el) {
  const known = identityOfElement.get(el);
  if (known) return known;
  // A caller who only reads by selector never gets to identify, and each of these keeps its element alive.
  if (lastIdentity % STRAYS_PER_SWEEP === 0) {
    for (const stray of identities.values()) if (!stray.pass && !stray.el?.isConnected) orphan(stray, false);
  }
  return new Identity(el);
}

function livingIdentities() {
  return [...identities.keys()];
}

/** @param {number} id */
function elementOf(id) {
  const el = identities.get(id)?.el;
  return el?.isConnected ? el : null;
}

/** The controls most like one that is gone. @param {Identity | undefined} old */
function nearestTo(old) {
  if (!old) return [];
  /** @param {Line} line */
  const likeness = (line) =>
    (line.name === old.name ? 2 : Number(skeleton(line.name) === skeleton(old.name))) +
    (line.el && line.identity?.pieces.some((piece) => old.pieces.includes(piece) && old.isTelling(piece)) ? 2 : 0);
  const scored = model.lines
    .filter((line) => line.wantsRef && line.role === old.role)
    .map((line) => ({ line, score: likeness(line) }));
  return scored
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, 3)
    .map(({ line }) => line);
}
