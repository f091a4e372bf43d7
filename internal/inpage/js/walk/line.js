// The model of a page: a tree of lines, built from ropes that each element keeps until it changes.

/** @type {never[]} */
const NOTHING = [];

/** One line of a snapshot. */
class Line {
  /** @param {string} role @param {Element | null} el */
  constructor(role, el) {
    this.role = role;
    this.el = el;
    this.name = '';
    /** A control's value, or the words of a text line. */
    this.text = '';
    /** @type {string[]} */
    this.states = NOTHING;
    this.hint = '';
    this.href = '';
    /** @type {Line[]} */
    this.children = NOTHING;
    this.control = false;
    this.wantsRef = false;
    this.inert = false;
    this.depth = 0;
    /** Its place among all the lines. */
    this.index = 0;
    /** Its place among those of the last snapshot. */
    this.sentAt = 0;
    /** Where a text line starts. @type {Text | null} */
    this.source = null;
    /** What a person sees of a control or a frame. @type {Element | null} */
    this.face = null;
    /** @type {Identity | null} */
    this.identity = null;
    /** What tells this control from others of the same name. */
    this.row = '';
  }

  get box() {
    return this.face && boxOf(this.face);
  }
}

/**
 * What an element puts into the nearest line above it. null ends a run of text.
 * @typedef {Text | Line | string | null | RopeList} Rope
 */
/** @typedef {Array<Rope>} RopeList */

/** Joins a rope's runs of text into text lines.
 * @param {Rope} rope @param {boolean} preformatted @param {boolean} prose keep the spaces and breaks between runs */
function fold(rope, preformatted, prose) {
  /** @type {Line[]} */
  const lines = [];
  let run = '';
  /** @type {Text | null} */
  let source = null;
  const endRun = () => {
    if (run && (source || prose)) {
      const line = new Line('text', null);
      line.source = source;
      if (prose) line.text = preformatted ? run : collapse(run);
      else
        line.text = preformatted
          ? run
              .replace(/[ \t]+/g, ' ')
              .replace(/ ?\n\s*/g, '\n')
              .trim()
          : tidy(run);
      if (!prose) line.text = withoutGlyphs(line.text).trim();
      lines.push(line);
    }
    run = '';
    source = null;
  };
  /** @param {Rope} item */
  const add = (item) => {
    if (Array.isArray(item)) {
      for (const inner of item) add(inner);
    } else if (typeof item === 'string') {
      run += item;
    } else if (item === null || item instanceof Line) {
      endRun();
      if (item) lines.push(item);
      else if (prose && lines.at(-1)?.role !== 'break') lines.push(new Line('break', null));
    } else {
      const { data } = item;
      run += data;
      if (!source && /[^\s\u200b\p{Co}]/u.test(data)) source = item;
    }
  };
  add(rope);
  endRun();
  return lines;
}

/** The lines and all below them in document order, each with its depth set.
 * @param {Line[]} lines @param {Line[]} flat */
function flatten(lines, flat = [], depth = 0) {
  for (const line of lines) {
    line.depth = depth;
    line.index = flat.push(line) - 1;
    if (line.children.length) flatten(line.children, flat, depth + 1);
  }
  return flat;
}

/** @param {Line[]} lines @returns {boolean} */
function holdsControl(lines) {
  return lines.some((line) => line.control || line.role === 'iframe' || holdsControl(line.children));
}

/** The first words of some lines. @param {Line[]} lines @param {number} limit @returns {string} */
function wordsOf(lines, limit) {
  let words = '';
  for (const line of lines) {
    if (words.length > limit) break;
    words += ` ${line.name || line.text || wordsOf(line.children, limit - words.length)}`;
  }
  return tidy(words);
}

/** What to call a line: its name, or the words of a link or button that the rules leave nameless. @param {Line} line */
function captionOf(line) {
  return line.name || (line.role === 'link' || (line.role === 'button' && !line.hint) ? line.text : '');
}

/** @param {Line} line */
function anchorOf(line) {
  return line.el ?? (line.source && parentOf(line.source));
}
