// Waiting for the page: for a change, for a frame, for its timers.

/** Resolves at the page's next change, or after the time given. @param {{ms: number}} limit @returns {Promise<boolean>} */
function nextChange({ ms }) {
  return new Promise((resolve) => {
    /** @param {boolean} changed */
    const finish = (changed) => {
      clearTimeout(timer);
      activity.waiters.delete(waiter);
      resolve(changed);
    };
    const waiter = () => finish(true);
    const timer = later(() => finish(false), ms);
    activity.waiters.add(waiter);
  });
}

/** Waits for a change, but never returns more often than the page is drawn. @param {{ms: number}} limit */
async function pause(limit) {
  await Promise.all([nextChange(limit), nextFrame()]);
}

/** Waits until the page has not changed for the time given, or for twice that at most. @param {{ms: number}} limit */
async function stillness(limit) {
  const deadline = performance.now() + limit.ms;
  while ((await nextChange(limit)) && performance.now() < deadline);
}

function nextFrame() {
  return frameWithin(50);
}

/** Frames that are off screen get no animation frames, hence the timer. @param {number} ms @returns {Promise<void>} */
function frameWithin(ms) {
  return new Promise((resolve) => {
    const timer = later(resolve, ms);
    requestAnimationFrame(() => {
      clearTimeout(timer);
      scheduler.postTask(() => resolve());
    });
  });
}

/** The field that had the focus after the last key, and its length then. @type {{el: Element | null, length: number}} */
const lastTyped = { el: null, length: 0 };

/** Lets the page react to a key: its due timers run, and where a code box may pass the focus on, a frame too.
 * @param {{first: boolean}} key */
async function afterKey({ first }) {
  const el = focusedElement();
  const length = el instanceof HTMLInputElement ? el.value.length : 0;
  const filled = el instanceof HTMLInputElement && (length === 1 || length === el.maxLength);
  const mayMoveOn = filled && (first || el !== lastTyped.el || length !== lastTyped.length);
  Object.assign(lastTyped, { el, length });
  await new Promise((resolve) => later(resolve));
  // On a busy machine a frame can take long, and a key that comes before it is lost.
  if (mayMoveOn) await frameWithin(document.hidden ? 50 : 1000);
}
