// Tells what an action caused from what the page does anyway, and keeps messages that come and go.

const TICKER_CHANGES = 3;
const TICKER_MEMORY_MS = 6000;
const RUNNING_GAP_MS = 1200;
/** What was seen to be still for this long before an action is no quick ticker. */
const STILL_MS = 500;
const HOVER_REACH = 60;
const CROSSINGS = ['pointerout', 'pointerover'];
const INLINE_TAGS = wordSet('span b i em strong time small code output');
const LIVE_SELECTOR = '[role=alert],[role=status],[role=log],[aria-live=polite],[aria-live=assertive],output';
const NOTICE_WORDS = /error|invalid|danger|warning|alert|toast|snack|flash|notif|notice|success|feedback/i;

/** @typedef {{idle: number, idleAt: number, inAction: number, action: number, at: number, byInput: number, run: number, pass: number, gap: number, woke: boolean}} Pulse */

const activity = {
  acting: false,
  /** Since when the document's changes have been seen. */
  watchedAt: Number.POSITIVE_INFINITY,
  endedAt: Number.NEGATIVE_INFINITY,
  /** True from a trusted input event until the next task. */
  inInput: false,
  /** What had the focus when an action last sent a key or a press. @type {WeakRef<Element> | null} */
  handled: null,
  /** Whether the page has set a timer in answer to the input, as a debounced search does, or to the pointer's coming. */
  timed: false,
  hoverTimed: false,
  /** A live region that the action has added to the page. Screen readers hear only what is put into it later. @type {Element | null} */
  announcer: null,
  /** When the page last changed soon after an action. */
  lateAt: 0,
  /** When the action last changed an inline style, as a script that animates does. */
  styledAt: 0,
  /** How many changes there have been that were no ticker's. */
  stirs: 0,
  /** @type {WeakMap<Node, Pulse>} */
  content: new WeakMap(),
  /** @type {WeakMap<Node, Pulse>} */
  attributes: new WeakMap(),
  /** Changes of inline children, which alter their parent's line. @type {WeakMap<Node, Pulse>} */
  enclosing: new WeakMap(),
  /** What a ticker has thrown out. @type {WeakSet<Node>} */
  discarded: new WeakSet(),
  /** The shadow roots that the action has changed. The document does not list their animations. @type {Set<ShadowRoot>} */
  roots: new Set(),
  /** @type {Set<() => void>} */
  waiters: new Set(),
  /** @type {Set<Element>} */
  unchecked: new Set(),
  /** Messages seen since the last report. @type {{el: Element, text: string}[]} */
  messages: [],
  /** @type {WeakMap<Element, string>} */
  lastMessage: new WeakMap(),
};

let ownTimers = 0;

/** Every timer of ours goes through here, so that the page's can be counted.
 * @param {(value?: any) => void} then @param {number} [ms] */
function later(then, ms) {
  ownTimers++;
  return setTimeout(then, ms);
}

/** Chrome numbers the timers of all a frame's worlds from one counter. */
function countPageTimers() {
  return later(() => {}) - ownTimers;
}

/** Runs ahead of any timer that is due. @param {() => void} then */
function afterThisTask(then) {
  scheduler.postTask(then, { priority: 'user-blocking' });
}

/** React tells an element of the pointer's coming while it leaves the one before. @param {Event} event */
function noteTimers({ type }) {
  const sign = CROSSINGS.includes(type) ? 'hoverTimed' : 'timed';
  if (!activity.acting || activity[sign]) return;
  const timers = countPageTimers();
  afterThisTask(() => {
    activity[sign] ||= countPageTimers() > timers;
  });
}

function watchInput() {
  /** @param {Event} event */
  const mark = (event) => {
    if (!event.isTrusted || !activity.acting) return;
    traces.released ||= event.type !== 'pointerdown';
    activity.handled = new WeakRef(focusedElement() ?? document.documentElement);
    if (activity.inInput) return;
    activity.inInput = true;
    afterThisTask(() => {
      activity.inInput = false;
    });
  };
  const inputs = ['pointerdown', 'pointerup', 'click', 'keydown', 'keyup', 'input', 'drop', 'wheel'];
  for (const type of inputs) addEventListener(type, mark, { capture: true, passive: true });
  for (const type of [...inputs, 'blur', 'focus', 'change', ...CROSSINGS])
    addEventListener(type, noteTimers, { capture: true, passive: true });
  for (const type of ['transitionend', 'animationend', 'toggle']) addEventListener(type, noteRestyle, true);
  for (const type of CROSSINGS) addEventListener(type, noteHover, { capture: true, passive: true });
  addEventListener('scroll', traceScroll, { capture: true, passive: true });
  /** @param {Event} event */
  const edit = (event) => event.isTrusted && noteEdit(focusedElement() ?? document.body);
  addEventListener('beforeinput', edit, true);
}

/** :hover restyles what is near the pointer without any mutation. @param {Event} event */
function noteHover({ target }) {
  if (!(target instanceof Element) || model.changed.size > MAX_MARKS || model.kept.length < SMALL_PAGE) return;
  let steps = 0;
  const isWidest = (/** @type {Element} */ box) =>
    ++steps > 4 || (box.parentElement?.getElementsByTagName('*')[HOVER_REACH] ?? null) !== null;
  const near = climb(target, isWidest);
  if (near && !near.getElementsByTagName('*')[HOVER_REACH]) markChanged(near);
}

/** @param {Event} event */
function noteRestyle({ target }) {
  if (!(target instanceof Element) || model.changed.size > MAX_MARKS) return;
  markChanged(target);
  wake();
}

function wake() {
  for (const waiter of activity.waiters) waiter();
}

/** @param {Element} el @param {MutationRecord} record */
function noteActivity(el, record) {
  const pulses = record.type === 'attributes' ? activity.attributes : activity.content;
  const pulse = beat(pulses, el);
  if (record.type !== 'attributes' && INLINE_TAGS.has(el.localName) && el.parentElement)
    beat(activity.enclosing, el.parentElement);
  for (const node of record.addedNodes) activity.discarded.delete(node);
  if (isTicking(pulse) && el !== document.body) {
    for (const node of record.removedNodes) if (!node.isConnected) activity.discarded.add(node);
    return;
  }
  const animates = activity.acting && record.attributeName === 'style' && !pulse.idle;
  if (animates && !activity.inInput) activity.styledAt = pulse.at;
  else if (animates && /height|width|opacity|transform/.test(el.getAttribute('style') ?? ''))
    activity.styledAt = pulse.at;
  if (pulse.inAction <= TICKER_CHANGES || animates) activity.stirs++;
  if (activity.acting) trace(el, record);
  else if (pulse.at - activity.endedAt < 1500) activity.lateAt = pulse.at;
  const root = activity.acting && shadowsSeen && (shadowOf(el) ?? rootOf(el));
  if (root instanceof ShadowRoot && activity.roots.size < 100) activity.roots.add(root);
  wake();
  const added = [...record.addedNodes].filter((node) => node instanceof Element);
  if (activity.acting && el === document.body)
    activity.announcer ??= added.find((box) => box.matches(LIVE_SELECTOR) || box.querySelector(LIVE_SELECTOR)) ?? null;
  for (const fresh of added.length ? added : [el]) {
    if (activity.unchecked.size >= 30) break;
    if (!activity.unchecked.size) later(checkForMessages, 30);
    activity.unchecked.add(fresh);
  }
}

/** @param {WeakMap<Node, Pulse>} pulses @param {Element} el */
function beat(pulses, el) {
  const now = performance.now();
  const pulse = pulses.get(el) ?? {
    idle: 0,
    idleAt: 0,
    inAction: 0,
    action: 0,
    at: -100,
    byInput: -1,
    run: 0,
    pass,
    gap: 0,
    woke: false,
  };
  pulses.set(el, pulse);
  if (pulse.action !== lastAction.number) {
    const woke = now - Math.max(pulse.at, activity.watchedAt) > STILL_MS;
    Object.assign(pulse, { action: lastAction.number, inAction: 0, woke });
  }
  if (activity.inInput) {
    pulse.byInput = lastAction.number;
  } else if (now - pulse.at > 5) {
    const broken = now - pulse.at > RUNNING_GAP_MS || (pulse.run < TICKER_CHANGES && pulse.pass !== pass);
    Object.assign(pulse, { run: broken ? 1 : pulse.run + 1, pass });
    if (hasRested(pulse, now)) Object.assign(pulse, { idle: 0, gap: 0 });
    else if (pulse.idle) pulse.gap = Math.max(pulse.gap, now - pulse.at);
    if (activity.acting) pulse.inAction++;
    else Object.assign(pulse, { idle: now - pulse.idleAt > TICKER_MEMORY_MS ? 1 : pulse.idle + 1, idleAt: now });
  }
  pulse.at = now;
  return pulse;
}

/** What has come to rest, as a blinking mark or a pane that has loaded does, is no ticker, not even when it starts again.
 * @param {Pulse} pulse @param {number} now */
function hasRested(pulse, now) {
  return pulse.idle >= TICKER_CHANGES && now - pulse.at > 3 * pulse.gap + 500;
}

/** @param {Pulse | undefined} pulse @param {number} changes */
function isTicking(pulse, changes = TICKER_CHANGES) {
  if (!pulse || pulse.byInput === lastAction.number) return false;
  const now = performance.now();
  return pulse.idle >= changes && now - pulse.idleAt < TICKER_MEMORY_MS && !hasRested(pulse, now);
}

/** Whether an element changes every second or faster, and has done so several times between two looks, as no record does.
 * @param {Element | null} el */
function isRunning(el) {
  const pulse = el && activity.content.get(el);
  return Boolean(pulse && pulse.run >= TICKER_CHANGES && performance.now() - pulse.at < RUNNING_GAP_MS);
}

/** Whether a line belongs to something that was changing by itself before the action. @param {Line} line */
function isNoise(line) {
  if (line.source && activity.discarded.has(line.source)) return true;
  let steps = 0;
  const ticks = (/** @type {Element} */ el) =>
    activity.discarded.has(el) || (el !== document.body && isTicking(activity.content.get(el)));
  const found = climb(anchorOf(line), (el) => ticks(el) || ++steps > 3);
  return found !== null && ticks(found);
}

/** How a line whose numbers changed relates to the action.
 * @param {Line} line @returns {'caused' | 'unsure' | 'ticker'} */
function judgeRecount(line) {
  const el = anchorOf(line);
  const near = el ? [el, el.parentElement, el.firstElementChild] : [];
  const pulses = near.flatMap((e) => (e ? [activity.content.get(e), activity.enclosing.get(e)] : []));
  if (pulses.some((pulse) => pulse?.byInput === lastAction.number) || line.control) return 'caused';
  return pulses.some((pulse) => isTicking(pulse, 2) || (pulse?.action === lastAction.number && pulse.inAction > 2))
    ? 'ticker'
    : 'unsure';
}

function checkForMessages() {
  const soonAfterAction = activity.acting || performance.now() - activity.endedAt < 5000;
  for (const el of activity.unchecked) {
    const size = el.textContent?.trim().length ?? 0;
    if (!size || size > 300 || !el.isConnected || !el.checkVisibility({ visibilityProperty: true })) continue;
    const dragged = carried && activity.acting && !traces.released;
    const floats = !dragged && getComputedStyle(el).position === 'fixed' && !holdsChoices(el);
    if (!el.closest(LIVE_SELECTOR) && !isNotice(el) && !(floats && soonAfterAction)) continue;
    if (el.closest('[role=listbox]')) continue; // some lists are live regions too
    const text = tidy(shownText(el));
    if (!text || activity.lastMessage.get(el) === text) continue;
    activity.lastMessage.set(el, text);
    activity.messages = [...activity.messages.filter((message) => message.text !== text).slice(-7), { el, text }];
  }
  for (const el of activity.unchecked) if (!el.textContent) activity.lastMessage.delete(el);
  activity.unchecked.clear();
}

/** A floating list or form is no message. @param {Element} el */
function holdsChoices(el) {
  return el.matches(LISTS) || el.querySelector(`a,input,${LISTS}`) !== null;
}

/** Whether the markup calls the element, or a small box just around it, a message. @param {Element} el */
function isNotice(el) {
  const outer = el.parentElement?.parentElement;
  return [el, el.parentElement, outer && !holdsAtLeast(outer, 4) && outer !== document.body ? outer : null].some(
    (e) => e && NOTICE_WORDS.test(`${e.getAttribute('class')} ${e.getAttribute('id')}`),
  );
}

/** The messages that have been shown and are gone again, so that no diff has them. @param {Line[]} told */
function takePassedMessages(told) {
  checkForMessages();
  const gone = activity.messages.filter(
    ({ el, text }) =>
      (!el.checkVisibility(FULLY_VISIBLE) && !isAppearing(el)) || !`${tidy(shownText(el))} `.startsWith(`${text} `),
  );
  activity.messages = [];
  return gone.filter((message) => !wasTold(message, told)).map(({ text }) => text);
}

/** Whether all its words already had lines, so that it has only gone.
 * @param {{el: Element, text: string}} message @param {Line[]} told */
function wasTold({ el, text }, told) {
  const known = told.filter((line) => encloses(el, anchorOf(line))).flatMap((line) => [line.text, line.name]);
  return !saysSomething(known.reduce((rest, words) => rest.replace(words, ''), text));
}
