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
  const alerts = shown('[role=alert]').map((el) =>
    el instanceof HTMLElement ? el.innerText.trim().slice(0, 200) : '',
  );
  return JSON.stringify({
    title: document.title,
    layered:
      [
        [0.5, 0.5],
        [0.5, 0.98],
        [0.1, 0.93],
      ].some(pinnedAt) || shown(named).some((el) => floats(el, /fixed|absolute|sticky/)),
    alerts: alerts.filter(Boolean).slice(0, 2),
  });
}
