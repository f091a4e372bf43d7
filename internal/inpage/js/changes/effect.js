// The page's side of an effect: waiting for what an action started, and the lines that it changed.

const SETTLE_CAP_MS = 700;
const SUGGESTING =
  'input[role=combobox],[role=combobox] input,[aria-autocomplete=list],[aria-autocomplete=both],[type=search],[placeholder*=search i],[placeholder*=filter i]';
/** These words can only make an action wait longer. */
const WORKING =
  /^(loading|saving|sending|processing|searching|submitting|please wait|working|uploading|signing in)\b(?! (complete|done|failed|finished|succe)).{0,20}$/i;

const report = {
  /** The model as the caller last heard of it. @type {Baseline | null} */
  told: null,
  /** The model when the running action began. @type {Baseline | null} */
  before: null,
  /** @type {Element | null} */
  focus: null,
  /** @type {Set<Animation>} */
  animations: new Set(),
  /** @type {Set<Element | null>} */
  faint: new Set(),
  scrolledTo: 0,
  wasDisabled: false,
  /** The messages that have come and gone during the running action. @type {string[]} */
  passed: [],
};

/** What has happened since the caller last heard, after which it counts as told. */
function takeLateChanges() {
  const changes = changesSince(report.told);
  report.told = baseline();
  // That a toast has gone again is no answer, but that a filter has taken rows away is.
  const answers = changes.sure && activity.lateAt && (changes.fresh.length || lastAction.edits);
  const ago = answers ? performance.now() - activity.lateAt : undefined;
  activity.lateAt = 0;
  return { ...changes, ago, fresh: undefined, gone: undefined };
}

/** Starts an action. @param {{id?: number, edits?: boolean}} target */
function begin({ id, edits = false }) {
  refresh(false);
  const late = takeLateChanges();
  noteAction(id ? elementOf(id) : null, edits);
  Object.assign(report, {
    before: report.told,
    focus: focusedElement(),
    animations: new Set(document.getAnimations()),
    faint: new Set(model.lines.filter(isFaint).map(({ el }) => el)),
    scrolledTo: scrollY,
    passed: [],
    wasDisabled: lastAction.el !== null && isDisabled(lastAction.el),
  });
  Object.assign(activity, { acting: true, timed: false, hoverTimed: false });
  startTraces();
  resetValidation();
  return { late, canvases: canvasesInView(), standing: lastAction.el && standingOf(lastAction.el) };
}

/** Begins only if a pointer can reach the target. @param {{id: number, edits: boolean, anyState: boolean}} target */
async function aimAndBegin(target) {
  const aimed = await aim(target);
  return 'problem' in aimed ? aimed : { ...aimed, ...begin(target) };
}

/** The finite animations that the action started and that show, hide or move content. */
function revealingAnimations() {
  const animations = [document, ...activity.roots].flatMap((root) => root.getAnimations());
  return animations.filter((animation) => {
    const { effect } = animation;
    if (report.animations.has(animation) || !movesContent(animation) || !(effect instanceof KeyframeEffect))
      return false;
    const { target } = effect;
    if (
      !target ||
      effect.pseudoElement ||
      target === lastAction.el ||
      !(target.textContent?.trim() || target.querySelector('slot') || screenShare(target.getBoundingClientRect()) > 0.5)
    )
      return false;
    return Number(effect.getComputedTiming().endTime) <= 2 * SETTLE_CAP_MS;
  });
}

/** How things stood when the wait for a calm frame last began. Answers from servers go by Go's count. */
const calm = { stirs: 0, answers: 0 };
let answersNoted = 0;

function restartCalm() {
  Object.assign(calm, { stirs: activity.stirs, answers: answersNoted });
}

/** What the page makes of an answer, in the tasks that are due, needs one calm frame after it and not two.
 * @param {number} count */
function noteAnswers(count) {
  answersNoted = count;
  scheduler.postTask(restartCalm, { priority: 'background' });
}

/** Waits until a frame passes without a change or an animation of the action's. */
async function quiet() {
  const deadline = performance.now() + SETTLE_CAP_MS;
  do {
    restartCalm();
    await nextFrame();
  } while (isStirring() && performance.now() < deadline);
}

function isStirring() {
  // A script's animation may step less often than frames come.
  const stepping = performance.now() - activity.styledAt < 35 || restlessElement() !== undefined;
  return calm.stirs !== activity.stirs || stepping || revealingAnimations().length > 0;
}

/** What shows that the page is working on the action, in a few words. @param {Line[]} fresh */
function signOfWork(fresh) {
  /** @param {Line} line */
  const trailsOff = (line) =>
    (line.el === lastAction.el || (line.role === 'text' && fresh.length < 4)) &&
    /^(?=.*\p{L}).{2,24}(…|\.\.\.)$/u.test(line.name || line.text) &&
    !TEXT_ROLES.has(line.role);
  const line = fresh.find(
    (line) =>
      (WORKING.test(line.name || line.text) &&
        !TEXT_ROLES.has(line.role) &&
        (!line.control || line.role === 'generic' || line.el === lastAction.el)) ||
      trailsOff(line) ||
      (line.role === 'img' && /^\p{L}+(…|\.\.\.)$/u.test(line.name)) ||
      line.states.includes('busy') ||
      (line.role === 'progressbar' && !line.text),
  );
  if (line)
    return shorten(line.name || line.text, 40) || (line.role === 'progressbar' ? 'a progress bar' : 'a busy part');
  /** @param {Animation} animation */
  const spins = (animation) =>
    !report.animations.has(animation) &&
    animation.effect instanceof KeyframeEffect &&
    animation.effect.getTiming().iterations === Number.POSITIVE_INFINITY &&
    animation.effect.target?.checkVisibility(FULLY_VISIBLE) &&
    animation.effect.getKeyframes().some((frame) => 'rotate' in frame || /rotate/.test(`${frame.transform}`));
  return document.getAnimations().some(spins) ? 'a spinner' : '';
}

/** A draft is a part of what a form posts, which a page may save by itself.
 * @param {Line[]} fresh @param {Line[]} gone @returns {'draft' | 'field' | ''} */
function kindOfEdit(fresh, gone) {
  const holds = (/** @type {Line} */ line) => `${line.text} ${line.states.includes('checked')}`;
  const edited = fresh.filter(
    (line) =>
      (TEXT_ROLES.has(line.role) || (line.el && isField(line.el))) &&
      gone.some((old) => old.el === line.el && holds(old) !== holds(line)),
  );
  if (edited.some(({ el }) => el?.closest('form[method=post i]') && !el.matches(SUGGESTING))) return 'draft';
  return edited.length ? 'field' : '';
}

/** Whether a control says that it has opened or closed, while nothing has come or gone. @param {Line[]} fresh @param {Line[]} gone */
function onlyFolded(fresh, gone) {
  const isOpen = (/** @type {Line} */ line) => line.states.includes('expanded');
  return (
    fresh.length === gone.length &&
    fresh.every((line, i) => line.el && line.el === gone[i].el) &&
    fresh.some((line, i) => isOpen(line) !== isOpen(gone[i]))
  );
}

/** What comes at once, ahead of an answer: an icon that the pointer reveals, a button that clears the field, or the
 * radio button that loses its dot. @param {Line} line */
function isPrelude(line) {
  return line.control && (!line.name || line.role === 'radio' || (lastAction.edits && line.role === 'button'));
}

/** The action's changes so far.
 * @param {{settle: boolean, unheard: boolean, whole: boolean, read?: {id: number, expect: string}}} options
 * settle waits first; whole also finds what only CSS changed; read names a field to read back */
async function effect({ settle, unheard, whole, read }) {
  if (settle && (!unheard || revealingAnimations().length)) await quiet();
  const target = lastAction.el;
  // :hover, :focus-within and :checked restyle the target's surroundings without any mutation.
  const around = target?.parentElement;
  if (around && around.getElementsByTagName('*').length < SMALL_PAGE) markChanged(around);
  if (settle && !whole && model.kept.length >= SMALL_PAGE) markShownAndHidden();
  refresh(Boolean(whole) || (Boolean(settle) && model.kept.length < SMALL_PAGE));
  const { fresh, gone, ...changes } = changesSince(report.before ?? report.told);
  const others = [...fresh, ...gone].filter((line) => line.el !== target);
  const renamed = fresh.some((line) => line.el === target && gone.every((old) => old.name !== line.name));
  const turnedOff = target?.isConnected && !report.wasDisabled && isDisabled(target);
  // A button that has stepped a number to its limit turns off for good.
  const stepped =
    kindOfEdit(
      fresh.filter(({ text }) => /^-?\d/.test(text)),
      gone,
    ) !== '';
  report.told = baseline();
  // Go keeps only the last of an action's looks.
  report.passed = [...new Set([...report.passed, ...changes.passed])].slice(-8);
  const focus = focusedElement();
  // Dialogs park the focus on a wrapper, which is no news beside what has appeared.
  const parked = changes.sure && focus?.getAttribute('tabindex') === '-1' && /^(generic|none)$/.test(roleOf(focus));
  const focusTells =
    focus &&
    !parked &&
    focus !== report.focus &&
    !frameIds.has(focus) &&
    (focus !== target || TEXT_ROLES.has(roleOf(focus)) || (whole && roleOf(focus) === 'slider'));
  return {
    ...changes,
    passed: report.passed,
    focus: focusTells ? wireElement(focus) : undefined,
    blurred: whole && !focus && report.focus?.isConnected && (!target || target === report.focus),
    working: signOfWork(fresh.filter((line) => line.el !== target || renamed || line.states.includes('busy'))),
    off: turnedOff,
    onlyOff: turnedOff && !renamed && !stepped && others.every((line) => line.control && line.role !== 'option'),
    timed: activity.timed,
    hoverTimed: activity.hoverTimed,
    announces: activity.announcer?.textContent === '',
    onlyFolded: onlyFolded(fresh, gone),
    unanswered: others.every(isPrelude),
    targetChanged: others.length < fresh.length + gone.length,
    edited: kindOfEdit(fresh, gone),
    suggests: Boolean(target?.matches(SUGGESTING)) || /search|filter/i.test(lastAction.name),
    restless: restlessElement(),
    traces: whole ? listTraces() : undefined,
    scrolled: Math.round(scrollY - report.scrolledTo),
    suspects: model.suspects.length,
    answers: settle ? calm.answers : 0,
    stirs: activity.stirs,
    slipped: pressCheck.slipped,
    stoppedBy: stoppingField(),
    field: read && readField(read),
  };
}

/** Resolves once there has been a change since the effect with this count. @param {{stirs: number, ms: number}} since */
function changeAfter({ stirs, ms }) {
  return stirs !== activity.stirs || nextChange({ ms });
}

function end() {
  releasePressCheck();
  pressCheck.slipped = false;
  Object.assign(activity, { acting: false, endedAt: performance.now(), announcer: null });
  report.before = null;
  report.passed = [];
  report.animations.clear();
  report.faint.clear();
  activity.roots.clear();
  startTraces();
}
