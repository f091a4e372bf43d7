// The banner that asks a person to act, during a handoff in a window that they can see.

/** @type {HTMLElement | null} */
let personBanner = null;
let personPressed = false;
let personBannerTimer = 0;

/** Keeps the banner up for a moment more. It goes by itself, so a page restored from the history has none.
 * @param {{message: string}} request @returns {boolean} whether the person has pressed Done */
function askPerson({ message }) {
  personBanner ??= makePersonBanner(message);
  if (!personBanner.isConnected && document.documentElement) {
    document.documentElement.append(personBanner);
    personBanner.showPopover();
  }
  clearTimeout(personBannerTimer);
  personBannerTimer = setTimeout(stopAsking, 5000);
  return personPressed;
}

function stopAsking() {
  personBanner?.remove();
  personBanner = null;
  personPressed = false;
}

/** @param {string} message */
function makePersonBanner(message) {
  /** @param {string} tag @param {string} style @param {string} text */
  const part = (tag, style, text = '') => {
    const el = /** @type {HTMLElement} */ (document.createElementNS('http://www.w3.org/1999/xhtml', tag));
    el.style.cssText = style;
    el.textContent = text;
    return el;
  };
  const banner = part(
    'div',
    'all:initial;position:fixed;inset:12px 0 auto;margin:auto;width:fit-content;max-width:90vw',
  );
  const bar = part(
    'div',
    'display:flex;gap:14px;align-items:center;padding:8px 8px 8px 16px;border-radius:12px;background:#18202b;color:#fff;font:15px/1.3 system-ui,sans-serif;box-shadow:0 6px 24px #0006',
  );
  const done = part(
    'button',
    'padding:8px 16px;border:0;border-radius:8px;background:#ffc857;color:#18202b;font:inherit;font-weight:600;cursor:pointer',
    'Done',
  );
  done.addEventListener('click', (event) => {
    event.stopPropagation();
    personPressed ||= event.isTrusted;
  });
  bar.append(part('b', 'color:#ffc857', 'skeg'), part('span', '', message), done);
  banner.attachShadow({ mode: 'closed' }).append(bar);
  banner.popover = 'manual';
  return banner;
}
