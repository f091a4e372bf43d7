// Whether a control still stands for the same record after its text has changed.

const TIME_UNIT = String.raw`(?:\d+|an?|a few)\s*\p{L}+\.?`;
const PASSING_TIME = new RegExp(
  String.raw`(?:${TIME_UNIT},?\s*){1,2} (?:ago|left|remaining|geleden|sedan|siden|fa|temu|назад)\b|\b(?:vor|il y a|hace|há|in) \d+\s*(?:s|sec|sek|seg|m|min|h|hour|heure|hora|st|d|day|tag|jour|día)\p{L}*|just now|\d+\s*\p{sc=Han}{1,2}前|\d+:\d\d:\d\d`,
  'giu',
);
const COUNT_WORD =
  /(quantity|qty|count|total|amount|items?:|likes?|votes?|score|stock|page|of|showing|[x×:($€£¥])\s*$/i;
const RECORD_WORD =
  /#|\p{L}-\d|\b(order|invoice|ticket|case|request|id|no|delete|remove|approve|reject|refund|archive|pay)\b/iu;
const STEPPER =
  /^[+\-−–▲▼]|\b(more|less|fewer|increase|decrease|increment|decrement|add|plus|minus|like|upvote|vote)\b/i;

/** The text without the parts that change by the clock. @param {string} text */
function steady(text) {
  return /\d|now|ago/i.test(text) ? tidy(text.replace(PASSING_TIME, '')) : text;
}

/** @param {string} text */
function skeleton(text) {
  return text.replace(/\d+(?:[.,:]\d+)*/g, '0').replace(/(0 \p{L}+)s\b/gu, '$1');
}

/** The numbers that name something, as in "Order 1041" or "#7", and do not count or price it. @param {string} text */
function serialsOf(text) {
  const serials = [...text.matchAll(/\d+(?:[.,]\d+)*/g)].filter(({ 0: digits, index }) => {
    const before = text.slice(0, index);
    if (/(#|\p{L}-|\bno\. ?)$/iu.test(before)) return true;
    const measured = /^\s?([%€$£–-]|\p{Ll})/u.test(text.slice(index + digits.length, index + digits.length + 2));
    return /^\d{3,}$/.test(digits) && !COUNT_WORD.test(before) && !/\d[–-]$/.test(before) && !(measured && !before);
  });
  return serials.join(' ');
}

/** What the controls of one name looked like together when they were last walked. */
class Family {
  /** @param {string[][]} rows */
  constructor(rows) {
    this.rows = rows;
    this.size = rows.length;
    /** @type {Set<string> | undefined} */
    this.keys = undefined;
    /** @type {Map<string, number> | undefined} */
    this.shapes = undefined;
  }

  /** @param {string[]} pieces */
  had(pieces) {
    this.keys ??= new Set(this.rows.map((row) => row.join('\n')));
    return this.keys.has(pieces.join('\n'));
  }

  /** Whether one row alone had this text, whatever its numbers. @param {string} piece */
  knowsByWords(piece) {
    this.shapes ??= tally(this.rows.flatMap((row) => [...new Set(row.map(skeleton))]));
    return this.size > 1 && this.shapes.get(skeleton(piece)) === 1;
  }
}

/** @param {Identity} old @param {string[]} pieces the row's steady text now
 * @param {boolean} own whether the last action was aimed at this row, which may then have changed it */
function sameRow(old, pieces, own) {
  if (old.pieces.length === pieces.length && old.pieces.every((piece, index) => piece === pieces[index])) return true;
  const before = old.pieces.slice(0, 8);
  const lost = before.filter((piece) => !pieces.includes(piece));
  const successor = (/** @type {string} */ piece) =>
    pieces.find((p) => skeleton(p) === skeleton(piece) && !before.includes(p));
  // Beside a lone control, its own click may count a number up; only one that uses a record up is suspect.
  const counter = (/** @type {string} */ piece) => own && old.loose && !RECORD_WORD.test(`${piece} ${lastAction.name}`);
  if (lost.some((piece) => serialsOf(piece) !== serialsOf(successor(piece) ?? piece) && !counter(piece))) return false;
  if (old.loose) return true;
  if (old.family?.had(pieces)) return false; // another row has moved here
  if (own && lastAction.edits) return true;
  if (before.some((piece) => serialsOf(piece) && pieces.includes(piece) && old.isTelling(piece))) return true;

  const stepped = own && STEPPER.test(lastAction.name);
  let [kept, gone] = [0, 0];
  for (const piece of before) {
    const counts =
      stepped ||
      !/\p{L}{4}/u.test(piece) ||
      COUNT_WORD.test(piece.replace(/\d.*/, '')) ||
      old.family?.knowsByWords(piece);
    const stays = pieces.includes(piece) || (successor(piece) !== undefined && counts);
    if (!stays) gone += piece.length;
    else if (old.isTelling(piece)) kept += piece.replace(/[^\p{L}]/gu, '').length;
  }
  if (!lost.length) return before.length > 0 || old.family?.size === 1;
  return gone ? own && kept >= gone : kept > 0 || stepped;
}

/** @param {Identity} old @param {Line} line @param {boolean} own @param {() => Set<string>} formerNames */
function sameName(old, line, own, formerNames) {
  const [was, is] = [steady(old.name), steady(captionOf(line))];
  if (was === is) return true;
  if (serialsOf(was) && serialsOf(is) && serialsOf(was) !== serialsOf(is)) return false;
  const anchored = !old.loose && old.pieces.length > 0;
  if (formerNames().has(`${line.role} ${is}`) && !(own && anchored)) return false; // another's name has moved here
  const shape = skeleton(was);
  const numbered = () =>
    [...formerNames()].some((key) => key !== `${old.role} ${was}` && skeleton(key) === `${old.role} ${shape}`);
  if (shape === skeleton(is)) return !numbered() || (own && anchored);
  if (TEXT_ROLES.has(line.role) && (is.includes(was) || was.includes(is))) return true; // a label gained or lost an error
  return own && (old.el === lastAction.el || anchored) && !(sharesLead(was, is) && !anchored);
}

/** "Delete Alder" and "Delete Birch" do one thing to two records; "Play" and "Pause" are one switch.
 * @param {string} was @param {string} is */
function sharesLead(was, is) {
  const [a, b] = [was.split(' '), is.split(' ')];
  return (
    a.length > 1 && b.length > 1 && a[0] === b[0] && /^(delete|remove|edit|open|view|select|archive|buy)$/i.test(a[0])
  );
}
