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
    const timer = setTimeout(finish, ms, false);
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

/** Frames that are off screen get no animation frames, hence the timer. @returns {Promise<void>} */
function nextFrame() {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, 50);
    requestAnimationFrame(() => {
      clearTimeout(timer);
      scheduler.postTask(() => resolve());
    });
  });
}

/** The field that took the last key, and whether it was full then. @type {{el: Element | null, full: boolean}} */
const lastTyped = { el: null, full: false };

/** Lets the page react to a key: its due timers run, and where a code box may pass the focus on, a frame too.
 * @param {{first: boolean}} key */
async function afterKey({ first }) {
  const el = focusedElement();
  const full = el instanceof HTMLInputElement && el.value.length === el.maxLength;
  const mayMoveOn = first || el !== lastTyped.el || full !== lastTyped.full;
  Object.assign(lastTyped, { el, full });
  await new Promise((resolve) => setTimeout(resolve));
  if (mayMoveOn && el instanceof HTMLInputElement && (full || el.value.length === 1)) await nextFrame();
}
