// Rows: the text around a control that tells it from others of the same name.

const ROW_SELECTOR = 'tr,li,article,dialog,[role=row],[role=listitem],[role=option],[role=article],[role$=dialog]';
const MAX_PIECES = 24;

/**
 * @typedef {object} Row
 * @property {Element | null} el
 * @property {string[]} pieces its runs of text, in order
 * @property {boolean} loose not a record at all, only whatever stands near a lone control
 */

/** @type {WeakMap<Kept, string[]>} */
const knownPieces = new WeakMap();

/** @param {Element} el */
function piecesOf(el) {
  const rope = keptOf.get(el)?.rope;
  return rope === undefined ? NOTHING : whileKept(knownPieces, el, () => piecesIn(fold(rope, false, false)));
}

/** Text and link names; failing those, what the row's fields hold. @param {Line[]} lines */
function piecesIn(lines) {
  /** @type {string[]} */
  const pieces = [];
  /** @type {string[]} */
  const values = [];
  /** @param {Line[]} level */
  const gather = (level) => {
    for (const line of level) {
      if (pieces.length >= MAX_PIECES) return;
      if (!line.control) {
        if (line.name || line.text) pieces.push(line.name || line.text);
      } else if (TEXT_ROLES.has(line.role)) {
        if (line.text && values.length < MAX_PIECES) values.push(line.text);
      } else if (line.name && line.role !== 'button' && !line.children.length && !isScripted(line)) {
        pieces.push(line.name);
      }
      gather(line.children);
    }
  };
  gather(lines);
  return (pieces.length ? pieces : values).map((piece) => shorten(piece, 200));
}

/** Whether a link's address says nothing about what it does. @param {Line} line */
function isScripted(line) {
  return line.role === 'link' && /^(#[^\d/]{0,8}$|javascript:|$)/.test(line.href);
}

/** For each twin, the widest box that holds no other twin, or the list item or table row within that.
 * @param {Line[]} twins @returns {Row[]} */
function rowsOfTwins(twins) {
  /** @type {Set<Element>} */
  const reached = new Set();
  /** @type {Set<Element>} */
  const shared = new Set();
  for (const { el } of twins) {
    const meeting = climb(el, (box) => reached.has(box) || !reached.add(box));
    climb(meeting, (box) => shared.has(box) || !shared.add(box));
  }
  /** @type {Map<Element, Map<Line, string[]>>} */
  const flatRows = new Map();
  const rows = twins.map((twin) => {
    let el = /** @type {Element} */ (twin.el);
    const others = () => piecesOf(el).filter((piece) => piece !== twin.name);
    let up = parentOf(el);
    for (; up && !shared.has(up); up = parentOf(up)) {
      el = up;
      if (el.matches(ROW_SELECTOR) && others().length) break;
    }
    const pieces = el === twin.el ? NOTHING : others();
    if (pieces.length || !up) return { el, pieces, loose: false };
    if (!flatRows.has(up)) flatRows.set(up, splitBetween(up, new Set(twins)));
    return { el: up, pieces: flatRows.get(up)?.get(twin) ?? NOTHING, loose: false };
  });
  // Twins in unlike parts of the page, such as a header and a footer, are no records: each goes by what is near it.
  const build = (/** @type {Element} */ el) => `${el.localName}.${el.classList[0]}`;
  const builds = tally(rows.map(({ el }) => build(el)));
  const isRecord = (/** @type {Element} */ el) =>
    builds.get(build(el)) !== 1 || el.matches(ROW_SELECTOR) || piecesOf(el).length < 8;
  return rows.map((row, index) => (isRecord(row.el) ? row : rowOfSingle(twins[index])));
}

/** Rows with no box of their own, as in a CSS grid: the text between one twin and the next.
 * @param {Element} container @param {Set<Line>} twins */
function splitBetween(container, twins) {
  /** @type {Line[]} */
  const found = [];
  /** @type {Line[][]} */
  const gaps = [[]];
  /** @param {Line[]} lines */
  const scan = (lines) => {
    for (const line of lines) {
      if (twins.has(line)) {
        found.push(line);
        gaps.push([]);
      } else if (holdsControl(line.children)) scan(line.children);
      else gaps[gaps.length - 1].push(line);
    }
  };
  scan(fold(keptOf.get(container)?.rope ?? '', false, false));
  const texts = gaps.map((gap) => piecesIn(gap.slice(-6)));
  const textFollows = texts[texts.length - 1].length > 0 && (!texts[0].length || CHECKABLE_ROLES.has(found[0]?.role));
  return new Map(found.map((line, index) => [line, texts[index + (textFollows ? 1 : 0)]]));
}

/** @param {Line} line @returns {Row} */
function rowOfSingle(line) {
  const others = (/** @type {Element} */ el) => piecesOf(el).filter((piece) => piece !== line.name);
  const near = climb(line.el && parentOf(line.el), (el) => others(el).length > 0);
  let steps = 0;
  const record = climb(near, (el) => el.matches(ROW_SELECTOR) || ++steps > 3);
  const strict =
    record?.matches(ROW_SELECTOR) && !record.matches('dialog,[role$=dialog]') && piecesOf(record).length < 12;
  const el = strict ? record : near;
  return { el, pieces: el ? others(el) : NOTHING, loose: !strict };
}

/** Gives each twin the words that set its row apart. @param {Line[]} twins @param {Row[]} rows */
function labelTwins(twins, rows) {
  const counts = tally(rows.flatMap((row) => [...new Set(row.pieces)]));
  twins.forEach((twin, index) => {
    const telling = rows[index].pieces.filter(
      (piece) => piece !== twin.text && counts.get(piece) !== twins.length && /[\p{L}\p{N}]/u.test(piece),
    );
    const unique = telling.findIndex((piece) => counts.get(piece) === 1 && /\p{L}|\d{3}/u.test(piece));
    // A row that its first words already name gains only from something short, such as a price.
    const extra =
      unique === 0 ? telling.slice(1, 4).filter((piece) => piece.length <= 16) : telling.slice(Math.max(unique, 1));
    const chosen = [...telling.slice(0, 1), ...extra.slice(0, 1)];
    twin.row = chosen.map((piece) => shorten(piece, chosen.length > 1 ? 36 : 56)).join(' · ');
  });
}

/** @param {string[]} items */
function tally(items) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}
