// Rows: the text around a control that tells it from others of the same name.

const ROW_SELECTOR = 'tr,li,article,dialog,[role=row],[role=listitem],[role=option],[role=article],[role$=dialog]';
const MAX_PIECES = 24;

/**
 * @typedef {object} Row
 * @property {Element | null} el
 * @property {string[]} pieces its runs of text, in order
 * @property {boolean} loose not a record at all, only whatever stands near a lone control
 * @property {string[]} [titles] the headings among the pieces of a loose one
 */

/** What floats in, announces or offers choices is never a record's name. */
const NEIGHBOUR_ROLES = wordSet('toolbar tooltip menu listbox status alert log timer progressbar');
const LANDMARKS = 'header,nav,footer,aside,dialog,[role=banner],[role=navigation],[role=contentinfo],[role$=dialog]';

/** @typedef {{pieces: string[], values: string[]}} Words a box's text and link names, and what its fields hold */

/** @type {WeakMap<Kept, Words>} */
const knownWords = new WeakMap();

/** @param {Element} el @returns {Words} */
function wordsAround(el) {
  const rope = keptOf.get(el)?.rope;
  if (rope === undefined) return { pieces: NOTHING, values: NOTHING };
  return whileKept(knownWords, el, () => gatherWords(fold(rope, false, false)));
}

/** A box's text; failing that, what its fields hold. @param {Element} el */
function piecesOf(el) {
  const { pieces, values } = wordsAround(el);
  return pieces.length ? pieces : values;
}

/** @param {Element} el */
function textIn(el) {
  const { pieces, values } = wordsAround(el);
  return [...pieces, ...values];
}

/** @param {Line[]} lines */
function piecesIn(lines) {
  const { pieces, values } = gatherWords(lines);
  return pieces.length ? pieces : values;
}

/** @param {Line[]} lines @returns {Words} */
function gatherWords(lines) {
  /** @type {Words} */
  const { pieces, values } = { pieces: [], values: [] };
  /** @param {Line[]} level */
  const gather = (level) => {
    for (const line of level) {
      if (pieces.length >= MAX_PIECES) return;
      if (NEIGHBOUR_ROLES.has(line.role) && lines.length + level.length > 2) continue;
      if (!line.control) {
        if (line.name || line.text) pieces.push(shorten(line.name || line.text, 200));
      } else if (TEXT_ROLES.has(line.role)) {
        if (line.text && values.length < MAX_PIECES) values.push(shorten(line.text, 200));
      } else if (line.name && line.role !== 'button' && !line.children.length && !isScripted(line)) {
        pieces.push(shorten(line.name, 200));
      }
      if (line.role !== 'textbox') gather(line.children); // an editor's text is its value
    }
  };
  gather(lines);
  return { pieces, values };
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
  // Where every row has the same labels, only what its fields hold can name it.
  const counts = tally(rows.flatMap(({ pieces }) => [...new Set(pieces)]));
  for (const row of rows) {
    const unnamed = row.pieces.length && row.pieces.every((piece) => counts.get(piece) === rows.length);
    if (unnamed && !shared.has(row.el)) row.pieces = textIn(row.el);
  }
  // Twins in unlike parts of the page, such as a header and a footer, are no records: each goes by what is near it.
  const build = (/** @type {Element} */ el) =>
    `${el.localName}.${el.classList[0]} ${el.getElementsByTagName('button').length}`;
  const builds = tally(rows.map(({ el }) => build(el)));
  return rows.map((row, index) => {
    if (builds.get(build(row.el)) !== 1 || row.el.matches(ROW_SELECTOR)) return row;
    const near = rowOfSingle(twins[index]);
    const titled = near.el !== row.el && near.el?.querySelector('h1,h2,h3,h4,h5,h6,[role=heading]');
    return piecesOf(row.el).length < 8 && !(titled && encloses(row.el, near.el)) ? row : near;
  });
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

/** A cell is clicked for its row's sake, so it goes with the first words there. @param {Line} line @returns {Row} */
function rowOfCell(line) {
  const el = line.el?.parentElement ?? null;
  return { el, pieces: el ? piecesOf(el).slice(0, 1) : NOTHING, loose: false };
}

/** What could name the thing that a lone control acts on: the heading over it, and the words that lead up to it
 * or stand beside it. Text between a form's fields is hints and errors.
 * @param {Line} line @param {Row} near @param {Line[]} lines @param {Line[]} headings @returns {Row} */
function surroundingsOf(line, near, lines, headings) {
  const el = /** @type {Element} */ (line.el);
  const part = el.closest(LANDMARKS);
  const box = part && !encloses(part, near.el) ? part : near.el;
  const inside = (/** @type {Line | undefined} */ other) => other && box && encloses(box, anchorOf(other));
  /** @param {Line} other */
  const isWords = (other) => {
    const own = anchorOf(other);
    const said = other.role === 'text' || CELL_ROLES.has(other.role);
    if (!said || !own) return false;
    // A dialog that is announced as a whole still says what it is about.
    const aside = own.closest(`${LIVE_SELECTOR},[role=toolbar],[role=tooltip],${DIALOG_SELECTOR}`);
    return (!aside || aside.matches(DIALOG_SELECTOR)) && !isNotice(own);
  };
  /** @type {Line[]} */
  let found = [];
  for (let i = line.index - 1; i >= line.index - 12 && inside(lines[i]) && lines[i].role !== 'heading'; i--) {
    if (TEXT_ROLES.has(lines[i].role)) found = [];
    else if (isWords(lines[i])) found.unshift(lines[i]);
  }
  const next = lines[line.index + 1];
  if (!found.length && next?.source && inside(next) && isWords(next) && line.box) {
    const { top, bottom } = textBox(next.source);
    if (top < line.box.bottom && bottom > line.box.top) found.push(next);
  }
  const { title, section } = titleOver(line, part, headings);
  const below = title
    ? undefined
    : lines.slice(line.index, line.index + 6).find((l) => l.role === 'heading' && inside(l));
  const titles = [title?.name ?? below?.name ?? []].flat();
  const words = found.map((other) => shorten(stillWords(other), 200));
  return { el: section && encloses(section, box) ? section : box, pieces: [...titles, ...words], titles, loose: true };
}

/** A line's words, with a counter or a feed that runs by itself held still. @param {Line} line */
function stillWords(line) {
  const [text, el] = [line.name || line.text, climb(anchorOf(line), (box) => !INLINE_TAGS.has(box.localName))];
  if (el?.localName === 'li' && isRunning(el.parentElement)) return 'a feed';
  const counter = el && !holdsAtLeast(el, 6) && [...el.children, el].find(isRunning);
  const own = counter ? tidy(counter.textContent ?? '') : '';
  return skeleton(own).match(/0/g)?.length === 1 && text.endsWith(own)
    ? text.slice(0, -own.length) + skeleton(own)
    : text;
}

/** The last heading before a control that heads a box around it. @param {Line} line
 * @param {Element | null} part the landmark that it is in @param {Line[]} headings */
function titleOver(line, part, headings) {
  let [low, high] = [0, headings.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (headings[middle].index < line.index) low = middle + 1;
    else high = middle;
  }
  for (const title of headings.slice(Math.max(0, low - 6), low).reverse()) {
    const parent = title.el?.parentElement;
    // A heading often has a header of its own around it, which no box of the same kind follows.
    const wrapped =
      parent &&
      !parent.previousElementSibling &&
      parent.className + parent.localName !==
        `${parent.nextElementSibling?.className}${parent.nextElementSibling?.localName}`;
    const section = [parent, wrapped ? parent.parentElement : null].find((box) => box && encloses(box, line.el));
    if (section && (!part || part.contains(title.el))) return { title, section };
  }
  return {};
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
    if (!chosen.length && !captionOf(twin) && twin.role === 'combobox' && !isField(/** @type {Element} */ (twin.el)))
      chosen.push(twin.text);
    twin.row = chosen.map((piece) => shorten(piece, chosen.length > 1 ? 36 : 56)).join(' · ');
  });
}
