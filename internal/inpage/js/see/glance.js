// A first look at a page that has just loaded. It uses nothing from the other files, so that open can run it alone.

function glance() {
  /** @param {Element | null} el @param {RegExp} positions @returns {boolean} */
  const floats = (el, positions) =>
    el !== null && (positions.test(getComputedStyle(el).position) || floats(el.parentElement, positions));
  /** @param {string} selector */
  const shown = (selector) =>
    [...document.querySelectorAll(selector)]
      .slice(0, 20)
      .filter((el) => el.checkVisibility({ visibilityProperty: true }));
  /** @param {number[]} place */
  const pinnedAt = ([across, down]) => {
    const hit = document.elementFromPoint(innerWidth * across, innerHeight * down);
    // A box with no size of its own was hit through its shadow root, which may hold anything.
    return floats(hit, /fixed/) || (hit !== null && !hit.firstChild && hit.getBoundingClientRect().height === 0);
  };
  const named =
    'dialog[open],[role$=dialog],[aria-modal=true],[id*=cookie i],[class*=cookie i],[id*=consent i],[class*=consent i]';
  const words = (/** @type {Element | null} */ el) => (el instanceof HTMLElement ? el.innerText.trim() : '');
  const notices = ['error', 'invalid', 'danger', 'warning', 'alert', 'flash', 'toast', 'success']
    .map((word) => `[class*=${word}]`)
    .join();
  const size = document.getElementsByTagName('*').length;
  const content = 'a[href],button,input,select,textarea,iframe,canvas,video,embed,object,[contenteditable]';
  return JSON.stringify({
    title: document.title,
    layered:
      [
        [0.5, 0.5],
        [0.5, 0.98],
        [0.1, 0.93],
      ].some(pinnedAt) || shown(named).some((el) => floats(el, /fixed|absolute|sticky/)),
    noticed: shown(`[role=alert],[role=status],[aria-invalid=true],${notices}`).some(
      (el) => el.ariaInvalid || (words(el) && words(el).length < 600),
    ),
    bare: size < 1500 && document.scripts.length > 0 && words(document.body).length < 40 && !shown(content).length,
    small: size < 3000,
  });
}
