// What Go is sent: lines in their wire form, and the snapshot of one frame.

// Bits of a wire line's flags. internal/snapshot has the same values.
const IS_CONTROL = 1;
const IS_MESSAGE = 2;
const IS_ON_SCREEN = 4;
const IS_BEHIND = 8;
const IS_COVERED = 16;
const IS_PRIVATE = 32;

/**
 * @typedef {object} WireLine
 * @property {number} [d] depth
 * @property {string} r role
 * @property {string} [n] name
 * @property {string} [t] text or value
 * @property {string[]} [s] states
 * @property {number} [i] identity
 * @property {number} [k] flags
 * @property {string} [h] hint
 * @property {string} [w] row
 * @property {string} [u] address
 * @property {number} [p] the identity that its element had before
 * @property {string} [q] the name under which a form sends its value
 * @property {string} [f] the id of the frame that it shows
 */

/** A field whose value the log must not keep. @param {Element | null} el */
function privacyOf(el) {
  const declared = /cc-number|cc-csc|one-time-code/i.test(el?.getAttribute('autocomplete') ?? '');
  return declared || (el instanceof HTMLInputElement && (isSecret(el) || isCodeBox(el))) ? IS_PRIVATE : 0;
}

/** One of a row of fields that take a code, a character each. @param {HTMLInputElement} el */
function isCodeBox(el) {
  let steps = 0;
  /** @param {Element} box */
  const holdsRow = (box) => ++steps > 4 || box.querySelectorAll('input[maxlength="1"]').length >= 3;
  return el.maxLength === 1 && climb(el, holdsRow) !== null && steps <= 4;
}

/** @param {Line} line @returns {WireLine} */
function wireLine(line, flags = 0) {
  return {
    d: line.depth || undefined,
    r: line.role,
    n: line.name || undefined,
    t: line.text || undefined,
    s: line.states.length ? line.states : undefined,
    i: line.identity?.id,
    k: flags | (line.control ? IS_CONTROL : 0) | (line.text ? privacyOf(line.el) : 0) || undefined,
    h: line.hint || undefined,
    w: line.row || undefined,
    f: line.role === 'iframe' && line.el ? frameIds.get(line.el) : undefined,
  };
}

/** @param {Element} el */
function wordsWithoutCode(el) {
  return el.querySelector('script,style') ? shownText(el) : (el.textContent ?? '');
}

/** Describes any element, whether or not it has a line. @param {Element} el @returns {WireLine} */
function wireElement(el) {
  const identity = identityFor(el);
  const [f, k] = [frameIds.get(el), privacyOf(el) || undefined];
  const q = el instanceof HTMLInputElement ? el.name : undefined;
  if (identity.pass === pass && pass) {
    const hint = identity.name ? '' : hintOf(el, identity.role, '');
    return { r: identity.role, n: identity.name, w: identity.label, h: hint, i: identity.id, f, k, q };
  }
  const role = roleOf(el);
  const plain = role === 'generic' || role === 'none';
  const words = isField(el) || (el.textContent?.length ?? 0) > 2000 ? '' : tidy(wordsWithoutCode(el));
  return {
    r: plain ? el.localName : role,
    n: shorten((plain ? '' : nameOf(el, role)) || words, 60),
    i: identity.id,
    f,
    k,
    q,
  };
}

/**
 * @typedef {object} ViewOptions
 * @property {number} [scope] the identity of the one element to show
 * @property {boolean} [interactive] leave out text that no agent needs in order to act
 * @property {boolean} [geometry] say which lines are on screen
 * @property {boolean} [urls]
 * @property {number} [held] the edition of the last snapshot that has reached Go
 */

/** @param {ViewOptions} options */
function snapshot(options) {
  refresh(true);
  const scope = options.scope ? elementOf(options.scope) : null;
  const lines = scope ? linesWithin(scope) : model.lines;
  const modal = findModal();
  const isBehind = behindTest(modal);
  const covered = findCovered(modal ? lines.filter((line) => line.control && !isBehind(line)) : lines);
  const banner = findConsentBox(modal);
  const layer = modal?.main ?? banner; // a home-made modal has no dialog role, yet its words are its message
  const isOnScreen = options.geometry ? onScreenTest() : () => false;
  for (const line of model.lines) if (line.role === 'link' && line.row && !isScripted(line)) line.row = '';
  if (options.interactive) labelTwinLinks(lines);
  const looks = looksOf(lines);
  /** @type {WireLine[]} */
  const wire = [];
  /** @type {Line[]} */
  const origins = [];
  let quotedUntil = -1; // the depth of the live region or dialog being passed through
  lines.forEach((line, index) => {
    if (line.depth <= quotedUntil) quotedUntil = -1;
    if (quotedUntil < 0 && /^(alert|status|log|dialog|alertdialog|tooltip)$/.test(line.role)) quotedUntil = line.depth;
    const isText = line.role === 'text';
    const message =
      isText &&
      (quotedUntil >= 0 ||
        (layer && encloses(layer, anchorOf(line))) ||
        isNews(lines, index) ||
        isContext(lines, index));
    if (isText && options.interactive && !message) return;
    const flags = (message ? IS_MESSAGE : 0) | (isBehind(line) ? IS_BEHIND : 0) | (covered.has(line) ? IS_COVERED : 0);
    const sent = wireLine(line, flags | (isOnScreen(line) ? IS_ON_SCREEN : 0));
    if (!line.name) sent.h = looks.get(line) || sent.h;
    sent.u = options.urls && line.el instanceof HTMLAnchorElement ? line.el.href : undefined;
    if (line.el && line.states.includes('scrollable')) sent.h = scrollPosition(line.el);
    wire.push(sent);
    origins.push(line);
  });
  return {
    ...pageFacts(),
    ...withoutRepeats(wire, origins, options.held),
    modal: modal ? wireLayer(modal.main) : undefined,
    banner: banner !== null,
    suspects: model.suspects.length,
    late: takeLateChanges(),
  };
}

function pageFacts() {
  const height = Math.max(innerHeight, 1);
  const total = document.scrollingElement?.scrollHeight ?? height;
  const screens = Math.max(1, Math.ceil(total / height - 0.05));
  const atEnd = scrollY + height >= total - 2;
  return {
    title: document.title,
    url: location.href,
    screens,
    screen: atEnd ? screens : Math.min(screens, Math.floor(scrollY / height) + 1),
  };
}

/** @param {Element} scope */
function linesWithin(scope) {
  const kept = keptOf.get(scope);
  const drawn = kept && (isShown(scope) || faceOf(scope));
  model.regrouped.add(scope); // flattening gives the model's own lines other depths, which the next refresh puts right
  return drawn ? flatten(fold(kept.rope, false, false)) : [];
}

/** @param {Modal | null} modal @returns {(line: Line) => boolean} */
function behindTest(modal) {
  if (!modal) return (line) => line.inert;
  const usable = new Set(modal.parts.flatMap((part) => elementsUnder(part, [part])));
  /** @param {Element | null} el */
  const isUsable = (el) =>
    el !== null && (usable.has(el) || (shadowsSeen && climb(el, (box) => usable.has(box)) !== null));
  return (line) => !isUsable(anchorOf(line)) || line.inert;
}

/** Links of one name that lead to different places need their rows too. @param {Line[]} lines */
function labelTwinLinks(lines) {
  const links = lines.filter((line) => line.role === 'link' && line.name.length > 1 && !isScripted(line));
  for (const twins of Map.groupBy(links, (line) => line.name).values()) {
    if (twins.length > 2 && new Set(twins.map((twin) => twin.href)).size > twins.length / 2)
      labelTwins(twins, rowsOfTwins(twins));
  }
}

/** @returns {(line: Line) => boolean} */
function onScreenTest() {
  const screen = viewportBox();
  const panes = model.lines.flatMap((line) => (line.el && line.states.includes('scrollable') ? [line.el] : []));
  return (line) => {
    const el = anchorOf(line);
    const box = line.box ?? (line.source ? textBox(line.source) : el?.getBoundingClientRect());
    if (!box || !touches(box, screen)) return false;
    return panes.every((pane) => !encloses(pane, el) || touches(box, pane.getBoundingClientRect()));
  };
}

/** The page, or one element, as lines for Markdown. @param {{scope?: number}} options */
function prose({ scope }) {
  const root = (scope ? elementOf(scope) : null) ?? document.documentElement;
  const walk = newWalk({ prose: true });
  const lines = root ? flatten(fold(walkElement(root, 0, walk), false, true)) : [];
  model.suspects = model.suspects.concat(walk.suspects);
  return {
    ...pageFacts(),
    lines: lines.map((line) => ({ ...wireLine(line), u: line.href || undefined })),
    suspects: model.suspects.length,
  };
}
