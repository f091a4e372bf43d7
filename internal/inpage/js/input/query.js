// Evaluates the steps that internal/selector parses.

/**
 * @typedef {object} Compound
 * @property {string} css
 * @property {string} [combinator] how it relates to the compound before it
 * @property {string[]} [hasText]
 * @property {boolean} [visible]
 */
/**
 * @typedef {object} Step
 * @property {'css' | 'text' | 'xpath' | 'nth' | 'role' | 'label' | 'attribute'} kind
 * @property {string} [source] the CSS or XPath as written, a role, or an attribute's name
 * @property {Compound[][]} [chains]
 * @property {string} [text]
 * @property {boolean} [exact]
 * @property {string} [row]
 * @property {number} [index]
 */

/** @param {string} text @param {Step} step */
function textMatches(text, { text: wanted = '', exact, kind }) {
  const normal = (/** @type {string} */ words) => words.replace(/\s+/g, ' ').trim();
  if (exact && wanted.length > 1 && wanted.endsWith('…') && kind === 'role') {
    return normal(text).startsWith(normal(wanted.slice(0, -1)));
  }
  return exact ? normal(text) === normal(wanted) : normal(text).toLowerCase().includes(normal(wanted).toLowerCase());
}

/** Text for matching, whether drawn or not. @param {Element} el @param {Map<Element, string>} known @returns {string} */
function matchableText(el, known) {
  let text = known.get(el);
  if (text === undefined) {
    if (el instanceof HTMLInputElement) text = /^(button|submit|reset)$/.test(el.type) ? el.value : '';
    else if (UNDRAWN.has(el.localName)) text = '';
    else
      text = childrenOf(el)
        .map((child) =>
          child instanceof Element ? matchableText(child, known) : child instanceof Text ? child.data : '',
        )
        .join('');
    known.set(el, text);
  }
  return text;
}

/** @param {Element} el @param {Compound[]} chain @param {number} index @param {Map<Element, string>} texts
 * @param {Element | Document} scope @returns {boolean} */
function chainMatches(el, chain, index, texts, scope) {
  const { css, combinator, hasText = [], visible } = chain[index];
  if (css === ':scope' ? el !== scope : !el.matches(css)) return false;
  if (visible && !isShown(el)) return false;
  if (!hasText.every((text) => textMatches(matchableText(el, texts), { kind: 'text', text }))) return false;
  if (index === 0) return true;
  /** @param {Element} from */
  const back = (from) => {
    if (combinator === '+' || combinator === '~') return from.previousElementSibling;
    return from.parentNode instanceof ShadowRoot ? from.parentNode.host : from.parentElement;
  };
  for (let other = back(el); other; other = combinator === '>' || combinator === '+' ? null : back(other)) {
    if (chainMatches(other, chain, index - 1, texts, scope)) return true;
  }
  return false;
}

/** @param {Element | Document} scope @param {Step} step @returns {Element[]} */
function runStep(scope, step) {
  const { source = '', chains = [] } = step;
  if (step.kind === 'xpath') return byXPath(scope, source);
  if (step.kind === 'role') return byRole(scope, step);
  const all = elementsUnder(scope);
  /** @type {Map<Element, string>} */
  const texts = new Map();
  switch (step.kind) {
    case 'css': {
      for (const { css } of chains.flat()) document.createDocumentFragment().querySelector(css); // throws if it does not parse
      return all.filter((el) => chains.some((chain) => chainMatches(el, chain, chain.length - 1, texts, scope)));
    }
    case 'text': {
      const holders = new Set(
        [...(scope instanceof Element ? [scope] : []), ...all].filter(
          (el) => !el.closest('head') && textMatches(matchableText(el, texts), step),
        ),
      );
      const outer = new Set([...holders].map(parentOf));
      // Text slotted into a component belongs to the component, not to the slot that draws it.
      const owner = (/** @type {Element} */ el) =>
        el instanceof HTMLSlotElement ? (climb(el, (box) => isShown(box) && box !== el) ?? el) : el;
      return [...holders].filter((el) => !outer.has(el)).map(owner);
    }
    case 'label':
      return all.filter((el) => {
        const labels = [...(LABELABLE.has(el.localName) ? labelsOf(el) : []), ...referenced(el, 'aria-labelledby')];
        const captions = labels.map((label) =>
          textOfLabel(label, { root: el, visited: new Set([el]), referenced: true, hiddenToo: false }),
        );
        return [...captions, el.getAttribute('aria-label')].some((caption) => caption && textMatches(caption, step));
      });
    default:
      return all.filter((el) => el.hasAttribute(source) && textMatches(el.getAttribute(source) ?? '', step));
  }
}

/** @param {Element | Document} scope @param {string} path */
function byXPath(scope, path) {
  const relative = scope instanceof Element && path.startsWith('/') ? `.${path}` : path;
  const result = document.evaluate(relative, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({ length: result.snapshotLength }, (_, i) => result.snapshotItem(i)).filter(
    (node) => node instanceof Element,
  );
}

/** Finds by what a snapshot shows: role, name and row. @param {Element | Document} scope @param {Step} step */
function byRole(scope, step) {
  refresh(true);
  return inModelByRole(scope, step);
}

/** @param {Element | Document} scope @param {Step} step */
function inModelByRole(scope, step) {
  const { text } = step;
  const ofRole = model.lines.filter((line) => line.el && line.role === step.source);
  const spelled = ofRole.filter((line) => text === undefined || textMatches(captionOf(line), step));
  // A style sheet may have changed the case that the markup has.
  const restyled = (/** @type {Line} */ { el, name }) =>
    name.toLowerCase() === text?.toLowerCase() && tidy(el?.textContent ?? '') === text;
  const named = spelled.length ? spelled : ofRole.filter(restyled);
  const inScope = named.filter((line) => !(scope instanceof Element) || encloses(scope, line.el));
  if (!step.row || !inScope.length) return inScope.flatMap((line) => line.el ?? []);
  const rows = inScope.length > 1 ? rowsOfTwins(inScope) : [rowOfSingle(inScope[0])];
  const wanted = step.row.split(' · ');
  /** @param {string} piece @param {string} want */
  const fits = (piece, want) =>
    want.endsWith('…')
      ? piece.startsWith(want.slice(0, -1))
      : piece === want || (/\d/.test(want + piece) && readTime(want) !== null && steady(piece) === steady(want));
  /** @param {string[]} pieces */
  const hasAll = (pieces) => wanted.every((want) => pieces.some((piece) => fits(piece, want)));
  // The only row left has no twin to mark its edge, so it may also be a little wider than what stands nearest.
  const wider = (/** @type {Row} */ { el }) =>
    inScope.length === 1 &&
    [el?.parentElement, el?.parentElement?.parentElement].some(
      (box) => box && piecesOf(box).length < 12 && hasAll(piecesOf(box)),
    );
  return inScope
    .filter((line, index) => hasAll([...rows[index].pieces, line.name ? '' : line.text]) || wider(rows[index]))
    .flatMap((line) => line.el ?? []);
}

/** Runs the steps until they end or reach a frame, where Go takes up the rest.
 * @param {Step[]} steps @param {Element | Document} start @returns {{found: Element[], rest: number}} */
function query(steps, start = document) {
  /** @type {(Element | Document)[]} */
  let found = [start];
  for (const [index, step] of steps.entries()) {
    const [first] = found;
    if (step.kind === 'nth') {
      const chosen = found.at(step.index ?? 0);
      found = chosen ? [chosen] : [];
    } else if (found.length === 1 && first instanceof Element && frameIds.has(first)) {
      return { found: [first], rest: steps.length - index };
    } else {
      found = [...new Set(found.flatMap((scope) => runStep(scope, step)))];
    }
  }
  return { found: found.filter((el) => el instanceof Element), rest: 0 };
}

/** @typedef {{kind?: keyof typeof FITS}} Inquiry */

/** @param {Element} el @param {Inquiry} also */
function detailsOf(el, also) {
  return { control: also.kind && retarget({ id: identityFor(el).id, kind: also.kind }) };
}

/** @param {{steps?: Step[], id?: number, also: Inquiry}} target a selector, an identity, or a selector within an identity */
function locate({ steps = [], id, also }) {
  /** @type {Element | Document} */
  let start = document;
  if (id) {
    refresh(false);
    const identity = identities.get(id);
    if (identity && lacksLine(identity)) refresh(true); // CSS alone may have shown it
    if (identity && lacksLine(identity) && !keepsItsWords(identity)) orphan(identity, true);
    const el = elementOf(id);
    if (!el)
      return {
        stale: identity?.recycled ? 'recycled' : 'removed',
        matches: nearestTo(identity).map((line) => wireLine(line)),
      };
    start = el;
  }
  try {
    const { found, rest } = query(steps, start);
    if (found.length > 1) refresh(false); // so that the candidates are told apart by their rows
    const matches = found.slice(0, 6).map((el) => ({ ...wireElement(el), s: isShown(el) ? undefined : ['hidden'] }));
    const first = found.length && !rest ? detailsOf(found[0], also) : undefined;
    return { count: found.length, rest, matches, first, anyShown: found.some(isShown) };
  } catch (error) {
    if (error instanceof DOMException || error instanceof TypeError)
      return { invalid: error.message.replace(/^.*?': /, '') };
    throw error;
  }
}
