// The text that an agent needs in order to act: what a page announces, and what its fields are about.

/** @param {Line | undefined} line */
function isInput(line) {
  return line?.control && line.role !== 'link';
}

/** Whether a text line is a notice or a field's error. @param {Line[]} lines @param {number} index */
function isNews(lines, index) {
  const { text, source } = lines[index];
  const el = source?.parentElement;
  if (!el || text.length > 300) return false;
  if (isNotice(el)) return true;
  const field = [-1, 1, -2, 2, -3].map((step) => lines[index + step]).find(isInput);
  if (!field?.el) return false;
  const tied = ['aria-describedby', 'aria-errormessage'].flatMap((attribute) =>
    referenced(/** @type {Element} */ (field.el), attribute),
  );
  if (field.states.includes('invalid') && tied.some((message) => message.contains(el))) return true;
  const [red, green, blue] = (getComputedStyle(el).color.match(/[\d.]+/g) ?? []).map(Number);
  return text.length > 2 && red > 140 && red > 1.7 * green && red > 1.5 * blue;
}

/** Whether a text line is a total, a stepper's count, or the only label of the field after it.
 * @param {Line[]} lines @param {number} index */
function isContext(lines, index) {
  const [{ text }, next] = [lines[index], lines[index + 1]];
  if (text.length > 300) return false;
  if (text.length < 40 && /\d/.test(text)) {
    const stepped = /^\d+$/.test(text) && lines[index - 1]?.role === 'button' && next?.role === 'button';
    if (stepped || /\btotal\b/i.test(text)) return true;
  }
  return isInput(next) && !next.name && !next.row && next.role !== 'button';
}

/** The lines that run on with a text line, whose links are a part of what it says.
 * @param {Line[]} lines @param {number} index */
function sentenceAround(lines, index) {
  const blockOf = (/** @type {Line} */ line) =>
    climb(anchorOf(line), (box) => !/^(inline|contents)$/.test(getComputedStyle(box).display));
  const block = blockOf(lines[index]);
  const runsOn = (/** @type {Line | undefined} */ line) =>
    line && (line.role === 'text' || (line.role === 'link' && saysSomething(line.name))) && blockOf(line) === block;
  let [first, last] = [index, index];
  while (lines[first - 1]?.role === 'link' && runsOn(lines[first - 1])) first--;
  while ([lines[last].role, lines[last + 1]?.role].includes('link') && runsOn(lines[last + 1])) last++;
  const parts = lines.slice(first, last + 1).map((line) => line.name || line.text);
  const squeezed = (/** @type {string} */ text) => text.replace(/\s/g, '');
  // Only the box knows where there are spaces.
  const whole = block && parts.length > 1 ? tidy(shownText(block)) : '';
  return { last, text: squeezed(whole) === squeezed(parts.join('')) ? whole : parts.join(' ') };
}

/** What a page that has just come says about how things went, and whether it has anything to show yet. */
function messages() {
  refresh(true);
  const { lines } = model;
  /** @type {WireLine[]} */
  const found = [];
  let toldUpTo = -1;
  lines.forEach((line, index) => {
    if (line.control && line.states.includes('invalid')) found.push(wireLine(line));
    const live = line.role === 'text' && anchorOf(line)?.closest('[role=alert],[role=status],[aria-live=assertive]');
    if (line.role !== 'text' || line.text.length > 300 || index <= toldUpTo || !(live || isNews(lines, index))) return;
    const { last, text } = sentenceAround(lines, index);
    toldUpTo = last;
    if (text.length > 2) found.push({ r: live && live.role === 'alert' ? 'alert' : 'message', t: text });
  });
  const waits = (/** @type {Line} */ { name, text, role }) =>
    role === 'progressbar' || role === 'img' || !(name || text) || WORKING.test(name || text);
  const filled = lines.some((line) => line.control || line.role === 'iframe' || !waits(line));
  const pictured = [...document.images].some((image) => screenShare(boxOf(image)) > 0.1);
  return { messages: found.slice(0, 6), shell: !filled && !pictured, suspects: model.suspects.length };
}
