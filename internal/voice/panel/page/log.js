// The conversation's log, which follows its end unless the person has scrolled away from it.

/** @type {Record<string, string>} */
const SPEAKERS = { heard: 'You: ', ignored: 'Ignored: ', said: 'skeg: ', problem: 'Problem: ' };
const KEPT_ENTRIES = 300;

const log = /** @type {HTMLElement} */ (document.getElementById('log'));
let following = true;
let lastTop = 0;

function follow() {
  if (following) log.scrollTop = log.scrollHeight;
  lastTop = log.scrollTop;
}

// Only a move upward leaves the end. A step that opens, or a window that shrinks, does not.
log.addEventListener('scroll', () => {
  const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 8;
  following = atEnd || (following && log.scrollTop >= lastTop);
  lastTop = log.scrollTop;
});
new ResizeObserver(follow).observe(log);

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** The outcome is in the open, and the whole result below it. @param {import('./panel.js').Message} step */
function stepEntry({ text, detail = '', failed, caveat }) {
  const result = detail.replaceAll(/ \[ref=e\d+\]/g, '').replace(/^(✓|Failed:) /, '');
  const [headline = '', change] = result.split('\n');
  const outcome = (failed ? headline : caveat) || change?.trim() || headline;
  const [mark, mood] = failed ? ['✗', 'failed'] : caveat ? ['⚠', 'doubtful'] : ['✓', ''];
  const summary = element('summary', mood, `${mark} ${text}`, element('small', '', outcome));
  return element('details', 'step', summary, element('small', '', result));
}

/** @param {import('./panel.js').Message} message */
export function addToLog(message) {
  const { type, text, detail = '' } = message;
  const speaker = SPEAKERS[type];
  if (type === 'step') log.append(stepEntry(message));
  if (speaker)
    log.append(element('p', type, element('span', 'spoken-only', speaker), text, element('small', '', detail)));
  if (log.childElementCount > KEPT_ENTRIES) log.firstElementChild?.remove();
  following ||= type === 'heard';
  follow();
}
