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
    /** What a field held. */
    this.value = '';
    this.label = '';
    /** @type {string[]} */
    this.pieces = NOTHING;
    this.loose = true;
    /** The headings among the pieces. @type {string[]} */
    this.titles = NOTHING;
    /** @type {string[]} */
    this.states = NOTHING;
    /** When its text was last read. */
    this.readAt = 0;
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
    /** Whether the caller has stepped a number in its row that its twins showed to be a count. */
    this.hasStepped = false;
    this.opening = openingNow(el);
    this.recycled = false;
    /** The node that it had, if that lives on as something else. @type {WeakRef<Element> | undefined} */
    this.left = undefined;
    identities.set(this.id, this);
    identityOfElement.set(el, this);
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
/** @type {{number: number, el: Element | null, identity?: Identity | null, layer?: Element | null} & Deed} */
const lastAction = { number: 0, el: null, name: '' };
/** The fields that have been typed into since the last action began, with the values that their rows were last read with.
 * @type {Map<Element, string>} */
const editedFields = new Map();
/** How many times in a row only the numbers beside a control have changed. @type {WeakMap<Element, number>} */
const ticksBeside = new WeakMap();

/** @typedef {{line: Line, row: Row | null, pieces: string[], family: Family | null}} Sighting */

/** Notes the action's target, whose own row may change without becoming another record.
 * @param {Element | null} el @param {boolean} edits */
function noteAction(el, edits) {
  const own = el && identityOfElement.get(el);
  const at = own ? model.lines.findIndex((line) => line.identity === own) : -1;
  const flanks = (/** @type {number} */ side) => {
    const [middle, other] = [model.lines[at + side], model.lines[at + 2 * side]];
    return /^\d+$/.test(middle?.text ?? '') && other?.role === 'button' && el?.parentElement?.contains(other.el);
  };
  const steps = at >= 0 && (el?.hasAttribute('aria-pressed') || flanks(1) || flanks(-1));
  const name = `${own?.name ?? ''} ${model.lines[at]?.hint ?? ''}`;
  Object.assign(lastAction, { number: lastAction.number + 1, el, identity: own, name, edits, steps });
  lastAction.layer = openedLayerOf(el);
  editedFields.clear();
  if (!el) return;
  if (edits) noteEdit(el);
  const around = new Set();
  climb(el, (box) => !around.add(box));
  for (const identity of identities.values()) {
    if (around.has(identity.el) || around.has(identity.rowEl)) identity.acted = lastAction.number;
  }
}

/** Called before a field's value changes. @param {Element} el */
function noteEdit(el) {
  if (!editedFields.has(el) && editedFields.size < 50) editedFields.set(el, shorten(shownValue(el, 'textbox'), 200));
}

/** Gives every line that wants a ref its identity: the old one where it is the same thing, else a new one.
 * @param {Line[]} lines */
function identify(lines) {
  pass++;
  const sightings = sight(lines);
  /** @type {Family | undefined} */
  let names;
  const formerNames = () => {
    const recent = (/** @type {Identity} */ identity) => identity.pass >= pass - 1;
    names ??= new Family([...identities.values()].filter(recent).map(({ role, name }) => [role, name]));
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
  for (const field of [...editedFields.keys()]) if (editedFields.delete(field)) noteEdit(field);
}

/** The lines that are new or whose row may have changed, each with its row.
 * @param {Line[]} lines @returns {Sighting[]} */
function sight(lines) {
  /** @type {Sighting[]} */
  const sightings = [];
  /** @type {Map<string, Line[]>} */
  const families = new Map();
  /** @type {Line[]} */
  const headings = [];
  const rowStayed = (/** @type {Identity | null} */ identity) =>
    identity !== null && identity.rowKept === (identity.rowEl ? keptOf.get(identity.rowEl) : undefined);
  for (const line of lines) {
    if (line.role === 'heading') headings.push(line);
    if (!line.wantsRef) continue;
    if (line.identity) line.identity.pass = pass;
    // A real link is known by its address, so only other controls need a row.
    if (line.control && (line.role !== 'link' || isScripted(line))) {
      const key = `${line.role} ${captionOf(line)} ${line.name ? '' : line.hint.replace(/^field: .*/, '')}`;
      const family = families.get(key);
      if (family) family.push(line);
      else families.set(key, [line]);
    } else if (!rowStayed(line.identity)) {
      const row = CELL_ROLES.has(line.role) ? rowOfCell(line) : null;
      sightings.push({ line, row, pieces: row?.pieces ?? NOTHING, family: null });
    }
  }
  for (const twins of families.values()) {
    if (twins.every(({ identity }) => identity?.family?.size === twins.length && rowStayed(identity))) continue;
    const found = twins.length > 1 ? rowsOfTwins(twins) : [rowOfSingle(twins[0])];
    if (twins.length > 1) labelTwins(twins, found);
    else twins[0].row = '';
    const rows = found.map((row, index) => (row.loose ? surroundingsOf(twins[index], row, lines, headings) : row));
    const family = new Family(rows.map((row) => row.pieces.filter(saysSomething)));
    twins.forEach((line, index) => {
      sightings.push({ line, row: rows[index], pieces: family.rows[index], family });
    });
  }
  return sightings;
}

/** @param {string} piece */
function saysSomething(piece) {
  return /[\p{L}\p{N}]/u.test(piece);
}

/** @param {Identity} old @param {Sighting} sighting @param {() => Family} formerNames */
function stillSame(old, sighting, formerNames) {
  const { line, row, pieces } = sighting;
  if (!old.pass || line.role === 'iframe') return true;
  const pressed = old.el === lastAction.el;
  if (isOpenedAnew(old, line)) return false;
  if (old.href !== line.href || (old.role !== line.role && !pressed)) return false;
  if (!line.control) return old.name === line.name && old.pieces[0] === pieces[0];
  if (!row) return true;
  const name = captionOf(line);
  const renamed = () =>
    isRenamed(old.name, name, {
      taken: (other) => formerNames().count([line.role, other]) > 0,
      numbered: formerNames().count([old.role, old.name], skeleton) > formerNames().count([old.role, old.name]),
      field: TEXT_ROLES.has(line.role),
      appended: Boolean(
        line.el && labelsOf(line.el).some((label) => label.childElementCount > Number(label.contains(line.el))),
      ),
      pressed,
      flipped: /expanded|pressed|checked/.test(`${old.states}`) !== /expanded|pressed|checked/.test(`${line.states}`),
      anchored: !old.loose && old.pieces.some((piece) => old.family?.names(piece)),
      listed: Boolean(line.el?.matches(ROW_SELECTOR) || line.el?.parentElement?.matches('li,td')),
      elapsed: (performance.now() - old.readAt) / 1000,
    });
  if (old.name !== name && !renamed()) return false;
  forgetUnseen(old, pieces);
  // Rows are drawn wider or narrower as twins come and go, so compare the box that was read before.
  const resized = old.rowEl && old.rowEl !== row.el && encloses(old.rowEl, line.el) && !(old.loose && row.loose);
  // That box may hold several rows by now, and its words may have gone to another of them.
  const wentToTwin = (/** @type {string} */ piece) =>
    !pieces.includes(piece) && sighting.family?.rows.some((other) => other.includes(piece));
  if (resized && old.pieces.some(wentToTwin)) return false;
  const now = resized && !isEqual(old.pieces, pieces) ? textIn(/** @type {Element} */ (old.rowEl)) : pieces;
  const verdict = judge(old, now, sighting.family);
  const el = /** @type {Element} */ (line.el);
  if (verdict === 'other') ticksBeside.delete(el);
  if (verdict === 'doubtful') ticksBeside.set(el, (ticksBeside.get(el) ?? 0) + 1);
  // What has only gone is not forgotten, or a pane could pass from one record to the next through an empty state.
  if (verdict === 'same' && old.loose && pieces.every((piece) => old.pieces.includes(piece)) && row.loose) {
    sighting.pieces = old.pieces;
    row.titles = old.titles;
  }
  return verdict === 'same' || verdict === 'ticked';
}

/** Transparent words below the screen pass for ones that will fade in. Those that never did have named nothing.
 * @param {Identity} old @param {string[]} now */
function forgetUnseen(old, now) {
  if (!old.rowEl || !awaited || isEqual(old.pieces, now)) return;
  for (const el of elementsUnder(old.rowEl)) {
    if (!awaited.has(el) || isFullyVisible(el)) continue;
    const words = tidy(el.textContent);
    const [had, has] = [old.pieces, now].map((pieces) => pieces.filter((piece) => piece === words).length);
    if (had > has) old.pieces = old.pieces.toSpliced(old.pieces.lastIndexOf(words), 1);
  }
}

/** @param {Identity} old @param {string[]} pieces its row now @param {Family | null} twins all such rows now */
function judge(old, pieces, twins) {
  const { family, loose, titles } = old;
  if (!family || isEqual(old.pieces, pieces)) return 'same';
  // Another row has moved here, or this one has moved away.
  const [mine, theirs] = [old.pieces, pieces].map((row) => (row.length ? family.count(row) : 0));
  if (theirs && (twins?.count(pieces) ?? 0) <= theirs && !loose) return 'other';
  if (mine && (twins?.count(old.pieces) ?? 0) >= mine && !loose) return 'other';
  const edited = [...editedFields].flatMap(([field, value]) => (old.rowEl && encloses(old.rowEl, field) ? value : []));
  const own = old.acted === lastAction.number && twins?.size === family.size;
  const verdict = judgeRecord(
    old.pieces.filter((piece) => !edited.includes(piece)),
    pieces,
    {
      family,
      loose,
      titles,
      deed: own ? lastAction : undefined,
      hasStepped: old.hasStepped,
      ticks: old.el ? ticksBeside.get(old.el) : 0,
      elapsed: (performance.now() - old.readAt) / 1000,
    },
  );
  if (verdict === 'same' && own)
    old.hasStepped ||= changesOf(old.pieces, pieces).some((c) => family.counts(c, old.pieces));
  return verdict;
}

/** @param {Identity} identity @param {boolean} recycled whether its element lives on as something else */
function orphan(identity, recycled) {
  if (identity.el) identityOfElement.delete(identity.el);
  const left = recycled && identity.el ? new WeakRef(identity.el) : undefined;
  Object.assign(identity, { el: null, rowEl: null, rowKept: undefined, recycled, left });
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
    `${thing.role} ${thing instanceof Line ? captionOf(thing) : thing.name} ${thing.href}`;
  const waiting = Map.groupBy(orphans, kind);
  /** One of several that read alike is never followed. @param {Identity | Sighting} thing */
  const isUnique = ({ family, pieces }) => (family?.count(pieces) ?? 1) <= 1;
  for (const [key, arrived] of Map.groupBy(newcomers, ({ line }) => kind(line))) {
    const heirs = arrived.filter(isUnique);
    // One of several twins is followed only by the words that named it.
    const candidates = (waiting.get(key) ?? []).filter(
      (old) => isUnique(old) && (old.pieces.length || !old.family || old.family.size === 1),
    );
    const olds = Map.groupBy(candidates, (old) => old.pieces.join('\n'));
    for (const [text, same] of Map.groupBy(heirs, ({ pieces }) => pieces.join('\n'))) {
      const exact = olds.get(text)?.filter((old, _, all) => old.pass === all[all.length - 1].pass);
      if (exact?.length === 1 && same.length === 1 && !isReopened(exact[0], same[0].line))
        adopt(exact[0], same[0].line);
    }
    const left = heirs.filter(({ line }) => !line.identity);
    const recent = candidates.filter((old) => !old.el && old.family && old.pieces.length && old.pass === pass - 1);
    if (left.length * recent.length > 2500) continue;
    /** @param {Identity} old @param {Sighting} heir */
    const follows = (old, { line, pieces, family }) =>
      old.pieces.length === pieces.length && judge(old, pieces, family) === 'same' && !isOpenedAnew(old, line);
    const fits = left.flatMap((heir) => recent.filter((old) => follows(old, heir)).map((old) => ({ old, heir })));
    for (const { old, heir } of fits) {
      if (fits.filter((fit) => fit.old === old || fit.heir === heir).length === 1) adopt(old, heir.line);
    }
  }
}

/** A field that was away, and is back with other text in it, may be another record's, and so may a menu's item.
 * @param {Identity} old @param {Line} line */
function isReopened(old, line) {
  const refilled = TEXT_ROLES.has(line.role) && old.pass < pass - 1 && line.text !== '' && line.text !== old.value;
  return refilled || isOpenedAnew(old, line);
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
  identity.value = line.text;
  identity.label = line.row;
  identity.pieces = pieces;
  identity.family = family;
  identity.loose = row?.loose ?? true;
  identity.titles = row?.titles ?? NOTHING;
  identity.states = line.states;
  identity.readAt = model.readAt;
  identity.rowEl = row?.el ?? null;
  identity.rowKept = row?.el ? keptOf.get(row.el) : undefined;
  identity.pass = pass;
}

/** Whether an element that had a line is on show without one, so that no walk judges it. @param {Identity} identity */
function lacksLine({ el, pass: lastSeen }) {
  return lastSeen !== 0 && lastSeen !== pass && el !== null && isShown(el);
}

/** Whether its name and its row still stand in the markup. @param {Identity} identity */
function keepsItsWords({ el, role, name, rowEl, loose, pieces }) {
  const plain = (/** @type {string} */ text) => text.toLowerCase().replace(/…$|\s+/g, '');
  const own = el ? [nameOf(el, role), el.textContent ?? ''].map(plain) : [];
  const named = !name || own.some((text) => (name.endsWith('…') ? text.startsWith(plain(name)) : text === plain(name)));
  if (!named || loose || !rowEl) return named;
  const row = plain(`${rowEl.textContent} ${textIn(rowEl).join(' ')}`);
  return pieces.every((piece) => row.includes(plain(steady(piece))));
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
    (line.el && line.identity?.pieces.some((piece) => old.pieces.includes(piece) && old.family?.names(piece)) ? 2 : 0) +
    Number(line.el === old.left?.deref());
  const scored = model.lines
    .filter((line) => line.wantsRef && line.role === old.role)
    .map((line) => ({ line, score: likeness(line) }));
  return scored
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, 3)
    .map(({ line }) => line);
}
