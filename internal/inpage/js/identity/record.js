// Whether a control still stands for the same record after the text around it has changed. In doubt, it does not.
// Nothing here touches the DOM.

/** Controls that use a record up, after which the next may differ by one. This list can only make a ref stale. */
const USES_UP =
  /delet|remov|approv|reject|refund|archiv|resolv|skip|next|done|close|\bpay|lösch|entfern|weiter|supprim|suivant|elimin|borrar|siguiente|exclu|verwijder|slett|usuń|удал|далее|削除|次へ|删除|刪除|삭제|حذف/iu;
const STEP_SIGN = /(^|\s)[+\-−–＋▲▼↑↓]1?($|\s)/;
/** How often a number must have changed beside words that stayed, before it counts as a reading such as a price. */
const PROVEN_TICKS = 2;

/** What the controls of one name looked like together when they were last walked. */
class Family {
  /** @param {string[][]} rows the pieces of text in each one's row */
  constructor(rows) {
    this.rows = rows;
    this.size = rows.length;
    /** @type {Map<unknown, Map<string, number>>} */
    this.tallies = new Map();
  }

  /** How many rows read like this one. @param {string[]} pieces @param {(piece: string) => string} read */
  count(pieces, read = String) {
    const key = (/** @type {string[]} */ row) => row.map((piece) => read(piece)).join('\n');
    if (!this.tallies.has(read)) this.tallies.set(read, tally(this.rows.map(key)));
    return this.tallies.get(read)?.get(key(pieces)) ?? 0;
  }

  /** Whether the other rows show that a number is a count: one has the same, or has the same word for it after another name.
   * @param {Change} change @param {string[]} own the row that it is in */
  counts({ was, is }, own) {
    const others = this.rows.filter((row) => row.join() !== own.join()).flat();
    const [words, label] = [skeleton(was), /\S+ 0$/.exec(skeleton(was))?.[0]];
    if (others.some((piece) => skeleton(piece) === words)) return others.some((piece) => piece === was || piece === is);
    return Boolean(label && others.some((piece) => skeleton(piece).endsWith(` ${label}`)));
  }

  /** Whether one row alone had this text, and it could be a name. @param {string} piece */
  names(piece) {
    if (!this.tallies.has(null)) this.tallies.set(null, tally(this.rows.flatMap((row) => [...new Set(row)])));
    return this.tallies.get(null)?.get(piece) === 1 && /\p{L}|^\P{Sc}?\d{3,}$/u.test(piece);
  }
}

/**
 * @typedef {object} Circumstances
 * @property {Family} family as it was
 * @property {boolean} [loose] the text is no row, only what stands near a lone control
 * @property {string[]} [titles] the pieces that are headings, whose numbers always name something
 * @property {Deed} [deed] the caller's last action, if it was aimed at this row
 * @property {boolean} [hasStepped] an earlier action has stepped a count in this row
 * @property {number} [ticks] how many times in a row only its numbers have changed
 * @property {number} [elapsed] seconds since it was read
 */
/**
 * @typedef {object} Deed
 * @property {string} name of the control
 * @property {boolean} [edits] it has set a value
 * @property {boolean} [steps] the control is a toggle, or one of the two buttons around a number
 */
/** @typedef {{was: string, is: string | undefined}} Change */

/** The pieces that no longer stand in their order, each with the newcomer in its place. New neighbours are no change.
 * @param {string[]} before @param {string[]} now @returns {Change[]} */
function changesOf(before, now) {
  const changes = [];
  let next = 0;
  for (const was of before) {
    let at = now.indexOf(was, next);
    if (at < 0) {
      const isNew = (/** @type {string} */ piece, /** @type {number} */ i) => i >= next && !before.includes(piece);
      at = now.findIndex((piece, i) => i >= next && skeleton(piece) === skeleton(was));
      changes.push({ was, is: at < 0 ? now.find(isNew) : now[at] });
    }
    next = Math.max(next, at + 1);
  }
  return changes;
}

/** @param {Change} change */
function isRecount({ was, is }) {
  return is !== undefined && skeleton(was) === skeleton(is);
}

/** The numbers that differ, as they were, with any sign of a currency or share. @param {Change} change */
function movedNumbers({ was, is = '' }) {
  const number = /(\p{Sc}\s?)?\p{Nd}+([.,:]\p{Nd}+)*(\s?[\p{Sc}%°](?!\s?\p{Nd}))?/gu;
  const now = is.match(number) ?? [];
  return [...was.matchAll(number)].filter((old, i) => old[0] !== now[i]);
}

/** Those of them that are not written as an amount, a share or a time of day. @param {Change} change */
function movedCounts(change) {
  return movedNumbers(change).filter(([number]) => !/\P{Nd}/u.test(number));
}

/** Whether a number that differs follows a word or a #, as a record's does. @param {Change} change */
function isRenumbered(change) {
  return movedCounts(change).some(({ index }) => /(\p{L}[ -]?|#|№ ?)$/u.test(change.was.slice(0, index)));
}

/** Whether a number has moved by one and is written as counts are, not as "Order 1041" is.
 * @param {Change} change @param {boolean} named whether twins showed that the words before it name the row
 * @param {boolean} [counts] whether they showed that it is no record's number */
function isStep({ was, is = '' }, named, counts) {
  const now = is.match(/\d+/g) ?? [];
  return [...was.matchAll(/\d+/g)].some(({ 0: digits, index }, i) => {
    if (Math.abs(Number(digits) - Number(now[i])) !== 1) return false;
    const [before, after] = [was.slice(0, index), was.slice(index + digits.length)];
    const small = Number(digits) < 20;
    if (/(#|\p{L}-)$/u.test(before)) return false;
    if (/[:×(]\s?$/.test(before)) return small || named;
    return (/^ \p{Ll}/u.test(after) && (!before || named)) || (small && (counts || (named && !before)));
  });
}

/** @param {string[]} before @param {string[]} now @param {Circumstances} circumstances
 * @returns {'same' | 'ticked' | 'doubtful' | 'other'} a doubtful ref is stale, but its numbers may prove to be ticking */
function judgeRecord(before, now, { family, loose, titles = [], deed, hasStepped, ticks = 0, elapsed = 0 }) {
  let changes = changesOf(before, now);
  if (!changes.length) return 'same';
  // Beside a lone control, a hint or an error comes and goes.
  if (loose && now.every((piece) => before.includes(piece)) && now.length < before.length) return 'same';
  if (changes.some(({ is }) => is === undefined)) return 'other';
  // The next record may be just as old.
  const anchored = before.some(
    (piece) => family.names(piece) && steady(piece) && !changes.some(({ was }) => was === piece),
  );
  const counted = (/** @type {Change} */ change) => isRecount(change) && !titles.includes(change.was);

  if (deed && (anchored || family.count(before, skeleton) === 1)) {
    const counts = changes.filter(counted).flatMap(movedCounts).length;
    const steps = (/** @type {Change} */ change) =>
      isStep(change, family.size > 1 && change.was !== before[0], hasStepped || family.counts(change, before));
    const stepped =
      !USES_UP.test(deed.name) &&
      counts <= 1 &&
      (deed.steps || STEP_SIGN.test(deed.name) || changes.some((change) => counted(change) && steps(change)));
    const edited = (/** @type {Change} */ change) => deed.edits && (anchored || loose) && !isRenumbered(change);
    changes = changes.filter((change) => !(counted(change) && (stepped || edited(change))));
  }
  if (changes.length && (anchored || family.count(before, steady) === 1))
    changes = changes.filter(({ was, is = '' }) => !passedByClock(was, is, elapsed));
  if (!changes.length) return 'same';

  const alone = family.size === 1;
  const reading = (/** @type {Change} */ change) => counted(change) && (alone ? !movedCounts(change).length : anchored);
  if (deed || !changes.every(reading)) return 'other';
  return ticks >= PROVEN_TICKS ? 'ticked' : 'doubtful';
}

/**
 * @typedef {object} Renaming
 * @property {(name: string) => boolean} taken whether another control had this name
 * @property {boolean} numbered whether another had the same words around other numbers
 * @property {boolean} [field] it takes text, and its label may gain or lose an error
 * @property {boolean} [appended] its label has a part of its own for that
 * @property {boolean} [pressed] the caller's last action was aimed at it
 * @property {boolean} [flipped] its state has changed with its name
 * @property {boolean} [anchored] its row names its record, and has stayed
 * @property {boolean} [listed] it is one of a list's items
 * @property {number} [elapsed]
 */

/** Whether a control with another name is the same control. @param {string} was @param {string} is @param {Renaming} how */
function isRenamed(was, is, { taken, numbered, field, appended, pressed, flipped, anchored, listed, elapsed = 0 }) {
  if (pressed && (anchored || (field && !is))) return true; // some fields drop their placeholder once they are typed in
  if (taken(is)) return false;
  if (isRecount({ was, is })) {
    const badge = /\(\d\d?\)$/.test(was) && !USES_UP.test(was) && !isRenumbered({ was, is });
    const stepped = pressed && !USES_UP.test(was) && (flipped || isStep({ was, is }, false));
    return (!numbered && Boolean(badge || stepped)) || (!numbered && passedByClock(was, is, elapsed));
  }
  const [short, long] = [was, is].sort((a, b) => a.length - b.length);
  const note = appended ? /^[^\p{L}\p{N}]\D*$/u : /^(\s*[^\p{L}\p{N}\s]|\s+\p{Lu})\D*$/u;
  if (field && long.startsWith(short) && note.test(long.slice(short.length))) return true;
  if (pressed && (flipped || (!listed && !sharesWords(was, is)))) return true;
  return passedByClock(was, is, elapsed);
}

/** "Delete Alder" and "Delete Birch" do one thing to two records; "Play" and "Pause" are one switch.
 * @param {string} was @param {string} is */
function sharesWords(was, is) {
  const wordsIn = (/** @type {string} */ text) =>
    [...new Intl.Segmenter(undefined, { granularity: 'word' }).segment(text.toLowerCase())].flatMap((part) =>
      part.isWordLike ? part.segment : [],
    );
  const [a, b] = [wordsIn(was), wordsIn(is)];
  return a.length > 1 && b.length > 1 && a.some((word) => b.includes(word));
}
