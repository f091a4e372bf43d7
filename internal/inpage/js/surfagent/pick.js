// For callers that name an element by its caption, and that submit a form without looking at it.

/** The control with this caption: an exact match, else a prefix, else the shortest that contains it. @param {{text: string}} wanted */
function byCaption({ text }) {
  refresh(true);
  const plain = (/** @type {string} */ words) => words.replace(/\s+/g, ' ').trim().toLowerCase();
  const wanted = plain(text);
  const controls = model.lines.filter((line) => line.control && !TEXT_ROLES.has(line.role));
  const others = elementsUnder(document).filter(
    (el) => el.matches('label,[onclick],li[aria-label],[role=listitem]') && isShown(el),
  );
  const isBehind = behindTest(findModal());
  const candidates = [
    ...controls.flatMap((line) =>
      [line.name, line.text].map((words) => ({ el: line.el, words, behind: isBehind(line) })),
    ),
    ...others.map((el) => ({ el, words: el.ariaLabel || shownText(el), behind: isBehind(new Line('', el)) })),
  ].flatMap(({ el, words, behind }) => {
    const caption = plain(words);
    const fit = caption === wanted ? 0 : caption.startsWith(wanted) ? 1 : 2;
    return el && wanted && caption.includes(wanted) ? [{ el, fit, behind: Number(behind), size: caption.length }] : [];
  });
  const [best] = candidates.sort((a, b) => a.fit - b.fit || a.behind - b.behind || a.size - b.size);
  return { line: best && wireElement(best.el), suspects: model.suspects.length };
}

/** @param {{id: number, sameTab: boolean}} request sameTab keeps the click that is about to follow from opening a new tab */
function brief({ id, sameTab }) {
  const el = elementOf(id);
  if (!el) return null;
  const link = climb(el, (box) => box instanceof HTMLAnchorElement);
  const base = document.querySelector('base[target]')?.getAttribute('target');
  const leaves = sameTab && link instanceof HTMLAnchorElement && (link.target || base)?.toLowerCase() === '_blank';
  if (leaves) {
    const stay = () => {
      const target = link.getAttribute('target');
      link.target = '_top';
      setTimeout(() => (target === null ? link.removeAttribute('target') : link.setAttribute('target', target)));
    };
    addEventListener('click', stay, { capture: true, once: true, signal: AbortSignal.timeout(3000) });
  }
  const field = controlMeant(el, (box) => takesText(box) || FITS.select(box) || FITS.check(box));
  return {
    tag: el.tagName.toUpperCase(),
    text: clip(tidy(isField(el) ? '' : shownText(el)) || nameOf(el, roleOf(el)), 80),
    role: el.getAttribute('role') ?? undefined,
    takes: field && (takesText(field) ? 'text' : FITS.select(field) ? 'select' : 'check'),
    link: leaves ? link.href : undefined,
  };
}

/** What has come of the submit being watched. @type {{sent: boolean, invalid: string, lines: number, el: Element | null}} */
const submission = { sent: false, invalid: '', lines: 0, el: null };

/** @param {Event} event */
function noteSubmission({ type, target }) {
  if (type === 'submit') submission.sent = true;
  else if (target instanceof Element && isField(target))
    submission.invalid ||= `${nameOf(target, roleOf(target)) || target.name}: ${target.validationMessage}`;
}

/** The element's form, or else the page's first. @param {Element | null} el */
function formNear(el) {
  const own = el && 'form' in el && el.form instanceof HTMLFormElement ? el.form : null;
  return own ?? climb(el, (box) => box instanceof HTMLFormElement) ?? document.querySelector('form');
}

/** @param {Element | null} el */
function linesHeld(el) {
  return el instanceof HTMLTextAreaElement ? el.value.split('\n').length : 0;
}

/** @param {{id: number}} target */
function watchSubmission({ id }) {
  const el = elementOf(id);
  const form = formNear(el);
  Object.assign(submission, { sent: false, invalid: '', lines: linesHeld(el), el });
  const root = rootOf(form ?? document);
  for (const type of ['submit', 'invalid']) root.addEventListener(type, noteSubmission, true);
  const buttons = [...root.querySelectorAll('button,input')].filter(
    (button) =>
      'form' in button && button.form === form && 'type' in button && /^(submit|image)$/.test(`${button.type}`),
  );
  const button = form && (buttons.find(isShown) ?? buttons[0]);
  return { hasForm: form !== null, button: button && wireElement(button) };
}

/** @param {{id: number}} target */
function submitForm({ id }) {
  const form = formNear(elementOf(id));
  if (form) HTMLFormElement.prototype.requestSubmit.call(form);
}

function submissionSoFar() {
  const { sent, invalid, lines, el } = submission;
  return { sent, invalid, newLine: linesHeld(el) > lines };
}
