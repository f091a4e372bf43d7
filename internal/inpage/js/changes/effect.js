// The page's side of an effect: waiting for what an action started, and the lines that it changed.

const MAX_DIFF_LINES = 400;
const SETTLE_CAP_MS = 700;
const MOVING_PROPERTY =
  /^(opacity|transform|translate|scale|visibility|display|(max)?(height|width)|top|left|right|bottom|margin|inset|grid|clip)/i;
const WORKING =
  /^(loading|saving|sending|processing|searching|submitting|please wait|working|uploading|signing in)\b.{0,20}$/i;

/** @typedef {{lines: Line[], ids: (number | undefined)[]}} Baseline */

const report = {
  /** The model as the caller last heard of it. @type {Baseline | null} */
  told: null,
  /** The model when the running action began. @type {Baseline | null} */
  before: null,
  /** @type {Element | null} */
  focus: null,
  /** @type {Set<Animation>} */
  animations: new Set(),
  scrolledTo: 0,
  /** The messages that have come and gone during the running action. @type {string[]} */
  passed: [],
};

/** @returns {Baseline} */
function baseline() {
  return { lines: model.lines, ids: model.lines.map((line) => line.identity?.id) };
}

/** @param {Line} line @param {number | undefined} id */
function signature(line, id) {
  return `${id} ${line.role} ${line.name}\n${line.text}\n${line.states.filter((state) => state !== 'transparent')}`;
}

/** What differs between an earlier model and the present one. @param {Baseline} old */
function difference(old) {
  const { lines } = model;
  const same = (/** @type {number} */ i, /** @type {number} */ j) => {
    const [was, is, id] = [old.lines[i], lines[j], old.ids[i]];
    if (id !== is.identity?.id) return false;
    return (
      was === is ||
      (was.role === is.role && was.name === is.name && was.text === is.text && was.states === is.states) ||
      signature(was, id) === signature(is, id)
    );
  };
  let [start, oldEnd, end] = [0, old.lines.length, lines.length];
  while (start < oldEnd && start < end && same(start, start)) start++;
  while (oldEnd > start && end > start && same(oldEnd - 1, end - 1)) [oldEnd, end] = [oldEnd - 1, end - 1];
  const says = (/** @type {{line: Line}} */ { line }) =>
    line.name || line.text || line.wantsRef || /dialog|alert|status|menu|tooltip|progressbar/.test(line.role);
  const was = old.lines
    .slice(start, oldEnd)
    .map((line, i) => ({ line, id: old.ids[start + i] }))
    .filter(says);
  const is = lines
    .slice(start, end)
    .map((line) => ({ line, id: line.identity?.id }))
    .filter(says);
  const [removed, stayed] = partition(was, is);
  const [added, remain] = partition(is, was);
  const firstMoved = remain.findIndex(
    ({ line, id }, i) => signature(line, id) !== signature(stayed[i].line, stayed[i].id),
  );
  return { added, removed, moved: firstMoved < 0 ? [] : remain.slice(firstMoved) };
}

/** @typedef {{line: Line, id: number | undefined}} Entry */

/** Splits entries into those that the others lack and those that they have.
 * @param {Entry[]} entries @param {Entry[]} others */
function partition(entries, others) {
  const spare = tally(others.map(({ line, id }) => signature(line, id)));
  /** @type {[Entry[], Entry[]]} */
  const parts = [[], []];
  for (const entry of entries) {
    const key = signature(entry.line, entry.id);
    const count = spare.get(key) ?? 0;
    spare.set(key, count - 1);
    parts[count > 0 ? 1 : 0].push(entry);
  }
  return parts;
}

/** Whether a line is a message, which is sent however many other lines have changed. @param {Line} line @param {Line} previous */
function isTelling(line, previous) {
  return (
    LIVE_ROLES.has(line.role) || line.role.endsWith('dialog') || (line.role === 'text' && LIVE_ROLES.has(previous.role))
  );
}

/** A line that is reported alone needs more than one in its place: a cell its row, and text its urgency.
 * @param {Line} line */
function wireChange(line) {
  const el = anchorOf(line);
  const wire = wireLine(
    line,
    line.role === 'text' && el && (el.closest(LIVE_SELECTOR) || isNotice(el)) ? IS_MESSAGE : 0,
  );
  const lead = CELL_ROLES.has(line.role) ? el?.parentElement?.firstElementChild : null;
  if (lead && lead !== el) wire.w ??= shorten(tidy(lead.textContent ?? ''), 40);
  return wire;
}

/** The difference without tickers, ready for Go. @param {Baseline | null} old */
function changesSince(old) {
  const { added, removed, moved } = old ? difference(old) : { added: [], removed: [], moved: [] };
  const shape = (/** @type {Entry} */ { line }) =>
    `${line.role} ${skeleton(steady(line.name))} ${skeleton(steady(line.text))} ${line.states}`;
  const formerly = Map.groupBy(removed, shape);
  /** @type {Set<Entry>} */
  const dropped = new Set([...added, ...removed].filter(({ line }) => isNoise(line)));
  let unsure = 0;
  for (const entry of added) {
    const previous = formerly.get(shape(entry))?.shift();
    if (!previous) continue;
    const verdict = dropped.has(entry) ? 'ticker' : judgeRecount(entry.line);
    if (verdict === 'ticker') dropped.add(entry).add(previous);
    else dropped.delete(previous);
    if (verdict === 'unsure') unsure += 2;
  }
  const [fresh, gone] = [added, removed].map((entries) => entries.filter((entry) => !dropped.has(entry)));
  const order = moved.filter(({ line }) => !isNoise(line));
  const send = (/** @type {Entry[]} */ entries) =>
    entries
      .filter(({ line }, i) => i < MAX_DIFF_LINES || isTelling(line, entries[i - 1].line))
      .slice(0, 2 * MAX_DIFF_LINES)
      .map(({ line, id }) => ({ ...wireChange(line), i: id }));
  return {
    added: send(fresh),
    removed: send(gone),
    moved: send(order.slice(0, 12)),
    unsent: Math.max(0, fresh.length - MAX_DIFF_LINES) + Math.max(0, gone.length - MAX_DIFF_LINES),
    sure: fresh.length + gone.length + order.length > unsure,
    working: fresh.some(
      ({ line }) =>
        WORKING.test(line.name || line.text) ||
        line.states.includes('busy') ||
        (line.role === 'progressbar' && !line.text),
    ),
    passed: takePassedMessages(),
  };
}

/** What has happened since the caller last heard, after which it counts as told. */
function takeLateChanges() {
  const changes = changesSince(report.told);
  report.told = baseline();
  return changes;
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
    scrolledTo: scrollY,
    passed: [],
  });
  activity.acting = true;
  return { late };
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
    if (report.animations.has(animation) || animation.playState !== 'running' || !(effect instanceof KeyframeEffect))
      return false;
    const { target } = effect;
    if (
      !target ||
      effect.pseudoElement ||
      target === lastAction.el ||
      !(target.textContent?.trim() || target.querySelector('slot'))
    )
      return false;
    if (Number(effect.getComputedTiming().endTime) > 2 * SETTLE_CAP_MS) return false;
    return effect.getKeyframes().some((frame) => Object.keys(frame).some((property) => MOVING_PROPERTY.test(property)));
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
  } while ((calm.stirs !== activity.stirs || revealingAnimations().length) && performance.now() < deadline);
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
  refresh(Boolean(whole) || (Boolean(settle) && model.kept.length < SMALL_PAGE));
  const changes = changesSince(report.before ?? report.told);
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
    (focus !== target || TEXT_ROLES.has(roleOf(focus)));
  return {
    ...changes,
    passed: report.passed,
    focus: focusTells ? wireElement(focus) : undefined,
    scrolled: Math.round(scrollY - report.scrolledTo),
    suspects: model.suspects.length,
    answers: settle ? calm.answers : 0,
    stirs: activity.stirs,
    slipped: pressCheck.slipped,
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
  Object.assign(activity, { acting: false, endedAt: performance.now() });
  report.before = null;
  report.passed = [];
  report.animations.clear();
  activity.roots.clear();
}
