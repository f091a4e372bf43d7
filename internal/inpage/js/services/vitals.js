// The Web Vitals of this document, from what Chrome has buffered since it began to load.

/** @typedef {{value: number, bound?: string, blamed?: WireLine}} Vital */
/** @typedef {{startTime: number, value: number, hadRecentInput: boolean, sources: {node: Node | null}[]}} Shift */
/** @typedef {{duration: number, interactionId: number, target: Node | null}} Interaction */

// Chrome buffers only interactions of 104 ms or more, and tells an observer of those from 16 ms.
const [BUFFERED_FROM_MS, OBSERVED_FROM_MS] = [104, 16];
const BUFFERED_SHIFTS = 150;
const KEPT_INTERACTIONS = 10;

const interactionCount = () => /** @type {{interactionCount?: number}} */ (performance).interactionCount;

/** @type {Interaction[]} */
let slowest = [];
let knownFromMs = BUFFERED_FROM_MS;

function watchInteractions() {
  if (interactionCount() === 0) knownFromMs = OBSERVED_FROM_MS;
  new PerformanceObserver((list) => {
    slowest = slowestOf([...slowest, .../** @type {any[]} */ (list.getEntries())]);
  }).observe(/** @type {PerformanceObserverInit} */ ({ type: 'event', durationThreshold: OBSERVED_FROM_MS }));
}

/** One for each interaction, the slowest first. @param {Interaction[]} events @returns {Interaction[]} */
function slowestOf(events) {
  /** @type {Map<number, Interaction>} */
  const byId = new Map();
  for (const { duration, interactionId, target } of events.toSorted((a, b) => b.duration - a.duration)) {
    const known = byId.get(interactionId);
    if (known) known.target ??= target;
    else if (interactionId) byId.set(interactionId, { duration, interactionId, target });
  }
  return [...byId.values()].slice(0, KEPT_INTERACTIONS);
}

/** The burst that CLS is the sum of: shifts less than 1 s apart, over less than 5 s. @param {Shift[]} shifts */
function worstBurst(shifts) {
  /** @type {{value: number, shifts: Shift[]}} */
  let burst = { value: 0, shifts: [] };
  let worst = burst;
  for (const shift of shifts.filter(({ hadRecentInput }) => !hadRecentInput)) {
    const since = (/** @type {number} */ at) => shift.startTime - (burst.shifts.at(at)?.startTime ?? -Infinity);
    if (since(-1) >= 1000 || since(0) >= 5000) burst = { value: 0, shifts: [] };
    burst.value += shift.value;
    burst.shifts.push(shift);
    if (burst.value > worst.value) worst = burst;
  }
  return worst;
}

/** @param {string} type @returns {any[]} */
function bufferedEntries(type) {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type, buffered: true });
  const entries = observer.takeRecords();
  observer.disconnect();
  return entries;
}

/** @param {Node | null | undefined} node */
function blame(node) {
  const el = node instanceof Element ? node : node?.parentElement;
  return el?.isConnected ? wireElement(el) : undefined;
}

/** @returns {Vital} */
function layoutShift() {
  const all = bufferedEntries('layout-shift');
  const { value, shifts } = worstBurst(all);
  const [largest] = shifts.toSorted((a, b) => b.value - a.value);
  const bound = all.length >= BUFFERED_SHIFTS ? 'at least' : undefined;
  return { value, bound, blamed: blame(largest?.sources.find(({ node }) => node)?.node) };
}

/** @returns {Vital | undefined} */
function nextPaint() {
  const first = bufferedEntries('first-input');
  const count = interactionCount() ?? first.length;
  if (!count) return undefined;
  const known = slowestOf([...slowest, ...bufferedEntries('event'), ...first]);
  // One interaction in fifty is excused.
  const worst = known[Math.min(Math.floor(count / 50), KEPT_INTERACTIONS - 1)];
  if (worst && (worst.duration >= knownFromMs || known.length === interactionCount())) {
    return { value: worst.duration, blamed: blame(worst.target) };
  }
  return { value: knownFromMs, bound: 'under' };
}

/** @returns {Promise<Record<string, Vital | undefined>>} */
async function vitals() {
  // An entry comes only once its frame is on the screen. A blank page never gets one.
  const awaited = () =>
    !bufferedEntries('largest-contentful-paint').length ||
    (interactionCount() && !bufferedEntries('first-input').length);
  const deadline = performance.now() + 1000;
  for (let frames = 0; (frames < 3 || awaited()) && performance.now() < deadline; frames++) await nextFrame();
  refresh(false); // so that a control is named as in a snapshot
  const [loaded] = bufferedEntries('navigation');
  /** A prerendered page counts from when it was shown. @param {number} time */
  const since = (time) => Math.max(0, Math.round(time - (loaded?.activationStart ?? 0)));
  const largest = bufferedEntries('largest-contentful-paint').at(-1);
  const [painted] = performance.getEntriesByName('first-contentful-paint', 'paint');
  return {
    lcp: largest && { value: since(largest.startTime), blamed: blame(largest.element) },
    cls: layoutShift(),
    inp: nextPaint(),
    fcp: painted && { value: since(painted.startTime) },
    ttfb: loaded?.responseStart ? { value: since(loaded.responseStart) } : undefined,
  };
}
