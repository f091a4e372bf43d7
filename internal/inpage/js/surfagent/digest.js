// A page's text in the HTTP API's shapes: sections, the screen, and records.

const PAGE_FURNITURE = /^(navigation|banner|contentinfo)$/;

/** The text that a person sees in an element. It needs a walk first.
 * @param {Element} el @param {(line: Line) => boolean} leaveOut */
function seenText(el, leaveOut = () => false) {
  /** @param {Line} line @returns {string} */
  const words = (line) => {
    if (line.role === 'text') return line.text;
    if (line.role === 'break') return '\n';
    return line.el !== el && leaveOut(line) ? '' : line.children.map(words).join('');
  };
  const rope = walkElement(el, keptOf.get(el)?.context ?? 0, newWalk({ prose: true }));
  const text = fold(rope, false, true).map(words).join('');
  return (el.localName === 'pre' ? text : text.replace(/\s*\n\s*/g, '\n').replace(/ {2,}/g, ' ')).trim();
}

function digest() {
  refresh(true);
  const all = elementsUnder(document);
  const shown = (/** @type {string} */ css) => all.filter((el) => el.matches(css) && isShown(el));
  const root = shown('main,article,[role=main]')[0] ?? document.body ?? document.documentElement;
  /** @type {object[]} */
  const sections = [];
  const truncated = new Set();
  const isOwnSection = (/** @type {Line} */ line) =>
    /^(list|table|heading)$/.test(line.role) || line.states[0] === 'block';
  /** @param {Element} el @param {boolean} told whether a section already has the paragraphs in here */
  const gather = (el, told) => {
    const [tag, role] = [el.localName, roleOf(el)];
    if (sections.length > 100 || (el !== root && PAGE_FURNITURE.test(role)) || !isShown(el)) return;
    const holder = /^(li|dd|blockquote)$/.test(tag);
    if (el instanceof HTMLTableElement && !isLayoutTable(el)) {
      const rows = [...el.rows].filter(isShown);
      if (rows.length > 50) truncated.add('rows');
      const cells = rows.slice(0, 50).map((row) => [...row.cells].filter((cell) => cell.checkVisibility()));
      sections.push({ type: 'table', rows: cells.map((row) => row.map((cell) => tidy(seenText(cell)))) });
    } else if (/^(h[1-6]|pre)$/.test(tag)) {
      const text = seenText(el);
      const heading = { type: 'heading', level: Number(tag[1]), text: clip(tidy(text), 200) };
      if (text) sections.push(tag === 'pre' ? { type: 'code', text: clip(text, 1000) } : heading);
    } else {
      const text = tag === 'li' || ((holder || tag === 'p') && !told) ? tidy(seenText(el, isOwnSection)) : '';
      if (text) sections.push({ type: tag, text: clip(text, 500) });
      for (const child of childrenOf(el)) if (child instanceof Element) gather(child, told || holder);
    }
  };
  gather(root, false);
  const plain = seenText(root, (line) => PAGE_FURNITURE.test(line.role));
  if (sections.length > 100) truncated.add('sections');
  if (plain.length > 4000) truncated.add('plainText');
  const notices = shown('[role=alert],[role=status],[class*=toast i],[class*=notification i],[class*=alert i]');
  const [result] = shown('[class*=result i],[class*=output i],[data-testid*=result i],.cm-content');
  return {
    digest: {
      title: document.title,
      url: location.href,
      sections: sections.slice(0, 100),
      notifications: [...new Set(notices.map((el) => clip(tidy(seenText(el)), 200)))].filter(Boolean),
      resultText: (result && clip(seenText(result), 2000)) || null,
      plainText: clip(plain, 4000),
      truncated: truncated.size ? [...truncated] : undefined,
    },
    suspects: model.suspects.length,
  };
}

/** The text in the viewport, one block a line. */
function screenText() {
  refresh(false);
  const isOnScreen = onScreenTest();
  let text = '';
  let last = null;
  for (const line of model.lines) {
    if (text.length > 1500) break;
    if (!spoken(line) || !isOnScreen(line)) continue;
    const block = climb(anchorOf(line), (el) => !/^inline|contents/.test(getComputedStyle(el).display));
    text = (block === last ? text : `${text.trimEnd()}\n`) + spoken(line);
    last = block;
  }
  return { text: clip(text, 1500), height: document.scrollingElement?.clientHeight ?? innerHeight };
}

/** Reads the fields of each match, unless the steps lead on into a frame.
 * @param {{id?: number, steps: Step[], fields: Step[][], every: boolean}} request */
function records({ id, steps, fields, every }) {
  try {
    const { found, rest } = query(steps, (id && elementOf(id)) || document);
    if (rest) return { frame: frameIds.get(found[0]), rest };
    /** @param {Element} scope @param {Step[]} field */
    const read = (scope, field) => {
      const inner = query(field, scope);
      return inner.found.length && !inner.rest ? extractedValue(inner.found[0], undefined) : null;
    };
    return { values: found.slice(0, every ? undefined : 1).map((scope) => fields.map((field) => read(scope, field))) };
  } catch (error) {
    if (error instanceof DOMException) return { invalid: error.message.replace(/^.*?': /, '') };
    throw error;
  }
}
